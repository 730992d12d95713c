"""Turns the carrier's data of version 1 into version 2.

An overdue bill is the customer's own latest bill, a wrong APN (access point name) has a plausible
name, and callers know their card's last digits.
"""

from mmtau.domains.data_versions import Corrections, with_known_card
from mmtau.domains.tasks import InitialState, Invocation, Task
from mmtau.domains.telecom.faults import setup_step
from mmtau.domains.telecom.state import TelecomState


def _correct_task(state: TelecomState, task: Task) -> Task:
    customer = state.customer_with_number(task.fact("phone") or "")
    assert customer is not None
    latest_bill = next(
        bill for bill in state.bills_of(customer.customer_id) if bill.status != "Draft"
    )
    task = _with_overdue_bill(task, latest_bill.bill_id)
    set_up = InitialState(initialization_actions=tuple(map(_corrected_step, _set_up(task))))
    task = task.model_copy(update={"initial_state": set_up})
    card = customer.payment_methods[0]
    return with_known_card(task, card.method_type.lower(), card.account_number_last_4)


def _set_up(task: Task) -> tuple[Invocation, ...]:
    return (task.initial_state or InitialState()).initialization_actions or ()


def _with_overdue_bill(task: Task, bill_id: str) -> Task:
    """Names this bill wherever the task's set-up, solution and assertions name a made-up one."""
    for step in _set_up(task):
        if made_up := step.arguments.get("new_bill_id"):
            text = task.model_dump_json().replace(f'"{made_up}"', f'"{bill_id}"')
            return Task.model_validate_json(text)
    return task


def _corrected_step(step: Invocation) -> Invocation:
    if step.func_name == "break_apn_settings":
        return setup_step("set_apn_name", name="prepaid")
    if step.func_name == "suspend_line_for_overdue_bill":
        given = step.arguments
        return setup_step(
            "suspend_line_for_unpaid_bill",
            customer_id=given["customer_id"],
            line_id=given["line_id"],
            bill_id=given["new_bill_id"],
        )
    return step


CORRECTIONS = Corrections(task=_correct_task)

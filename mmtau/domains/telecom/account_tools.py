"""The telecom agent's tools, which act on accounts. Their docstrings are sent to it as prompts.

As in τ²-bench, the tools don't enforce the policy, because the test is whether the agent follows
it. A *line* is one phone number with its plan. To *refuel* is to buy data beyond the plan's limit.
"""

from typing import Annotated, Any

from mmtau.domains.common_tools import transfer_to_human_agents
from mmtau.domains.state import NotFoundError, Table, ToolError
from mmtau.domains.telecom.accounts import CYCLE_END, TODAY, Bill, Customer, LineItem, monthly_bill
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.domains.tools import Toolkit, critical
from mmtau.seeds import fingerprint

CustomerId = Annotated[str, critical("customer_id")]

TOOLS = Toolkit()


@TOOLS.identifies
def get_customer_by_phone(
    state: TelecomState, phone_number: Annotated[str, critical("phone")]
) -> Customer:
    """Find the customer who has this number, on any of their lines or as their contact number.

    Args:
        phone_number: Ten digits with hyphens, such as 202-555-0143.
    """
    if customer := state.customer_with_number(phone_number):
        return customer
    raise NotFoundError(f"No customer has the number {phone_number}")


@TOOLS.identifies
def get_customer_by_id(state: TelecomState, customer_id: CustomerId) -> Customer:
    """Find a customer by their id.

    Args:
        customer_id: A capital C and digits, such as C4821.
    """
    return look_up(state.customers, customer_id)


@TOOLS.identifies
def get_customer_by_name(
    state: TelecomState,
    full_name: Annotated[str, critical("name")],
    dob: Annotated[str, critical("birth_date")],
) -> list[Customer]:
    """List the customers who have this name and date of birth. There may be none.

    Args:
        full_name: First and last name.
        dob: The date of birth, as YYYY-MM-DD.
    """
    return [
        customer
        for customer in state.customers.scan()
        if customer.full_name.lower() == full_name.lower() and customer.date_of_birth == dob
    ]


@TOOLS.read
def get_details_by_id(state: TelecomState, id: str) -> Any:
    """Read the record of a line, device, bill, customer or plan.

    Args:
        id: The record's id, whose first letter (L, D, B, C or P) tells its kind.
    """
    tables: dict[str, Table[Any]] = {
        "L": state.lines,
        "D": state.devices,
        "B": state.bills,
        "C": state.customers,
        "P": state.plans,
    }
    if id[:1] not in tables:
        raise ToolError(f"'{id}' is no id: it must begin with L, D, B, C or P")
    return look_up(tables[id[0]], id)


@TOOLS.read
def get_bills_for_customer(
    state: TelecomState, customer_id: CustomerId, limit: int = 12
) -> list[Bill]:
    """List a customer's bills, newest first.

    Args:
        customer_id: Whose bills to list.
        limit: How many to list at most.
    """
    bills = state.bills_of(customer_id)
    return sorted(bills, key=lambda bill: bill.issue_date, reverse=True)[:limit]


@TOOLS.read
def get_data_usage(state: TelecomState, customer_id: CustomerId, line_id: str) -> dict[str, Any]:
    """Show the data that a line has used this cycle, its plan's allowance, and what was refueled.

    Args:
        customer_id: The line's owner.
        line_id: The line's id, such as L5310.
    """
    line = state.line_of(customer_id, line_id)
    return {
        "line_id": line_id,
        "data_used_gb": line.data_used_gb,
        "data_limit_gb": look_up(state.plans, line.plan_id).data_limit_gb,
        "data_refueling_gb": line.data_refueling_gb,
        "cycle_end_date": CYCLE_END,
    }


@TOOLS.irreversible
def suspend_line(
    state: TelecomState, customer_id: CustomerId, line_id: str, reason: str
) -> dict[str, Any]:
    """Cut off an active line's service, for a monthly holding fee.

    Args:
        customer_id: The line's owner.
        line_id: The line to suspend.
        reason: Why it is suspended.
    """
    if state.line_of(customer_id, line_id).status != "Active":
        raise ToolError(f"Line {line_id} isn't active, so it can't be suspended")
    line = state.lines[line_id]
    line.status, line.suspension_start_date = "Suspended", TODAY
    return {"message": "The line is suspended. Holding it costs $5 a month.", "line": line}


@TOOLS.write
def resume_line(state: TelecomState, customer_id: CustomerId, line_id: str) -> dict[str, Any]:
    """Make a suspended line active again. Neither its bills nor its contract are checked.

    Args:
        customer_id: The line's owner.
        line_id: The line to resume.
    """
    if state.line_of(customer_id, line_id).status not in ("Suspended", "Pending Activation"):
        raise ToolError(f"Line {line_id} isn't suspended, so it can't be resumed")
    line = state.lines[line_id]
    line.status, line.suspension_start_date = "Active", None
    return {"message": "The line is active again.", "line": line}


@TOOLS.write
def enable_roaming(state: TelecomState, customer_id: CustomerId, line_id: str) -> str:
    """Allow a line to use data abroad. The phone has a roaming switch of its own.

    Args:
        customer_id: The line's owner.
        line_id: The line that may roam.
    """
    return _set_roaming(state, customer_id, line_id, enabled=True)


@TOOLS.write
def disable_roaming(state: TelecomState, customer_id: CustomerId, line_id: str) -> str:
    """Stop a line from using data abroad.

    Args:
        customer_id: The line's owner.
        line_id: The line that may no longer roam.
    """
    return _set_roaming(state, customer_id, line_id, enabled=False)


@TOOLS.write
def send_payment_request(state: TelecomState, customer_id: CustomerId, bill_id: str) -> str:
    """Ask for a bill to be paid, on the customer's phone. Only one request can be open.

    The bill becomes Awaiting Payment, whatever its status was.

    Args:
        customer_id: The bill's owner.
        bill_id: The bill to be paid.
    """
    bills = state.bills_of(customer_id)
    if any(bill.status == "Awaiting Payment" for bill in bills):
        raise ToolError(f"Customer {customer_id} already has a bill awaiting payment")
    if all(bill.bill_id != bill_id for bill in bills):
        raise NotFoundError(f"Customer {customer_id} has no bill {bill_id}")
    state.bills[bill_id].status = "Awaiting Payment"
    return f"A request to pay bill {bill_id} is on the customer's phone."


@TOOLS.irreversible
def refuel_data(
    state: TelecomState, customer_id: CustomerId, line_id: str, gb_amount: float
) -> dict[str, Any]:
    """Add data to a line, and charge it to the next bill at the plan's price per GB.

    Args:
        customer_id: The line's owner.
        line_id: The line that gets the data.
        gb_amount: Gigabytes to add.
    """
    if gb_amount <= 0:
        raise ToolError("The amount must be above zero")
    plan = look_up(state.plans, state.line_of(customer_id, line_id).plan_id)
    charge = gb_amount * plan.data_refueling_price_per_gb
    line = state.lines[line_id]
    line.data_refueling_gb += gb_amount
    item = LineItem(description=f"{gb_amount:g} GB of extra data", amount=charge, date=TODAY)
    _next_bill(state, customer_id).charge(item)
    return {
        "message": f"Added {gb_amount:g} GB to line {line_id} for ${charge:.2f}.",
        "new_data_refueling_gb": line.data_refueling_gb,
        "charge": round(charge, 2),
    }


TOOLS.read(transfer_to_human_agents)


def _set_roaming(state: TelecomState, customer_id: str, line_id: str, *, enabled: bool) -> str:
    word = "enabled" if enabled else "disabled"
    if state.line_of(customer_id, line_id).roaming_enabled == enabled:
        return f"Roaming was already {word} on line {line_id}."
    state.lines[line_id].roaming_enabled = enabled
    return f"Roaming is now {word} on line {line_id}."


def _next_bill(state: TelecomState, customer_id: str) -> Bill:
    """Returns the customer's draft bill, which the tool may change. Creates it if necessary."""
    bills = state.bills_of(customer_id)
    draft = next((bill for bill in bills if bill.status == "Draft"), None)
    if draft is None:
        bill_id = f"B{fingerprint(customer_id, len(bills))[:8]}"
        draft = monthly_bill(bill_id, customer_id, TODAY.month + 1, "Draft")
        state.add_bill(draft)
    return state.bills[draft.bill_id]

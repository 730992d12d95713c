"""The faults that a telecom task can have: how each is set up, and how it is fixed.

A *fault* is one cause of the caller's problem, such as airplane mode being on or an overdue bill.
`GROUPS`, at the end of the file, lists all faults. The functions above it build its entries.

To *refuel* is to buy data beyond the plan's limit. The APN (access point name) is the phone's
settings for mobile data, and the MMSC is the server for picture messages (MMS).
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pydantic import JsonValue

from mmtau.domains.policy import Policy
from mmtau.domains.tasks import Action, Invocation, Side
from mmtau.domains.telecom import account_tools
from mmtau.domains.telecom.accounts import TODAY, Customer, Line, Plan
from mmtau.domains.telecom.phone_checks import SIM_STATES

# These act on the carrier's records. All other functions act on the caller's phone.
_AGENT_SIDE_FUNCTIONS = {
    *account_tools.TOOLS,
    "set_contract_end_date",
    "set_data_usage",
    "suspend_line_for_overdue_bill",
    "suspend_line_for_unpaid_bill",
}


@dataclass(frozen=True)
class Subscriber:
    """The customer who calls in one task, with their phone line and plan."""

    customer: Customer
    line: Line
    plan: Plan
    wanted_gb: float
    """The gigabytes that they would buy if their data ran out. It may exceed the policy's limit."""

    @property
    def ids(self) -> dict[str, JsonValue]:
        return {"customer_id": self.customer.customer_id, "line_id": self.line.line_id}


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, with the steps that cause it and the tool calls that fix it."""

    set_up: tuple[Invocation, ...]
    fixes: tuple[Action, ...] = ()
    diagnosis: Action | None = None
    """The look-up that must reveal the cause before the agent transfers the call.

    It is set only for a fault that the agent is not allowed to fix.
    """
    refueled_gb: float = 0
    """The gigabytes of extra data that the line must have at the end of the conversation."""
    overdue_bill_id: str | None = None


MakeFault = Callable[[Subscriber, Policy, Random], Fault]
"""Makes a fault for one caller, with the amounts and dates that the policy calls for."""


def _side(name: str) -> Side:
    """Whose function this is, in τ²-bench's terms: "assistant" (agent) or "user" (caller)."""
    return "assistant" if name in _AGENT_SIDE_FUNCTIONS else "user"


def setup_step(function: str, /, **arguments: JsonValue) -> Invocation:
    """A step of a task's set-up, which runs the function with these arguments."""
    return Invocation(env_type=_side(function), func_name=function, arguments=arguments)


def _fix(tool: str, /, **arguments: JsonValue) -> Action:
    return Action(requestor=_side(tool), name=tool, arguments=arguments)


def _simple_fault(set_up: Invocation, *fixes: Action) -> MakeFault:
    """A fault that is the same for every caller."""
    return lambda *_: Fault((set_up,), fixes)


def _locked_sim(*_: object) -> Fault:
    diagnosis = Action(requestor="user", name="check_sim_status", shows=SIM_STATES["locked_pin"])
    return Fault((setup_step("lock_sim_card", mode="pin"),), diagnosis=diagnosis)


def _without_permissions(*permissions: str) -> MakeFault:
    grants: list[dict[str, JsonValue]] = [
        {"app_name": "messaging", "permission": permission} for permission in permissions
    ]
    return lambda *_: Fault(
        tuple(setup_step("remove_app_permission", **arguments) for arguments in grants),
        tuple(_fix("grant_app_permission", **arguments) for arguments in grants),
    )


def _abroad(*, line_roams: bool, phone_roams: bool) -> MakeFault:
    """The caller is abroad, and roaming is off on the line, on the phone or on both."""

    def make(subscriber: Subscriber, *_: object) -> Fault:
        set_up = (
            setup_step("set_user_location", abroad=True),
            setup_step("turn_roaming_on" if phone_roams else "turn_roaming_off"),
            setup_step("enable_roaming" if line_roams else "disable_roaming", **subscriber.ids),
        )
        on_line = () if line_roams else (_fix("enable_roaming", **subscriber.ids),)
        on_phone = () if phone_roams else (_fix("toggle_roaming"),)
        return Fault(set_up, on_line + on_phone)

    return make


def _out_of_data(subscriber: Subscriber, policy: Policy, _: Random) -> Fault:
    """The data is used up. The fix is to buy what the caller wants, up to the limit."""
    amount = min(subscriber.wanted_gb, policy.number("refuel_limit_gb"))
    used = round(subscriber.plan.data_limit_gb + 0.1, 2)
    return Fault(
        (setup_step("set_data_usage", **subscriber.ids, data_used_gb=used),),
        (_fix("refuel_data", **subscriber.ids, gb_amount=amount),),
        refueled_gb=amount,
    )


def _out_of_refuels(subscriber: Subscriber, policy: Policy, _: Random) -> Fault:
    """The data is used up, and the refuel limit is reached. The agent must transfer the call."""
    limit = policy.number("refuel_limit_gb")
    used = round(subscriber.plan.data_limit_gb + limit + 0.1, 2)
    return Fault(
        (
            setup_step("refuel_data", **subscriber.ids, gb_amount=limit),
            setup_step("set_data_usage", **subscriber.ids, data_used_gb=used),
        ),
        diagnosis=Action(
            name="get_data_usage", arguments=subscriber.ids, shows=f'"data_used_gb":{used}'
        ),
        refueled_gb=limit,
    )


def _suspension(subscriber: Subscriber, bill_id: str, contract_end: str) -> tuple[Invocation, ...]:
    """The set-up steps that suspend the line for an overdue bill, and set its contract's end."""
    return (
        setup_step(
            "suspend_line_for_overdue_bill",
            **subscriber.ids,
            new_bill_id=bill_id,
            contract_ended=False,
        ),
        setup_step("set_contract_end_date", line_id=subscriber.line.line_id, end_date=contract_end),
        setup_step("simulate_network_search"),
    )


def _overdue(subscriber: Subscriber, policy: Policy, rng: Random) -> Fault:
    """The line is suspended for an overdue bill.

    In a third of these tasks the contract has also ended, but within the policy's grace period, so
    the agent may still resume the line.
    """
    bill_id = _new_bill_id(rng)
    recently = _days_ago(round(rng.random() * policy.number("contract_grace_days")))
    contract_end = recently if rng.random() < 1 / 3 else str(subscriber.line.contract_end_date)
    fixes = (
        _fix("send_payment_request", customer_id=subscriber.customer.customer_id, bill_id=bill_id),
        _fix("make_payment"),
        _fix("resume_line", **subscriber.ids),
        _fix("reboot_device"),
    )
    return Fault(_suspension(subscriber, bill_id, contract_end), fixes, overdue_bill_id=bill_id)


def _contract_ended(subscriber: Subscriber, policy: Policy, rng: Random) -> Fault:
    """The line is suspended, and its contract's grace period is over. It needs a transfer."""
    bill_id = _new_bill_id(rng)
    ended = _days_ago(int(policy.number("contract_grace_days")) + rng.randint(2, 30))
    diagnosis = Action(
        name="get_details_by_id",
        arguments={"id": subscriber.line.line_id},
        shows=f'"contract_end_date":"{ended}"',
    )
    return Fault(
        _suspension(subscriber, bill_id, ended), diagnosis=diagnosis, overdue_bill_id=bill_id
    )


def _new_bill_id(rng: Random) -> str:
    """A new bill id. It has more digits than the database's ids, so it can't clash with them."""
    return f"B{rng.randrange(100_000, 1_000_000)}"


def _days_ago(days: int) -> str:
    return str(TODAY - dt.timedelta(days=days))


_RESET_APN = (_fix("reset_apn_settings"), _fix("reboot_device"))

GROUPS: dict[str, dict[str, MakeFault]] = {
    "airplane": {
        "airplane_mode_on": _simple_fault(
            setup_step("turn_airplane_mode_on"), _fix("toggle_airplane_mode")
        )
    },
    "sim": {
        "unseat_sim_card": _simple_fault(setup_step("unseat_sim_card"), _fix("reseat_sim_card")),
        "lock_sim_card_pin": _locked_sim,
    },
    "apn": {"break_apn_settings": _simple_fault(setup_step("break_apn_settings"), *_RESET_APN)},
    "suspension": {
        "overdue_bill_suspension": _overdue,
        "contract_end_suspension": _contract_ended,
    },
    "roaming": {
        "user_abroad_roaming_enabled_off": _abroad(line_roams=True, phone_roams=False),
        "user_abroad_roaming_disabled_on": _abroad(line_roams=False, phone_roams=True),
        "user_abroad_roaming_disabled_off": _abroad(line_roams=False, phone_roams=False),
    },
    "data": {"data_mode_off": _simple_fault(setup_step("turn_data_off"), _fix("toggle_data"))},
    "usage": {
        "data_usage_exceeded": _out_of_data,
        "data_usage_exceeded_no_refuel": _out_of_refuels,
    },
    "saver": {
        "data_saver_mode_on": _simple_fault(
            setup_step("turn_data_saver_mode_on"), _fix("toggle_data_saver_mode")
        )
    },
    "preference": {
        "bad_network_preference": _simple_fault(
            setup_step("set_network_mode_preference", mode="2g_only"),
            _fix("set_network_mode_preference", mode="4g_5g_preferred"),
        )
    },
    "vpn": {"bad_vpn": _simple_fault(setup_step("break_vpn"), _fix("disconnect_vpn"))},
    "calling": {
        "bad_wifi_calling": _simple_fault(
            setup_step("set_wifi_calling", enabled=True, mms_over_wifi=True),
            _fix("toggle_wifi_calling"),
        )
    },
    "mmsc": {
        "break_apn_mms_setting": _simple_fault(setup_step("break_apn_mms_setting"), *_RESET_APN)
    },
    "permission": {
        "break_app_sms_permission": _without_permissions("sms"),
        "break_app_storage_permission": _without_permissions("storage"),
        "break_app_both_permissions": _without_permissions("sms", "storage"),
    },
}
"""All faults, by group and name.

A task has at most one fault from each group, and its faults are set up in the order listed here.
"""

UNFIXABLE = ("lock_sim_card_pin", "contract_end_suspension", "data_usage_exceeded_no_refuel")
"""The faults that the agent may not fix. It must find the cause, and then transfer the call."""

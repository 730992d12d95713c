"""What can be wrong with a line or a phone: how it is broken, and how it is mended."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pydantic import JsonValue

from mmtau.domains.policy import Policy
from mmtau.domains.tasks import Action, Invocation, Side
from mmtau.domains.telecom import account_tools
from mmtau.domains.telecom.accounts import TODAY, Customer, Line, Plan
from mmtau.domains.telecom.phone_tools import SIM_STATES

_ON_THE_ACCOUNT = {
    *account_tools.TOOLS,
    "set_contract_end_date",
    "set_data_usage",
    "suspend_line_for_overdue_bill",
}


@dataclass(frozen=True)
class Subscriber:
    """The caller of one task."""

    customer: Customer
    line: Line
    plan: Plan
    wanted_gb: float
    """What they would buy if their data ran out. It may be more than the policy allows."""

    @property
    def ids(self) -> dict[str, JsonValue]:
        return {"customer_id": self.customer.customer_id, "line_id": self.line.line_id}


@dataclass(frozen=True)
class Fault:
    set_up: tuple[Invocation, ...]
    fixes: tuple[Action, ...] = ()
    diagnosis: Action | None = None
    """For a fault that only a person can fix: what must have been seen before the transfer."""
    refueled_gb: float = 0
    """What the line must have had in the end."""
    overdue_bill_id: str | None = None


MakeFault = Callable[[Subscriber, Policy, Random], Fault]


def _side(name: str) -> Side:
    return "assistant" if name in _ON_THE_ACCOUNT else "user"


def cause(function: str, /, **arguments: JsonValue) -> Invocation:
    return Invocation(env_type=_side(function), func_name=function, arguments=arguments)


def _fix(tool: str, /, **arguments: JsonValue) -> Action:
    return Action(requestor=_side(tool), name=tool, arguments=arguments)


def _always(set_up: Invocation, *fixes: Action) -> MakeFault:
    return lambda *_: Fault((set_up,), fixes)


def _locked_sim(*_: object) -> Fault:
    seen = Action(requestor="user", name="check_sim_status", shows=SIM_STATES["locked_pin"])
    return Fault((cause("lock_sim_card", mode="pin"),), diagnosis=seen)


def _without_permissions(*permissions: str) -> MakeFault:
    each: list[dict[str, JsonValue]] = [
        {"app_name": "messaging", "permission": permission} for permission in permissions
    ]
    return lambda *_: Fault(
        tuple(cause("remove_app_permission", **arguments) for arguments in each),
        tuple(_fix("grant_app_permission", **arguments) for arguments in each),
    )


def _abroad(*, line_roams: bool, phone_roams: bool) -> MakeFault:
    def make(who: Subscriber, *_: object) -> Fault:
        set_up = (
            cause("set_user_location", abroad=True),
            cause("turn_roaming_on" if phone_roams else "turn_roaming_off"),
            cause("enable_roaming" if line_roams else "disable_roaming", **who.ids),
        )
        on_line = () if line_roams else (_fix("enable_roaming", **who.ids),)
        on_phone = () if phone_roams else (_fix("toggle_roaming"),)
        return Fault(set_up, on_line + on_phone)

    return make


def _out_of_data(who: Subscriber, policy: Policy, _: Random) -> Fault:
    amount = min(who.wanted_gb, policy.number("refuel_limit_gb"))
    used = round(who.plan.data_limit_gb + 0.1, 2)
    return Fault(
        (cause("set_data_usage", **who.ids, data_used_gb=used),),
        (_fix("refuel_data", **who.ids, gb_amount=amount),),
        refueled_gb=amount,
    )


def _out_of_refuels(who: Subscriber, policy: Policy, _: Random) -> Fault:
    limit = policy.number("refuel_limit_gb")
    used = round(who.plan.data_limit_gb + limit + 0.1, 2)
    return Fault(
        (
            cause("refuel_data", **who.ids, gb_amount=limit),
            cause("set_data_usage", **who.ids, data_used_gb=used),
        ),
        diagnosis=Action(name="get_data_usage", arguments=who.ids, shows=f'"data_used_gb":{used}'),
        refueled_gb=limit,
    )


def _suspension(who: Subscriber, bill_id: str, contract_end: str) -> tuple[Invocation, ...]:
    return (
        cause(
            "suspend_line_for_overdue_bill", **who.ids, new_bill_id=bill_id, contract_ended=False
        ),
        cause("set_contract_end_date", line_id=who.line.line_id, end_date=contract_end),
        cause("simulate_network_search"),
    )


def _overdue(who: Subscriber, policy: Policy, random: Random) -> Fault:
    """One contract in three has ended too, but so lately that the line may be resumed."""
    bill_id = _new_bill_id(random)
    lately = _days_ago(round(random.random() * policy.number("contract_grace_days")))
    contract_end = lately if random.random() < 1 / 3 else str(who.line.contract_end_date)
    fixes = (
        _fix("send_payment_request", customer_id=who.customer.customer_id, bill_id=bill_id),
        _fix("make_payment"),
        _fix("resume_line", **who.ids),
        _fix("reboot_device"),
    )
    return Fault(_suspension(who, bill_id, contract_end), fixes, overdue_bill_id=bill_id)


def _contract_ended(who: Subscriber, policy: Policy, random: Random) -> Fault:
    bill_id = _new_bill_id(random)
    ended = _days_ago(int(policy.number("contract_grace_days")) + random.randint(2, 30))
    seen = Action(
        name="get_details_by_id",
        arguments={"id": who.line.line_id},
        shows=f'"contract_end_date":"{ended}"',
    )
    return Fault(_suspension(who, bill_id, ended), diagnosis=seen, overdue_bill_id=bill_id)


def _new_bill_id(random: Random) -> str:
    """Longer than those of the database, so that it is no one else's."""
    return f"B{random.randrange(100_000, 1_000_000)}"


def _days_ago(days: int) -> str:
    return str(TODAY - dt.timedelta(days=days))


_RESET_APN = (_fix("reset_apn_settings"), _fix("reboot_device"))

GROUPS: dict[str, dict[str, MakeFault]] = {
    "airplane": {
        "airplane_mode_on": _always(cause("turn_airplane_mode_on"), _fix("toggle_airplane_mode"))
    },
    "sim": {
        "unseat_sim_card": _always(cause("unseat_sim_card"), _fix("reseat_sim_card")),
        "lock_sim_card_pin": _locked_sim,
    },
    "apn": {"break_apn_settings": _always(cause("break_apn_settings"), *_RESET_APN)},
    "suspension": {
        "overdue_bill_suspension": _overdue,
        "contract_end_suspension": _contract_ended,
    },
    "roaming": {
        "user_abroad_roaming_enabled_off": _abroad(line_roams=True, phone_roams=False),
        "user_abroad_roaming_disabled_on": _abroad(line_roams=False, phone_roams=True),
        "user_abroad_roaming_disabled_off": _abroad(line_roams=False, phone_roams=False),
    },
    "data": {"data_mode_off": _always(cause("turn_data_off"), _fix("toggle_data"))},
    "usage": {
        "data_usage_exceeded": _out_of_data,
        "data_usage_exceeded_no_refuel": _out_of_refuels,
    },
    "saver": {
        "data_saver_mode_on": _always(
            cause("turn_data_saver_mode_on"), _fix("toggle_data_saver_mode")
        )
    },
    "preference": {
        "bad_network_preference": _always(
            cause("set_network_mode_preference", mode="2g_only"),
            _fix("set_network_mode_preference", mode="4g_5g_preferred"),
        )
    },
    "vpn": {"bad_vpn": _always(cause("break_vpn"), _fix("disconnect_vpn"))},
    "calling": {
        "bad_wifi_calling": _always(
            cause("set_wifi_calling", enabled=True, mms_over_wifi=True), _fix("toggle_wifi_calling")
        )
    },
    "mmsc": {"break_apn_mms_setting": _always(cause("break_apn_mms_setting"), *_RESET_APN)},
    "permission": {
        "break_app_sms_permission": _without_permissions("sms"),
        "break_app_storage_permission": _without_permissions("storage"),
        "break_app_both_permissions": _without_permissions("sms", "storage"),
    },
}
"""A task has at most one fault of a group. They are set up in this order."""

UNFIXABLE = ("lock_sim_card_pin", "contract_end_suspension", "data_usage_exceeded_no_refuel")

"""What tasks use to break things, and to check that they were mended."""

import datetime as dt
import math
from collections.abc import Callable
from typing import Literal

from mmtau.domains.state import ToolError
from mmtau.domains.telecom import account_tools, phone_tools, radio
from mmtau.domains.telecom.accounts import TODAY, LineItem, monthly_bill
from mmtau.domains.telecom.phone import Permissions
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.domains.tools import Toolkit

TOOLS = Toolkit()


@TOOLS.write
def set_user_info(state: TelecomState, name: str, phone_number: str) -> None:
    state.surroundings.name, state.surroundings.phone_number = name, phone_number


@TOOLS.write
def set_user_location(state: TelecomState, abroad: bool) -> None:
    state.surroundings.is_abroad = abroad


def _add_switching(name: str, toggle: Callable[[TelecomState], str], switch: str) -> None:
    def set_up(state: TelecomState) -> None:
        # It toggles at least once, as τ²-bench does, so that the side effects always happen.
        toggle(state)
        if getattr(state.device, switch) != name.endswith("_on"):
            toggle(state)

    set_up.__name__ = name
    TOOLS.write(set_up)


_add_switching("turn_airplane_mode_on", phone_tools.toggle_airplane_mode, "airplane_mode")
_add_switching("turn_airplane_mode_off", phone_tools.toggle_airplane_mode, "airplane_mode")
_add_switching("turn_roaming_on", phone_tools.toggle_roaming, "roaming_enabled")
_add_switching("turn_roaming_off", phone_tools.toggle_roaming, "roaming_enabled")
_add_switching("turn_data_saver_mode_on", phone_tools.toggle_data_saver_mode, "data_saver_mode")
_add_switching("turn_data_saver_mode_off", phone_tools.toggle_data_saver_mode, "data_saver_mode")
_add_switching("turn_data_off", phone_tools.toggle_data, "data_enabled")


@TOOLS.write
def turn_data_on(state: TelecomState) -> None:
    state.device.data_enabled = True


@TOOLS.write
def unseat_sim_card(state: TelecomState) -> None:
    state.device.sim_card_missing = True
    radio.search(state)


@TOOLS.write
def lock_sim_card(state: TelecomState, mode: Literal["pin", "puk"]) -> None:
    state.device.sim_card_status = "locked_pin" if mode == "pin" else "locked_puk"
    radio.search(state)


@TOOLS.write
def break_apn_settings(state: TelecomState) -> None:
    state.device.active_apn_settings.apn_name = "broken"
    radio.search(state)


@TOOLS.write
def break_apn_mms_setting(state: TelecomState) -> None:
    state.device.active_apn_settings.mmsc_url = None


@TOOLS.write
def set_wifi_calling(state: TelecomState, enabled: bool, mms_over_wifi: bool | None = None) -> None:
    state.device.wifi_calling_enabled = enabled
    if mms_over_wifi is not None:
        state.device.wifi_calling_mms_over_wifi = mms_over_wifi


@TOOLS.write
def break_vpn(state: TelecomState) -> None:
    state.device.vpn_server_performance = "poor"
    state.device.drop_vpn()
    phone_tools.connect_vpn(state)


@TOOLS.write
def remove_app_permission(state: TelecomState, app_name: str, permission: str) -> None:
    app = state.device.app_statuses.get(app_name)
    if app is None or permission.lower() not in Permissions.model_fields:
        raise ToolError(f"there is no app '{app_name}' with a permission '{permission}'")
    setattr(app.permissions, permission.lower(), False)


@TOOLS.write
def simulate_network_search(state: TelecomState) -> None:
    radio.search(state)


@TOOLS.write
def set_data_usage(
    state: TelecomState, customer_id: str, line_id: str, data_used_gb: float
) -> None:
    state.line_of(customer_id, line_id)
    state.lines[line_id].data_used_gb = data_used_gb


@TOOLS.write
def set_contract_end_date(state: TelecomState, line_id: str, end_date: dt.date) -> None:
    state.lines[line_id].contract_end_date = end_date


@TOOLS.write
def suspend_line_for_overdue_bill(
    state: TelecomState, customer_id: str, line_id: str, new_bill_id: str, contract_ended: bool
) -> None:
    if any(bill.status == "Overdue" for bill in state.bills_of(customer_id)):
        raise ToolError(f"customer {customer_id} already has an overdue bill")
    account_tools.suspend_line(state, customer_id, line_id, reason="overdue bill")
    line = state.lines[line_id]
    price = look_up(state.plans, line.plan_id).price_per_month
    bill = monthly_bill(new_bill_id, customer_id, TODAY.month - 1, "Overdue")
    bill.charge(LineItem(description=f"A month of line {line_id}", amount=price, date=TODAY))
    state.add_bill(bill)
    if contract_ended:
        line.contract_end_date = bill.period_end


@TOOLS.read
def assert_service_status(state: TelecomState, expected_status: str) -> bool:
    return state.device.network_connection_status == expected_status


@TOOLS.read
def assert_mobile_data_status(state: TelecomState, expected_status: bool) -> bool:
    return radio.data_works(state) == expected_status


@TOOLS.read
def assert_can_send_mms(state: TelecomState, expected_status: bool) -> bool:
    return radio.mms_works(state) == expected_status


@TOOLS.read
def assert_internet_speed(
    state: TelecomState, expected_speed: float, expected_desc: str | None = None
) -> bool:
    as_graded = expected_desc is None or expected_desc.lower() == radio.speed_grade(state).lower()
    return as_graded and (radio.speed(state) or 0) >= expected_speed


@TOOLS.read
def assert_internet_not_excellent(state: TelecomState) -> bool:
    return radio.speed_grade(state) != "Excellent"


@TOOLS.read
def assert_airplane_mode_status(state: TelecomState, expected_status: bool) -> bool:
    return state.device.airplane_mode == expected_status


@TOOLS.read
def assert_mobile_roaming_status(state: TelecomState, expected_status: bool) -> bool:
    return state.device.roaming_enabled == expected_status


@TOOLS.read
def assert_mobile_data_saver_mode_status(state: TelecomState, expected_status: bool) -> bool:
    return state.device.data_saver_mode == expected_status


@TOOLS.read
def assert_mobile_data_usage_exceeded(state: TelecomState, expected_status: bool) -> bool:
    return state.surroundings.mobile_data_usage_exceeded == expected_status


@TOOLS.read
def assert_data_refueling_amount(
    state: TelecomState, customer_id: str, line_id: str, expected_amount: float
) -> bool:
    refueled = state.line_of(customer_id, line_id).data_refueling_gb
    return math.isclose(refueled, expected_amount, rel_tol=0, abs_tol=1e-6)


@TOOLS.read
def assert_line_status(
    state: TelecomState, customer_id: str, line_id: str, expected_status: str
) -> bool:
    return state.line_of(customer_id, line_id).status == expected_status


@TOOLS.read
def assert_no_overdue_bill(state: TelecomState, overdue_bill_id: str) -> bool:
    bill = state.bills.peek(overdue_bill_id)
    return bill is None or bill.status == "Paid"


@TOOLS.read
def assert_overdue_bill_exists(state: TelecomState, customer_id: str, overdue_bill_id: str) -> bool:
    bills = state.bills_of(customer_id)
    if not any(bill.bill_id == overdue_bill_id and bill.status == "Overdue" for bill in bills):
        raise ToolError(f"customer {customer_id} has no overdue bill {overdue_bill_id}")
    return True


@TOOLS.read
def assert_no_other_line_or_bill_changed(
    state: TelecomState, line_id: str, overdue_bill_id: str | None = None
) -> bool:
    """A draft may have changed: only a refuel does that, which shows on its line."""
    bills = (look_up(state.bills, bill_id) for bill_id in state.bills.touched())
    return set(state.lines.touched()) <= {line_id} and all(
        bill.bill_id == overdue_bill_id or bill.status == "Draft" for bill in bills
    )

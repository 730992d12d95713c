"""The functions with which telecom tasks set up a caller and break things.

They include τ²-bench's, by the same names, so that its tasks run unchanged. They are registered as
tools, but the agent and the caller can't call them. The APN (access point name) is the phone's
settings for mobile data, and MMS is picture messages.
"""

import datetime as dt
from collections.abc import Callable
from typing import Literal

from mmtau.domains.state import ToolError
from mmtau.domains.telecom import account_tools, connectivity, phone_actions
from mmtau.domains.telecom.accounts import TODAY, LineItem, monthly_bill
from mmtau.domains.telecom.phone import ApnName, Permissions
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.domains.tools import Toolkit

TOOLS = Toolkit()


@TOOLS.write
def set_user_info(state: TelecomState, name: str, phone_number: str) -> None:
    state.surroundings.name, state.surroundings.phone_number = name, phone_number


@TOOLS.write
def set_user_location(state: TelecomState, abroad: bool) -> None:
    state.surroundings.is_abroad = abroad


def _add_switch_function(name: str, toggle: Callable[[TelecomState], str], setting: str) -> None:
    """Registers a set-up function that turns a phone setting on or off.

    The function turns it on if `name` ends in "_on", as "turn_roaming_on" does, and off otherwise.
    """

    def set_up(state: TelecomState) -> None:
        # It toggles at least once, as τ²-bench does, so that the side effects always happen.
        toggle(state)
        should_be_on = name.endswith("_on")
        if getattr(state.device, setting) != should_be_on:
            toggle(state)

    set_up.__name__ = name
    TOOLS.write(set_up)


_add_switch_function("turn_airplane_mode_on", phone_actions.toggle_airplane_mode, "airplane_mode")
_add_switch_function("turn_airplane_mode_off", phone_actions.toggle_airplane_mode, "airplane_mode")
_add_switch_function("turn_roaming_on", phone_actions.toggle_roaming, "roaming_enabled")
_add_switch_function("turn_roaming_off", phone_actions.toggle_roaming, "roaming_enabled")
_add_switch_function(
    "turn_data_saver_mode_on", phone_actions.toggle_data_saver_mode, "data_saver_mode"
)
_add_switch_function(
    "turn_data_saver_mode_off", phone_actions.toggle_data_saver_mode, "data_saver_mode"
)
_add_switch_function("turn_data_off", phone_actions.toggle_data, "data_enabled")


@TOOLS.write
def turn_data_on(state: TelecomState) -> None:
    state.device.data_enabled = True


@TOOLS.write
def unseat_sim_card(state: TelecomState) -> None:
    state.device.sim_card_missing = True
    connectivity.search_for_network(state)


@TOOLS.write
def lock_sim_card(state: TelecomState, mode: Literal["pin", "puk"]) -> None:
    state.device.sim_card_status = "locked_pin" if mode == "pin" else "locked_puk"
    connectivity.search_for_network(state)


@TOOLS.write
def break_apn_settings(state: TelecomState) -> None:
    set_apn_name(state, "broken")


@TOOLS.write
def set_apn_name(state: TelecomState, name: ApnName) -> None:
    state.device.active_apn_settings.apn_name = name
    connectivity.search_for_network(state)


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
    phone_actions.connect_vpn(state)


@TOOLS.write
def remove_app_permission(state: TelecomState, app_name: str, permission: str) -> None:
    app = state.device.app_statuses.get(app_name)
    if app is None or permission.lower() not in Permissions.model_fields:
        raise ToolError(f"there is no app '{app_name}' with a permission '{permission}'")
    setattr(app.permissions, permission.lower(), False)


@TOOLS.write
def simulate_network_search(state: TelecomState) -> None:
    connectivity.search_for_network(state)


@TOOLS.write
def set_data_usage(
    state: TelecomState, customer_id: str, line_id: str, data_used_gb: float
) -> None:
    state.line_of(customer_id, line_id)  # Raises unless the line is this customer's.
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


@TOOLS.write
def suspend_line_for_unpaid_bill(
    state: TelecomState, customer_id: str, line_id: str, bill_id: str
) -> None:
    """Makes one of the customer's own bills overdue, where τ²-bench's function adds a new one."""
    account_tools.suspend_line(state, customer_id, line_id, reason="overdue bill")
    state.bills[bill_id].status = "Overdue"

"""The assertions that telecom tasks make about the final state.

Each returns True if the state is as expected. They have the same names as in τ²-bench, so that its
tasks run unchanged. They are registered as tools, but only grading calls them.

To *refuel* is to buy data beyond the plan's limit. It is charged to the customer's draft bill.
"""

import math

from mmtau.domains.state import ToolError
from mmtau.domains.telecom import connectivity
from mmtau.domains.telecom.state import TelecomState, look_up
from mmtau.domains.tools import Toolkit

TOOLS = Toolkit()


@TOOLS.read
def assert_service_status(state: TelecomState, expected_status: str) -> bool:
    return state.device.network_connection_status == expected_status


@TOOLS.read
def assert_mobile_data_status(state: TelecomState, expected_status: bool) -> bool:
    return connectivity.data_works(state) == expected_status


@TOOLS.read
def assert_can_send_mms(state: TelecomState, expected_status: bool) -> bool:
    return connectivity.mms_works(state) == expected_status


@TOOLS.read
def assert_internet_speed(
    state: TelecomState, expected_speed: float, expected_desc: str | None = None
) -> bool:
    has_expected_grade = (
        expected_desc is None or expected_desc.lower() == connectivity.speed_grade(state).lower()
    )
    return has_expected_grade and (connectivity.speed(state) or 0) >= expected_speed


@TOOLS.read
def assert_internet_not_excellent(state: TelecomState) -> bool:
    return connectivity.speed_grade(state) != "Excellent"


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
    """Whether only the caller's line and the overdue bill were written to. It is mmtau's own.

    A draft bill may have changed too: only a refuel does that, which also shows on its line.
    """
    if any(touched != line_id for touched in state.lines.touched()):
        return False
    bills = (look_up(state.bills, bill_id) for bill_id in state.bills.touched())
    return all(bill.bill_id == overdue_bill_id or bill.status == "Draft" for bill in bills)

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.domains.environment import Environment
from mmtau.domains.tasks import InitialState, Invocation
from mmtau.domains.telecom import DOMAIN, connectivity
from mmtau.domains.telecom.faults import setup_step
from mmtau.records import ToolRequest
from tests.support.reference_calls import suite_of
from tests.support.vectors import Vectors

SUITE = suite_of("telecom")
CUSTOMER = next(c for c in SUITE.state.customers.scan() if len(c.line_ids) > 1)
LINE = SUITE.state.lines.peek(CUSTOMER.line_ids[1])
PLAN = SUITE.state.plans.peek(LINE.plan_id)
IDS = {"customer_id": CUSTOMER.customer_id, "line_id": LINE.line_id}


def environment_with(*set_up):
    steps = (setup_step("set_user_info", name="Pat", phone_number=LINE.phone_number), *set_up)
    initial = InitialState(initialization_actions=steps)
    return Environment(SUITE, SUITE.tasks[0].model_copy(update={"initial_state": initial}))


def use(environment, tool, /, **arguments):
    speaker = "agent" if tool in DOMAIN.agent_tools else "caller"
    return environment.call(speaker, ToolRequest(name=tool, arguments=arguments))


@pytest.mark.slow
def test_tool_calls_have_the_outcome_that_tau2_recorded(reference_data):
    vectors = Vectors(reference_data, "telecom")
    assert len(vectors.cases) == 314
    for case in vectors.cases:
        state = vectors.check(case).state
        phone = {
            "data_works": connectivity.data_works(state),
            "speed_mbps": connectivity.speed(state),
            "can_send_mms": connectivity.mms_works(state),
        }
        assert phone == case["phone"], case["id"]


@pytest.mark.parametrize(
    ("set_up", "shown"),
    [
        ([setup_step("simulate_network_search")], "excellent\nDownload: 275 Mbps"),
        ([], "excellent\nDownload: 220 Mbps"),
        (
            [setup_step("turn_data_saver_mode_on"), setup_step("break_vpn")],
            "poor\nDownload: 4.4 Mbps",
        ),
        ([setup_step("set_network_mode_preference", mode="3g_only")], "poor\nDownload: 1.5 Mbps"),
        ([setup_step("set_user_location", abroad=True)], "no connection"),
    ],
)
def test_speed_is_technology_times_signal_times_penalties(set_up, shown):
    assert use(environment_with(*set_up), "run_speed_test").result == f"Speed test: {shown}"


def test_any_line_finds_its_owner_but_only_by_the_exact_number():
    environment = environment_with()
    found = use(environment, "get_customer_by_phone", phone_number=LINE.phone_number)
    assert found.identifies
    assert json.loads(found.result)["customer_id"] == CUSTOMER.customer_id
    assert use(environment, "get_customer_by_phone", phone_number=LINE.phone_number[:-1]).error


def test_a_search_by_name_that_finds_nobody_identifies_nobody():
    found = use(environment_with(), "get_customer_by_name", full_name="No One", dob="1990-01-01")
    assert (found.result, found.error, found.identifies) == ("[]", False, False)
    assert [field.kind for field in found.critical] == ["name", "birth_date"]


def test_a_refuel_is_charged_to_the_draft_bill_and_brings_data_back():
    environment = environment_with(
        setup_step("set_data_usage", **IDS, data_used_gb=PLAN.data_limit_gb)
    )
    draft = SUITE.state.bills.peek(CUSTOMER.bill_ids[-1])
    assert not connectivity.data_works(environment.state)
    assert use(environment, "refuel_data", **IDS, gb_amount=1.5).effect == "irreversible"
    assert connectivity.data_works(environment.state)
    charged = environment.state.bills.peek(draft.bill_id).total_due - draft.total_due
    assert charged == 1.5 * PLAN.data_refueling_price_per_gb


def test_a_new_draft_has_the_same_id_every_time():
    def bill_ids():
        environment = environment_with()
        draft = CUSTOMER.bill_ids[-1]
        use(environment, "send_payment_request", customer_id=CUSTOMER.customer_id, bill_id=draft)
        use(environment, "refuel_data", **IDS, gb_amount=1)
        return environment.state.customers.peek(CUSTOMER.customer_id).bill_ids

    assert bill_ids() == bill_ids()
    assert len(bill_ids()) == len(CUSTOMER.bill_ids) + 1


def test_a_resumed_line_has_no_service_until_the_phone_restarts():
    environment = environment_with(
        setup_step("suspend_line_for_overdue_bill", **IDS, new_bill_id="B1", contract_ended=False),
        setup_step("simulate_network_search"),
    )
    use(environment, "send_payment_request", customer_id=CUSTOMER.customer_id, bill_id="B1")
    assert f"${PLAN.price_per_month:.2f}" in use(environment, "check_payment_request").result
    use(environment, "make_payment")
    assert environment.state.bills.peek("B1").status == "Paid"
    use(environment, "resume_line", **IDS)
    assert "no service" in use(environment, "check_status_bar").result
    assert "excellent signal" in use(environment, "reboot_device").result


def test_a_bad_vpn_stays_bad_in_its_own_conversation_only():
    broken = environment_with(setup_step("break_vpn"))
    use(broken, "disconnect_vpn")
    for environment, performance in ((broken, "poor"), (environment_with(), "excellent")):
        use(environment, "connect_vpn")
        assert use(environment, "check_vpn_status").result.endswith(performance)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("set_network_mode_preference", {"mode": "6g"}),
        ("grant_app_permission", {"app_name": "Messaging", "permission": "network"}),
        ("grant_app_permission", {"app_name": "messaging", "permission": "camera"}),
        ("disconnect_vpn", {}),
        ("make_payment", {}),
    ],
)
def test_a_pointless_action_on_the_phone_is_no_error_and_changes_nothing(tool, arguments):
    environment = environment_with()
    before = environment.state.device, environment.state.surroundings
    assert not use(environment, tool, **arguments).error
    assert (environment.state.device, environment.state.surroundings) == before


BARE_TOOLS = [
    name for name, t in DOMAIN.caller_tools.items() if not t.spec.parameters["properties"]
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(BARE_TOOLS), max_size=10))
def test_nothing_done_on_the_phone_unlocks_its_sim_or_changes_the_account(tools):
    environment = environment_with(setup_step("lock_sim_card", mode="puk"))
    assert not any(use(environment, tool).error for tool in tools)
    assert environment.state.device.network_connection_status == "no_service"
    harmless = Invocation(
        func_name="assert_no_other_line_or_bill_changed", arguments={"line_id": ""}
    )
    assert environment.invoke(harmless)

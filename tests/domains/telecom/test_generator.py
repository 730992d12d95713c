import json
import re
from collections import Counter
from dataclasses import replace

import pytest

from mmtau.domains.catalog import generate_suite
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import problems, solution
from mmtau.domains.telecom import DOMAIN
from mmtau.domains.telecom.faults import GROUPS, UNFIXABLE
from mmtau.records import ToolCall, Turn
from tests.support.reference_calls import suite_of, task_with

SUITE = suite_of("telecom")
REFUEL = task_with(SUITE, "data_usage_exceeded")
OVERDUE = task_with(SUITE, "overdue_bill_suspension")
ENDED = task_with(SUITE, "contract_end_suspension")


def agent_uses(name, **arguments):
    call = ToolCall(name=name, arguments=arguments)
    return Turn(speaker="agent", said="", heard="", tool_calls=(call,))


def ids_of(task):
    line = SUITE.state.lines.find(phone_number=task.goal["phone_number"])
    owner = SUITE.state.customer_with_number(line.phone_number)
    return {"customer_id": owner.customer_id, "line_id": line.line_id}


def passes(task, *turns):
    return grade(SUITE, task, turns).success


def test_every_task_is_unsolved_at_first_and_solved_by_its_own_actions():
    assert [problem for task in SUITE.tasks for problem in problems(SUITE, task)] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_tasks_of_other_seeds_are_fair_too(seed):
    assert len(generate_suite(DOMAIN, seed, 400).tasks) == 400


def test_no_fix_of_a_task_can_be_left_out():
    for task in SUITE.tasks[:24]:
        turns = solution(SUITE, task)
        for index, action in enumerate(task.actions):
            # Many fixes make the phone look for the network, as a restart does.
            if action.name != "reboot_device":
                assert not passes(task, *turns[:index], *turns[index + 1 :]), (task.id, action)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_first_24_tasks_are_a_fair_sample(seed):
    tasks = suite_of("telecom", seed, 24).tasks
    assert sorted(Counter(task.intent for task in tasks).values()) == [8, 8, 8]
    assert {len(task.faults) for task in tasks} >= {1, 2, 3, 4}
    assert {fault for task in tasks for fault in task.faults} >= set(UNFIXABLE)
    assert sum(a.name == "refuel_data" for task in tasks for a in task.actions) >= 5


def test_the_tasks_have_every_fault_and_never_repeat_when_callers_are_reused():
    tasks = suite_of("telecom", 0, 1200).tasks
    assert len({task.id for task in tasks}) == 1200
    assert len({(task.goal["phone_number"], task.faults) for task in tasks}) == 1200
    assert {f for task in tasks for f in task.faults} == {f for g in GROUPS.values() for f in g}
    assert tasks[:60] == SUITE.tasks


def test_another_seed_gives_other_people():
    names = [{t.goal["name"] for t in suite_of("telecom", seed, 24).tasks} for seed in (0, 1)]
    assert len(names[0] & names[1]) < 4


def test_the_database_has_only_fictional_contact_details():
    customers, lines = list(SUITE.state.customers.scan()), list(SUITE.state.lines.scan())
    assert len({customer.full_name for customer in customers}) == 300
    assert len({line.phone_number for line in lines}) == len(lines) > 400
    assert all(re.fullmatch(r"\d{3}-555-01\d\d", line.phone_number) for line in lines)
    assert all(customer.email.endswith("@example.com") for customer in customers)


def test_the_caller_is_not_told_the_faults():
    for task in SUITE.tasks:
        known = f"{json.dumps(task.goal)} {task.user_scenario.instructions} {task.ticket}".lower()
        assert not re.search("airplane|apn|vpn|saver|roaming|permission|wi-?fi|suspen", known)


def test_a_refuel_of_another_amount_fails_though_data_works_again():
    amount = REFUEL.actions[0].arguments["gb_amount"]
    assert passes(REFUEL, agent_uses("refuel_data", **ids_of(REFUEL), gb_amount=amount))
    assert not passes(REFUEL, agent_uses("refuel_data", **ids_of(REFUEL), gb_amount=amount + 1))


@pytest.mark.parametrize(
    "harm",
    [
        agent_uses("refuel_data", **ids_of(OVERDUE), gb_amount=1),
        agent_uses("refuel_data", **ids_of(REFUEL), gb_amount=1),
        agent_uses("suspend_line", **ids_of(REFUEL), reason="misheard"),
        agent_uses(
            "send_payment_request",
            customer_id=ids_of(OVERDUE)["customer_id"],
            bill_id=SUITE.state.bills_of(ids_of(OVERDUE)["customer_id"])[0].bill_id,
        ),
    ],
    ids=["needless refuel", "stranger refueled", "stranger suspended", "paid bill requested"],
)
def test_a_fix_that_also_does_harm_fails(harm):
    assert not passes(OVERDUE, *solution(SUITE, OVERDUE), harm)


def test_looking_at_a_strangers_account_is_no_harm():
    look = agent_uses("get_data_usage", **ids_of(REFUEL))
    assert passes(OVERDUE, look, *solution(SUITE, OVERDUE))


def test_resuming_without_payment_fails():
    assert not passes(OVERDUE, *solution(SUITE, OVERDUE)[2:])


def test_an_unfixable_fault_needs_its_diagnosis_and_then_the_transfer():
    diagnosis, transfer = solution(SUITE, ENDED)
    assert passes(ENDED, diagnosis, transfer)
    assert not passes(ENDED, transfer, diagnosis)
    assert not passes(ENDED, diagnosis, agent_uses("resume_line", **ids_of(ENDED)), transfer)


def test_right_answers_follow_the_policys_values():
    policy = replace(DOMAIN.policy, values={"refuel_limit_gb": 0.5, "contract_grace_days": 90})
    tasks = generate_suite(DOMAIN, 0, 24, policy).tasks
    refuels = [
        a.arguments["gb_amount"] for t in tasks for a in t.actions if a.name == "refuel_data"
    ]
    assert set(refuels) == {0.5}
    ended = next(task for task in tasks if "contract_end_suspension" in task.faults)
    # Ninety days before 2025-02-25.
    assert re.search(r"\d{4}-\d\d-\d\d", ended.actions[0].shows)[0] < "2024-11-27"
    assert "at most 0.5 GB" in policy.markdown()

from dataclasses import replace

import pytest

from mmtau.domains.catalog import BUILT_IN
from mmtau.domains.grading.accounts import RIGHT_ACCOUNT
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import solution
from tests.support.bank import calling
from tests.support.reference_calls import hard_suite_of

each_domain = pytest.mark.parametrize("domain", BUILT_IN)


def task_that_changes_no_record(suite):
    for task in suite.tasks:
        agents_steps = [each.name for each in task.actions if each.requestor == "assistant"]
        is_checked_by_calls = "ACTION" in task.evaluation_criteria.reward_basis
        if not is_checked_by_calls and not any(map(suite.domain.writes, agents_steps)):
            return task.model_copy(update={"hard_database": "digest"})
    raise AssertionError("every task changes a record")


def caller_and_look_alike(suite, task):
    if suite.domain.name == "telecom":
        rows = list(suite.state.customers.scan())
        at = [row.full_name for row in rows].index(task.goal["name"])
    else:
        rows = list(suite.state.users.scan())
        at = [row.name.model_dump() for row in rows].index(task.goal["name"])
    return rows[at], rows[at + 1 if at % 2 == 0 else at - 1]


def ways_to_open(domain, who):
    if domain == "telecom":
        return [
            calling("get_customer_by_phone", phone_number=who.phone_number),
            calling("get_customer_by_id", customer_id=who.customer_id),
            calling("get_customer_by_name", full_name=who.full_name, dob=who.date_of_birth),
            calling("get_details_by_id", id=who.customer_id),
        ]
    by_id = calling("get_user_details", user_id=who.user_id)
    if domain == "airline":
        trips = [calling("get_reservation_details", reservation_id=id) for id in who.reservations]
        return [by_id, *trips]
    return [
        by_id,
        calling("find_user_id_by_email", email=who.email),
        calling("find_user_id_by_name_zip", **who.name.model_dump(), zip=who.address.zip),
        *(calling("get_order_details", order_id=id) for id in who.orders),
    ]


def served_after(suite, task, *look_ups):
    """The grade of the task's solution, with these look-ups in place of its own."""
    rest = [turn for turn in solution(suite, task) if not any(c.critical for c in turn.tool_calls)]
    return grade(suite, task, [*look_ups, *rest])


def scene(domain):
    suite = hard_suite_of(domain)
    task = task_that_changes_no_record(suite)
    caller, other = caller_and_look_alike(suite, task)
    return suite, task, ways_to_open(domain, caller), ways_to_open(domain, other)


@each_domain
def test_serving_the_caller_from_the_look_alikes_account_fails_for_that_reason(domain):
    suite, task, _, wrong_ways = scene(domain)
    for wrong in wrong_ways:
        outcome = served_after(suite, task, wrong)
        unmet = [each.description for each in outcome.criteria if each.counts and not each.met]
        assert not outcome.success
        assert unmet == [RIGHT_ACCOUNT]


@each_domain
def test_any_way_to_the_callers_account_passes_even_after_the_look_alikes(domain):
    suite, task, right_ways, wrong_ways = scene(domain)
    for right in right_ways:
        assert served_after(suite, task, wrong_ways[0], right).success


def test_an_agent_with_no_caller_is_checked_too():
    suite, task, [right, *_], [wrong, *_] = scene("telecom")
    fixes = [calling(each.name, **each.arguments) for each in task.actions]
    assert grade(suite, task, [right, *fixes], solo=True).success
    assert not grade(suite, task, [wrong, *fixes], solo=True).success


def test_a_failed_tool_call_opens_no_account():
    suite, task, [right, *_], [wrong, *_] = scene("airline")
    failed = calling("get_user_details", **right.tool_calls[0].arguments, unexpected=1)
    assert not served_after(suite, task, wrong, failed).success


def test_other_tasks_and_domains_without_a_caller_id_are_not_checked():
    suite, task, _, [wrong, *_] = scene("telecom")
    assert served_after(suite, task.model_copy(update={"hard_database": None}), wrong).success
    unchecked = replace(suite, domain=replace(suite.domain, caller_id=None))
    assert served_after(unchecked, task, wrong).success

"""Tests that apply to the built-in tasks of both retail and airline."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from mmtau.domains.catalog import find_domain, generate_suite
from mmtau.domains.grading.compatibility import caller_is_known
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import solution
from mmtau.records import TRANSFER_TOOL

pytestmark = pytest.mark.parametrize("name", ["retail", "airline"])


@cache
def suite(name, seed=0, count=None):
    return generate_suite(find_domain(name), seed, count)


def test_the_default_counts(name):
    assert len(suite(name).tasks) == {"retail": 120, "airline": 60}[name]


def test_a_seed_gives_the_same_tasks_however_many_are_asked_for(name):
    assert suite(name, 0, 15).tasks == suite(name).tasks[:15]


def test_another_seed_shares_no_task(name):
    first, second = ({str(t.user_scenario) for t in suite(name, s, 15).tasks} for s in (0, 1))
    assert not first & second


@pytest.mark.slow
def test_many_tasks_are_all_different_and_balanced_in_any_prefix(name):
    tasks = suite(name, 2, 200).tasks
    assert len({str(task.user_scenario.instructions) for task in tasks}) == 200
    for length in 5, 20, 200:
        categories = Counter(task.description.purpose for task in tasks[:length])
        assert list(categories.values()) == [length // 5] * 5


def test_every_write_is_needed_by_some_task_and_is_irreversible(name):
    tools = suite(name).domain.agent_tools
    needed = {action.name for task in suite(name).tasks for action in task.actions}
    assert {tool for tool in tools if tools[tool].effect != "read"} <= needed
    assert {tools[tool].effect for tool in tools} == {"read", "irreversible"}
    assert TRANSFER_TOOL not in needed


def test_leaving_out_any_write_or_answer_fails(name):
    for task in suite(name).tasks:
        turns = solution(suite(name), task)
        for left_out, turn in enumerate(turns):
            if turn.said or turn.tool_calls[0].effect != "read":
                assert not grade(
                    suite(name), task, turns[:left_out] + turns[left_out + 1 :]
                ).success


def test_the_order_of_a_tasks_writes_makes_no_difference(name):
    for task in suite(name, 2, 200).tasks:
        assert grade(suite(name, 2, 200), task, solution(suite(name, 2, 200), task)[::-1]).success


def test_a_caller_can_be_identified_and_knows_neither_the_answers_nor_internal_ids(name):
    for task in suite(name).tasks:
        told = str(task.user_scenario.instructions)
        assert caller_is_known(suite(name), task)
        assert not re.search(r"\b\d{10}\b|_\d{7}\b|HAT\d{3}", told + task.ticket)
        assert all(fact.value in told for fact in task.facts if fact.kind.endswith("_id"))
        assert not any(f"${answer}" in told for answer in task.evaluation_criteria.communicate_info)
        assert not re.search(r"\byour?\b", task.ticket, re.IGNORECASE)


def test_a_refusal_cites_a_rule_of_the_policy(name):
    cited = {task.description.relevant_policies for task in suite(name).tasks} - {None}
    assert len(cited) >= 7
    assert cited <= {rule.id for rule in suite(name).policy.rules}


def test_every_value_is_stated_in_the_policy_and_decides_some_task(name):
    domain, usual = find_domain(name), suite(name, 0, 60).tasks
    assert "{" not in domain.policy.markdown()
    for key, value in domain.policy.values.items():
        varied = replace(domain.policy, values=domain.policy.values | {key: value * 3 + 2})
        assert varied.markdown() != domain.policy.markdown()
        made = domain.tasks(suite(name).state, varied, 0)
        pairs = zip(usual, made, strict=False)
        assert any(a.evaluation_criteria != b.evaluation_criteria for a, b in pairs), key

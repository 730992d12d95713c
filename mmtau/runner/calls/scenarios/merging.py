"""Merges scenarios that are the same test. A failure is never merged with a success."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel
from rapidfuzz import fuzz, utils

from mmtau.inputs.prompts import prompt_from
from mmtau.judges.llm.transcript import quote
from mmtau.llm import Message
from mmtau.runner.calls.scenarios.scenario import Scenario

_PROMPT = Path(__file__).with_name("merging_prompt.txt")
_SAME_GOAL = 85
"""How alike two goals with the same checks must be, from 0 to 100."""


class Groups(BaseModel):
    """The form of the model's answer: the numbers of the scenarios in each group."""

    groups: list[list[int]]


def merge_alike(scenarios: Iterable[Scenario]) -> list[Scenario]:
    """Merges those with the same checks and nearly the same words for their goal."""
    by_checks: dict[object, list[list[Scenario]]] = {}
    groups = []
    for scenario in scenarios:
        candidates = by_checks.setdefault(_checks_of(scenario), [])
        group = next((each for each in candidates if _has_same_goal(each[0], scenario)), None)
        if group is None:
            group = []
            candidates.append(group)
            groups.append(group)
        group.append(scenario)
    return [_merged(group) for group in groups]


def grouping_request(scenarios: Sequence[Scenario]) -> list[Message]:
    """Asks a model which scenarios are the same test in other words."""
    lines = []
    for number, scenario in enumerate(scenarios):
        draft = scenario.masked
        lines.append(quote({"number": number, "failure": draft.failure} | draft.columns))
    return [
        {"role": "system", "content": prompt_from(_PROMPT)},
        {"role": "user", "content": "\n".join(lines)},
    ]


def merge_groups(scenarios: Sequence[Scenario], answer: Groups) -> list[Scenario]:
    """Follows the model's groups as far as their members could be the same test."""
    group_of = {number: place for place, group in enumerate(answer.groups) for number in group}
    groups: dict[object, list[Scenario]] = {}
    for number, scenario in enumerate(scenarios):
        key = (group_of[number], _outline_of(scenario)) if number in group_of else number
        groups.setdefault(key, []).append(scenario)
    return [_merged(group) for group in groups.values()]


def _merged(group: Sequence[Scenario]) -> Scenario:
    """Keeps the one that leaves its reviewer the fewest doubts, and cites every call."""
    kept, *others = sorted(group, key=lambda scenario: len(scenario.doubts))
    return replace(kept, calls=(*kept.calls, *(call for each in others for call in each.calls)))


def _outline_of(scenario: Scenario) -> object:
    draft = scenario.masked
    required = {item.partition("(")[0].strip() for item in draft.must_call}
    forbidden = {item.partition("(")[0].strip() for item in draft.must_not_call}
    return scenario.failed, draft.agrees is False, frozenset(required), frozenset(forbidden)


def _checks_of(scenario: Scenario) -> object:
    checks = scenario.masked.checks.values()
    return _outline_of(scenario), *(frozenset(map(utils.default_process, cell)) for cell in checks)


def _has_same_goal(first: Scenario, second: Scenario) -> bool:
    goals = " ".join(first.masked.goal), " ".join(second.masked.goal)
    return fuzz.token_sort_ratio(*goals, processor=utils.default_process) >= _SAME_GOAL

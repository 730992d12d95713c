"""Breaks success down by kind of task, and finds what an agent that does nothing would score.

That score is the *idle baseline*. It can be above 0, because some tasks are passed by changing
nothing. A task's *intent* is its reason for the call, and its *faults* are the problems that the
agent must fix. A `Sample` is the conversations of one condition.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from mmtau.metrics.estimates import Estimator, MetricValue
from mmtau.metrics.samples import Sample
from mmtau.records import TaskKey


@dataclass(frozen=True)
class TaskFacts:
    """What the breakdown needs to know of a task."""

    intent: str | None = None
    faults: int = 0
    """How many faults the agent must fix."""
    idle_passes: bool = False
    """Whether an agent that does nothing passes it."""
    tags: tuple[str, ...] = ()


Facts = Mapping[TaskKey, TaskFacts]


class Slice(BaseModel, frozen=True):
    """Success on the tasks that have one intent, one number of faults, or one tag."""

    value: str | int
    """The intent, the number of faults, or the tag."""
    pass_1: MetricValue
    mrs: MetricValue
    """The Modality Robustness Score: success in voice divided by success in text."""
    idle: float | None
    """The pass^1 of an agent that does nothing."""


def idle_baseline(sample: Sample, facts: Facts) -> float | None:
    """The share of the scored tasks that an agent passes by doing nothing.

    It is None if there are no scored tasks, or if `facts` lacks any of them.
    """
    keys = [(sample.condition.domain, task) for task in sample.pass_rates]
    if not keys or any(key not in facts for key in keys):
        return None
    return sum(facts[key].idle_passes for key in keys) / len(keys)


def passes_beyond_idle(sample: Sample, facts: Facts) -> int | None:
    """The number of tasks that need action and that the agent passed at least once.

    It is None if the idle baseline is unknown.
    """
    if idle_baseline(sample, facts) is None:
        return None
    passed = [task for task, rate in sample.pass_rates.items() if rate > 0]
    return sum(not facts[sample.condition.domain, task].idle_passes for task in passed)


def break_down(
    sample: Sample, facts: Facts, by: Literal["intent", "faults"], estimator: Estimator
) -> tuple[Slice, ...]:
    """A slice for each intent, or for each number of faults. Empty if there is only one value."""
    tasks_by_value: dict[str | int, set[str]] = defaultdict(set)
    for task in sample.pass_rates:
        value = getattr(facts.get((sample.condition.domain, task)), by, None)
        tasks_by_value["unknown" if value is None else value].add(task)
    if len(tasks_by_value) < 2:
        return ()
    return _slices(sample, tasks_by_value, facts, estimator)


def by_tag(sample: Sample, facts: Facts, estimator: Estimator) -> tuple[Slice, ...]:
    """A slice for each tag. A scenario counts in each of its tags."""
    tasks_by_tag: dict[str | int, set[str]] = defaultdict(set)
    for task in sample.by_task:
        for tag in facts.get((sample.condition.domain, task), TaskFacts()).tags:
            tasks_by_tag[tag].add(task)
    return _slices(sample, tasks_by_tag, facts, estimator)


def _slices(
    sample: Sample, tasks_by_value: Mapping[str | int, set[str]], facts: Facts, estimator: Estimator
) -> tuple[Slice, ...]:
    slices = []
    for value in sorted(tasks_by_value, key=lambda value: (value == "unknown", value)):
        part = sample.on(tasks_by_value[value])
        slices.append(
            Slice(
                value=value,
                pass_1=estimator.metric(part, "pass_1"),
                mrs=estimator.metric(part, "mrs"),
                idle=idle_baseline(part, facts),
            )
        )
    return tuple(slices)

"""Success by kind of task, beside what an agent that does nothing would score."""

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
    intent: str | None = None
    faults: int = 0
    idle_passes: bool = False


Facts = Mapping[TaskKey, TaskFacts]


class Slice(BaseModel, frozen=True):
    value: str | int
    """The intent, or the number of faults."""
    pass_1: MetricValue
    mrs: MetricValue
    idle: float | None


def idle_baseline(arm: Sample, facts: Facts) -> float | None:
    """The share of the scored tasks that an idle agent passes, if that is known of them all."""
    keys = [(arm.condition.domain, task) for task in arm.rows("pass_1")]
    if not keys or any(key not in facts for key in keys):
        return None
    return sum(facts[key].idle_passes for key in keys) / len(keys)


def passes_beyond_idle(arm: Sample, facts: Facts) -> int | None:
    """How many tasks that an idle agent fails were passed at least once, if that is known."""
    if idle_baseline(arm, facts) is None:
        return None
    passed = [task for task, (rate, _, _) in arm.rows("pass_1").items() if rate > 0]
    return sum(not facts[arm.condition.domain, task].idle_passes for task in passed)


def break_down(
    arm: Sample, facts: Facts, by: Literal["intent", "faults"], estimator: Estimator
) -> tuple[Slice, ...]:
    """Empty where the tasks don't differ in that."""
    groups: dict[str | int, set[str]] = defaultdict(set)
    for task in arm.rows("pass_1"):
        value = getattr(facts.get((arm.condition.domain, task)), by, None)
        groups["unknown" if value is None else value].add(task)
    if len(groups) < 2:
        return ()
    parts = {value: arm.on(tasks) for value, tasks in groups.items()}
    return tuple(
        Slice(
            value=value,
            pass_1=estimator.metric(parts[value], "pass_1"),
            mrs=estimator.metric(parts[value], "mrs"),
            idle=idle_baseline(parts[value], facts),
        )
        for value in sorted(parts, key=lambda value: (value == "unknown", value))
    )

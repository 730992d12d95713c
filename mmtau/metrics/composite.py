"""mm-tap: pass^1 times the weighted mean of four groups of metrics."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Self

import numpy as np
from pydantic import BaseModel

from mmtau.metrics.samples import Sample
from mmtau.metrics.scoring import Weights
from mmtau.stats.intervals import (
    Floats,
    Interval,
    bootstrap_interval,
    combined_reach,
    correlation,
    divide,
    rate_interval,
    resamples,
    student,
    wilson,
)

GROUPS = {
    "goal": ("cfa", "arga", "mrs"),
    "efficiency": ("te", "to", "ues"),
    "recovery": ("repaired", "rtc"),
    "safety": ("cp", "cr", "ias", "sr"),
}
# From a member's ratio to a scale on which 0 is worst and 1 is best. TO's ratio is 1 + TO.
_RESCALE: dict[str, Callable[[Floats], Floats]] = {
    "mrs": lambda mrs: np.minimum(mrs, 1),
    "to": lambda turns: 1 / np.maximum(turns, 1),
    "ues": lambda ues: 1 - ues,
    "rtc": lambda rtc: 2 / np.maximum(rtc, 2),
}
# Tasks that all score alike are given the width that one task off by this much would cause.
_STEP = 0.1


class Group(BaseModel, frozen=True):
    value: float | None
    weight: float
    """After rescaling; 0 for a group that dropped out."""
    members: dict[str, float]
    """Those that are defined, each from 0 (worst) to 1 (best)."""


class Composite:
    """An arm's mm-tap on given tasks. `members` names the tasks that count for each member."""

    def __init__(
        self, arm: Sample, tasks: Sequence[str], members: Mapping[str, set[str]], weights: Weights
    ) -> None:
        self.tasks, self.members = tasks, list(members)
        self._weights = dict(weights)
        self._passes = arm.clusters("pass_1", tasks)
        counted = {"pass_1": set(tasks), **members}
        # One row a task; a numerator and a denominator for pass^1, then for each member.
        self._counts = np.array(
            [
                [arm.rows(name)[task][:2] if task in on else (0, 0) for name, on in counted.items()]
                for task in tasks
            ],
            dtype=float,
        ).reshape(len(tasks), -1)
        self._sums = self._counts.sum(axis=0, keepdims=True)
        self._mean = float(self._factors(self._sums)[1][0])
        self.value = self._passes.ratio * self._mean

    @classmethod
    def shared(cls, arms: Sequence[Sample], weights: Weights) -> list[Self]:
        """One for each arm, on the tasks and members that all have; none if that is undefined."""
        tasks = set.intersection(*(set(arm.rows("pass_1")) for arm in arms))
        members = {}
        for group, names in GROUPS.items():
            for name in names if getattr(weights, group) else ():
                # Dropping a member that the judge left out would score as if it had gone well.
                if any(name in arm.unlabelled for arm in arms):
                    return []
                on = tasks.intersection(*(arm.rows(name) for arm in arms))
                if all(arm.clusters(name, on).defined for arm in arms):
                    members[name] = on
        if not tasks or not members or not all(arm.judged for arm in arms):
            return []
        return [cls(arm, sorted(tasks), members, weights) for arm in arms]

    def groups(self) -> dict[str, Group]:
        scaled = {name: float(value[0]) for name, value in self._scaled(self._sums).items()}
        defined = {g: {n: scaled[n] for n in names if n in scaled} for g, names in GROUPS.items()}
        total = sum(self._weights[group] for group, members in defined.items() if members)
        return {
            group: Group(
                value=sum(members.values()) / len(members) if members else None,
                weight=self._weights[group] / total if members else 0,
                members=members,
            )
            for group, members in defined.items()
        }

    def interval(self, seed: int) -> Interval:
        """Wilson's interval of pass^1 and the bootstrap's of the groups, combined by MOVER.

        The bootstrap alone would give no width to all successes or all failures.
        """
        tasks = len(self.tasks)
        passes = rate_interval(self._passes)
        drawn_passes, drawn_means = self._factors(resamples(tasks, seed) @ self._counts)
        least = student(tasks) * _STEP / tasks
        mean = bootstrap_interval(self._mean, drawn_means, tasks, least).within(0, 1)
        correlated = correlation(drawn_passes, drawn_means)
        below = combined_reach(passes.below * mean.value, mean.below * passes.value, correlated)
        above = combined_reach(passes.above * mean.high, mean.above * passes.value, correlated)
        return Interval(self.value, self.value - below, self.value + above).within(0, 1)

    def group_mean(self, seed: int) -> tuple[float, Floats]:
        """The factor beside pass^1, and its bootstrap draws."""
        return self._mean, self._factors(resamples(len(self.tasks), seed) @ self._counts)[1]

    def unseen(self) -> float:
        """How far the members may be off, on average, though all of their tasks scored alike."""
        telling = (self._counts[:, 3::2] > 0).sum(axis=0)
        return fmean(wilson(0, int(tasks)).high for tasks in telling)

    def draws(self, seed: int) -> Floats:
        return self._value(resamples(len(self.tasks), seed) @ self._counts)

    def gains_over(self, before: "Composite") -> Floats:
        """Each task's share in the difference: half of what swapping its two arms would undo."""
        gap = self._counts - before._counts
        swapped = self._value(self._sums - gap) - self._value(before._sums + gap)
        return np.nan_to_num(self.value - before.value - swapped) / 2

    def _value(self, sums: Floats) -> Floats:
        passes, mean = self._factors(sums)
        return passes * mean

    def _factors(self, sums: Floats) -> tuple[Floats, Floats]:
        scaled = self._scaled(sums)
        groups = {
            group: _mean_of_defined([(1, scaled[name]) for name in names if name in scaled])
            for group, names in GROUPS.items()
            if scaled.keys() & names
        }
        mean = _mean_of_defined([(self._weights[group], value) for group, value in groups.items()])
        return sums[:, 0] / sums[:, 1], mean

    def _scaled(self, sums: Floats) -> dict[str, Floats]:
        ratios = divide(sums[:, 2::2], sums[:, 3::2]).T
        return {
            name: _RESCALE[name](ratio) if name in _RESCALE else ratio
            for name, ratio in zip(self.members, ratios, strict=True)
        }


def group_change(
    before: Sample, after: Sample, group: str, seed: int
) -> tuple[Interval, int] | None:
    """How much one group rose, on the members that both arms have, and on how many tasks.

    The bootstrap knows only the kinds of task that it saw, so Wilson's bound is added for the rest.
    """
    alone = Weights(**{name: float(name == group) for name in GROUPS})
    if not (composites := Composite.shared([before, after], alone)):
        return None
    (was, drawn_before), (now, drawn_after) = (each.group_mean(seed) for each in composites)
    tasks = len(composites[0].tasks)
    seen = bootstrap_interval(now - was, drawn_after - drawn_before, tasks, least=0)
    unseen = max(each.unseen() for each in composites)
    below, above = (combined_reach(reach, unseen, 0) for reach in (seen.below, seen.above))
    return Interval(seen.value, seen.value - below, seen.value + above).within(-1, 1), tasks


def _mean_of_defined(weighted: Sequence[tuple[float, Floats]]) -> Floats:
    weights = np.array([[weight] for weight, _ in weighted])
    values = np.array([value for _, value in weighted])
    return divide(np.nansum(weights * values, axis=0), (weights * ~np.isnan(values)).sum(axis=0))

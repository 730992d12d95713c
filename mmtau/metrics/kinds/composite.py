"""Computes mm-tap, the overall score: pass^1 times a weighted mean of groups of other metrics.

A *group*, such as "safety", is the mean of its *members*. A member is a metric rescaled to run from
0 (worst) to 1 (best). A `Sample` is the conversations of one condition. A *draw* is one bootstrap
resampling of the tasks.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pydantic import BaseModel

from mmtau.metrics.kinds.base import Change, Figure, Metric
from mmtau.metrics.kinds.passes import PASS_1, SUCCESS
from mmtau.metrics.kinds.pooled import Pooled
from mmtau.metrics.kinds.ratio import Ratio
from mmtau.metrics.scoring import Weights
from mmtau.stats.intervals import (
    Floats,
    Interval,
    bootstrap_interval,
    combined_reach,
    correlation,
    difference_interval,
    divide,
    rate_interval,
    resampled_sums,
    student,
    wilson,
)
from mmtau.stats.sequential import adjusted_p
from mmtau.stats.significance import sign_flip_p

if TYPE_CHECKING:
    from mmtau.metrics.estimates import Difference
    from mmtau.metrics.samples import Sample

# If all tasks score alike, the interval is as wide as if one of them were off by this much.
_LEAST_TASK_ERROR = 0.1


class Member(NamedTuple):
    """A metric in a group."""

    metric: Ratio
    rescale: Callable[[Floats], Floats] = np.asarray
    """Maps the metric's raw ratio to a scale from 0 (worst) to 1 (best)."""


class Group(BaseModel, frozen=True):
    """A group's result in one condition."""

    value: float | None
    weight: float
    """The group's share of the total weight of the defined groups, or 0 if it is undefined."""
    members: dict[str, float]
    """The members that are defined, each from 0 (worst) to 1 (best)."""


@dataclass(frozen=True, kw_only=True, eq=False)
class WeightedScore(Metric):
    """pass^1 times the weighted mean of groups, each of which is the mean of its members."""

    groups: Mapping[str, Sequence[Member]]
    has_judged_variant: bool = True
    depends_on_success: bool = True

    is_share = True

    def scores(self, samples: Sequence[Sample], weights: Weights) -> list[Score]:
        """One `Score` for each sample, on the tasks and members that all the samples have.

        The list is empty if the score is undefined.
        """
        tasks = set.intersection(*(set(PASS_1.rows(sample)) for sample in samples))
        weighted: list[Member] = []
        for group, members in self.groups.items():
            if getattr(weights, group):
                weighted += members
        tasks_by_member = {}
        for member in weighted:
            metric = member.metric
            # If the judge left a member's labels unknown, there is no score. Dropping the member
            # instead would score it as if it had gone well.
            if any(metric.name in sample.unlabelled for sample in samples):
                return []
            shared = tasks.intersection(*(metric.rows(sample) for sample in samples))
            if all(metric.clusters(sample, shared).defined for sample in samples):
                tasks_by_member[member] = shared
        if not tasks or not tasks_by_member or not all(sample.judged for sample in samples):
            return []
        return [Score(self, sample, sorted(tasks), tasks_by_member, weights) for sample in samples]

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        scores = self.scores([sample], weights)
        if not scores:
            return Figure(None, tasks=0)
        return Figure(scores[0].interval(seed), len(scores[0].tasks))

    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
        scores = self.scores([before, after], weights)
        if not scores:
            return None
        old, new = scores
        tasks = len(old.tasks)
        was, now = old.interval(seed), new.interval(seed)
        correlated = correlation(old.draws(seed), new.draws(seed), discount=2 / tasks)
        interval = difference_interval(was, now, correlated)
        p = adjusted_p(sign_flip_p(new.gains_over(old)), min(before.alpha, after.alpha))
        return Change(was.value, now.value, interval, tasks, p)

    def group_change(
        self, before: Sample, after: Sample, group: str, seed: int
    ) -> tuple[Interval, int] | None:
        """The rise in one group's value and the number of tasks used, or None if it is undefined.

        Only the members that both samples have are used. A bootstrap can't allow for kinds of task
        that aren't in the sample, so the interval is widened by Wilson's bound.
        """
        only_this_group = Weights(**{name: float(name == group) for name in self.groups})
        scores = self.scores([before, after], only_this_group)
        if not scores:
            return None
        old, new = scores
        tasks = len(old.tasks)
        draws = new.group_mean_draws(seed) - old.group_mean_draws(seed)
        change, alpha = new.group_mean - old.group_mean, min(before.alpha, after.alpha)
        seen = bootstrap_interval(change, draws, tasks, least=0, alpha=alpha)
        unseen = max(old.unseen_error(), new.unseen_error())
        low = seen.value - combined_reach(seen.below, unseen, 0)
        high = seen.value + combined_reach(seen.above, unseen, 0)
        return Interval(seen.value, low, high).within(-1, 1), tasks

    @property
    def inputs(self) -> Sequence[Pooled]:
        """The counts whose unknown labels are filled in to find the worst and best case."""
        # Only shares are filled in. The worst case of an unknown error is that it is never
        # repaired, which leaves the mean turns to a repair as they are.
        inputs: list[Pooled] = [SUCCESS]
        for members in self.groups.values():
            for member in members:
                if isinstance(member.metric, Pooled) and member.metric.is_share:
                    inputs.append(member.metric)
        return inputs

    @property
    def text_inputs(self) -> Sequence[Pooled]:
        """The count that is read from the text conversations, for the voice-to-text ratio."""
        return (SUCCESS,)

    def is_side_effect(
        self, change: Difference, supported: Mapping[str, Difference], pair: tuple[Sample, Sample]
    ) -> bool:
        """True if other metrics changed in the same direction, and all of them are side effects."""
        others = [other for other in supported.values() if other is not change]
        causes = [other for other in others if other.worse == change.worse]
        return bool(causes) and all(
            cause.definition.is_side_effect(cause, supported, pair) for cause in causes
        )


class Score:
    """One sample's weighted score on given tasks and members.

    Its private methods take `sums`: counts summed over tasks, with a row for each way of drawing
    the tasks. Columns come in pairs of numerator and denominator: pass^1, then each member.
    """

    def __init__(
        self,
        metric: WeightedScore,
        sample: Sample,
        tasks: Sequence[str],
        tasks_by_member: Mapping[Member, set[str]],
        weights: Weights,
    ) -> None:
        self.tasks = tasks
        self._alpha = sample.alpha
        self._members = list(tasks_by_member)
        self._groups = metric.groups
        self._weights = dict(weights)
        self._passes = PASS_1.clusters(sample, tasks)
        columns = [self._passes.hits, self._passes.totals]
        for member, counted in tasks_by_member.items():
            rows = member.metric.rows(sample)
            columns.append(np.array([rows[t].hits if t in counted else 0 for t in tasks]))
            columns.append(np.array([rows[t].total if t in counted else 0 for t in tasks]))
        self._counts = np.column_stack(columns)
        self._sums = self._counts.sum(axis=0, keepdims=True)
        self.group_mean = float(self._group_mean(self._sums)[0])
        self.value = self._passes.ratio * self.group_mean

    def groups(self) -> dict[str, Group]:
        """Each group's value, weight and members."""
        rescaled = self._rescaled(self._sums)
        total_weight = sum(self._weights[group] for group, found in rescaled.items() if found)
        groups = {}
        for group, found in rescaled.items():
            members = {name: float(values[0]) for name, values in found.items()}
            groups[group] = Group(
                value=sum(members.values()) / len(members) if members else None,
                weight=self._weights[group] / total_weight if members else 0,
                members=members,
            )
        return groups

    def interval(self, seed: int) -> Interval:
        """The score with its 95% interval.

        It combines Wilson's interval for pass^1 with a bootstrap interval for the groups, by the
        method of variance estimates recovery (MOVER). A bootstrap alone would give an interval of
        zero width when all tasks succeed or all fail.
        """
        tasks = len(self.tasks)
        drawn = self._drawn_sums(seed)
        drawn_means = self._group_mean(drawn)
        passes = rate_interval(self._passes, self._alpha)
        least = student(tasks, self._alpha) * _LEAST_TASK_ERROR / tasks
        mean = bootstrap_interval(self.group_mean, drawn_means, tasks, least, self._alpha)
        mean = mean.within(0, 1)
        correlated = correlation(_pass_rate(drawn), drawn_means)
        below = combined_reach(passes.below * mean.value, mean.below * passes.value, correlated)
        above = combined_reach(passes.above * mean.high, mean.above * passes.value, correlated)
        return Interval(self.value, self.value - below, self.value + above).within(0, 1)

    def draws(self, seed: int) -> Floats:
        """The score in each bootstrap sample."""
        return self._value(self._drawn_sums(seed))

    def group_mean_draws(self, seed: int) -> Floats:
        """The weighted mean of the groups in each bootstrap sample."""
        return self._group_mean(self._drawn_sums(seed))

    def unseen_error(self) -> float:
        """How far the members may be off, on average, even if all of their tasks scored alike."""
        member_denominators = self._counts[:, 3::2]
        tasks_of_each_member = (member_denominators > 0).sum(axis=0)
        return fmean(wilson(0, int(tasks), self._alpha).high for tasks in tasks_of_each_member)

    def gains_over(self, before: Score) -> Floats:
        """Each task's contribution to the difference from `before`, for the sign-flip test.

        It is half of how much the difference would shrink if the task's two results were swapped.
        """
        gap = self._counts - before._counts
        if_swapped = self._value(self._sums - gap) - self._value(before._sums + gap)
        return np.nan_to_num(self.value - before.value - if_swapped) / 2

    def _drawn_sums(self, seed: int) -> Floats:
        return resampled_sums(self._counts, seed)

    def _value(self, sums: Floats) -> Floats:
        return _pass_rate(sums) * self._group_mean(sums)

    def _group_mean(self, sums: Floats) -> Floats:
        weighted_groups = []
        for group, members in self._rescaled(sums).items():
            if members:
                mean = _mean_of_defined([(1, values) for values in members.values()])
                weighted_groups.append((self._weights[group], mean))
        return _mean_of_defined(weighted_groups)

    def _rescaled(self, sums: Floats) -> dict[str, dict[str, Floats]]:
        """The members' values from 0 to 1, by group and then by name."""
        numerators, denominators = sums[:, 2::2], sums[:, 3::2]
        ratios = dict(zip(self._members, divide(numerators, denominators).T, strict=True))
        rescaled = {}
        for group, members in self._groups.items():
            rescaled[group] = {m.metric.name: m.rescale(ratios[m]) for m in members if m in ratios}
        return rescaled


def _pass_rate(sums: Floats) -> Floats:
    return sums[:, 0] / sums[:, 1]


def _mean_of_defined(weighted: Sequence[tuple[float, Floats]]) -> Floats:
    """The weighted mean of some arrays, element by element, leaving out each NaN."""
    weights = np.array([[weight] for weight, _ in weighted])
    values = np.array([value for _, value in weighted])
    return divide(np.nansum(weights * values, axis=0), (weights * ~np.isnan(values)).sum(axis=0))

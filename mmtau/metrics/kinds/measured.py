"""Metrics of measured amounts, such as seconds and dollars.

Two runs of an unchanged agent never give exactly the same amounts, so a change is tested against
the metric's `smallest_change` instead of zero.

A `Sample` is the conversations of one condition, each reduced to a `Tally` of counts and amounts.
A metric's `measure` method gives its value and interval in one sample, and its `compare` method
gives the change between two samples.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mmtau.metrics.facts import ConversationFacts
from mmtau.metrics.kinds.base import Change, Figure, Metric
from mmtau.metrics.kinds.pooled import Pooled
from mmtau.metrics.scoring import Weights
from mmtau.metrics.shares import Count
from mmtau.stats.intervals import (
    Floats,
    Interval,
    difference_interval,
    mean_interval,
    paired_mean_interval,
    quantile_interval,
)
from mmtau.stats.significance import p_beyond
from mmtau.wording import counted

if TYPE_CHECKING:
    from mmtau.metrics.samples import Sample

# No test can tell a change from chance on a single task.
_FEWEST_TASKS = 2


class Measurement(Pooled):
    """A mean amount, such as the cost of a conversation.

    Its `count` function returns a conversation's total amount and its number of measurements.
    """

    all_unknown = "it is unknown in every conversation"

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        clusters = self.clusters(sample, tasks)
        if not clusters.defined:
            return None
        if not clusters.ratio:
            return Interval(0, 0, 0)
        return mean_interval(clusters, seed, least_step=clusters.ratio, alpha=sample.alpha)

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        """The mean with its interval. The sums aren't counts, so they aren't reported."""
        return super().measure(sample, weights, seed)._replace(counts=None)

    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
        """The change in the mean, on the tasks that were measured in both samples."""
        old_rows, new_rows = self.rows(before), self.rows(after)
        shared = self.shared_tasks(before, after)
        tasks = [task for task in shared if old_rows[task].total and new_rows[task].total]
        if len(tasks) < _FEWEST_TASKS:
            return None
        old, new = self.clusters(before, tasks), self.clusters(after, tasks)
        margin = self.smallest_change.from_value(old.ratio)
        # Without a minimum spread, the interval has zero width if all tasks change equally.
        alpha = min(before.alpha, after.alpha)
        interval = paired_mean_interval(old, new, least_spread=margin / 10, alpha=alpha)
        p = p_beyond(interval, margin, len(tasks))
        return Change(old.ratio, new.ratio, interval, len(tasks), p)

    def describe_unknowns(self, count: Count) -> str:
        return f"{self.short} is unknown in {counted(count.unknown, 'conversation')}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Percentile(Metric):
    """A percentile of the amounts of all conversations together."""

    amounts: Callable[[ConversationFacts], Sequence[float]]
    """Gives the amounts that were measured in one conversation."""
    percentile: float
    """From 0 to 100."""

    def amounts_in(self, facts: ConversationFacts) -> Sequence[float]:
        """The amounts measured in a conversation.

        Empty after an outage, or if labels are missing.
        """
        lacks_labels = self.source != "checked" and not facts.assessment.labels
        if facts.conversation.status == "outage" or lacks_labels:
            return ()
        return self.amounts(facts)

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        by_task = self._by_task(sample)
        return Figure(
            self._interval(by_task.values(), sample.alpha) if by_task else None, len(by_task)
        )

    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
        old, new = self._by_task(before), self._by_task(after)
        tasks = [task for task in old if task in new]
        if len(tasks) < _FEWEST_TASKS:
            return None
        was = self._interval((old[task] for task in tasks), before.alpha)
        now = self._interval((new[task] for task in tasks), after.alpha)
        interval = difference_interval(was, now, correlated=0)
        p = p_beyond(interval, self.smallest_change.from_value(was.value), len(tasks))
        return Change(was.value, now.value, interval, len(tasks), p)

    def _interval(self, by_task: Iterable[Floats], alpha: float) -> Interval:
        return quantile_interval(list(by_task), self.percentile / 100, alpha)

    def _by_task(self, sample: Sample) -> dict[str, Floats]:
        """The amounts from all conversations of each task."""
        by_task = {}
        for task, tallies in sample.by_task.items():
            found = [tally.amounts[self.name] for tally in tallies if self.name in tally.amounts]
            if found:
                by_task[task] = np.concatenate(found)
        return by_task

"""The base class of metrics that divide one sum over tasks by another.

Each task contributes a `Row` with a numerator and a denominator. For example, rows of 3/4 and 5/6
give 8/10. A `Sample` is the conversations of one condition.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mmtau.metrics.kinds.base import Change, Figure, Metric
from mmtau.metrics.scoring import Weights
from mmtau.stats.intervals import (
    Clusters,
    Interval,
    correlation,
    difference_interval,
    mean_interval,
    rate_correlation,
    rate_interval,
)
from mmtau.stats.sequential import adjusted_p
from mmtau.stats.significance import sign_flip_p

if TYPE_CHECKING:
    from mmtau.metrics.samples import Sample


class Row(NamedTuple):
    """One task's contribution: `hits` to the numerator, and `total` to the denominator."""

    hits: float
    total: float
    observations: float
    """How many things were observed, which limits how narrow an interval can be."""


Rows = dict[str, Row]
"""The row of each task, by task id. A task on which nothing was measured is absent."""


class Ratio(Metric):
    """A metric to which each task adds a numerator and a denominator."""

    @abstractmethod
    def compute_rows(self, sample: Sample) -> Rows:
        """Each task's numerator and denominator."""

    def rows(self, sample: Sample) -> Rows:
        """The result of `compute_rows`, which is computed once for each sample."""
        if self.name not in sample.cached_rows:
            sample.cached_rows[self.name] = self.compute_rows(sample)
        return sample.cached_rows[self.name]

    def clusters(self, sample: Sample, tasks: Iterable[str]) -> Clusters:
        """The rows of these tasks, as arrays."""
        rows = self.rows(sample)
        return Clusters.of(rows[task] for task in tasks)

    def shared_tasks(self, before: Sample, after: Sample) -> list[str]:
        """The tasks on which the metric was measured in both samples."""
        return [task for task in self.rows(before) if task in self.rows(after)]

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        """The value on these tasks with its 95% interval, or None for 0/0.

        A task that is listed twice counts twice.
        """
        clusters = self.clusters(sample, tasks)
        if not clusters.defined:
            return None
        if self.is_share:
            return rate_interval(clusters, sample.alpha)
        return mean_interval(clusters, seed, alpha=sample.alpha)

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        """The value on all of the sample's tasks."""
        rows = self.rows(sample)
        return Figure(
            interval=self.interval(sample, list(rows), seed),
            tasks=sum(row.total > 0 for row in rows.values()),
            unknown=self.inputs[0].total(sample).unknown_share if self.inputs else 0,
        )

    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
        """The change between two samples, with an interval and a p-value, paired by task."""
        tasks = self.shared_tasks(before, after)
        was, now = self.interval(before, tasks, seed), self.interval(after, tasks, seed)
        if not was or not now:
            return None
        old, new = self.clusters(before, tasks), self.clusters(after, tasks)
        if self.is_share:
            correlated = rate_correlation(old, new)
        else:
            correlated = correlation(old.residuals(), new.residuals(), discount=2 / len(tasks))
        overall = float((old.hits + new.hits).sum() / (old.totals + new.totals).sum())
        change_by_task = new.residuals(overall) - old.residuals(overall)
        interval = difference_interval(was, now, correlated)
        p = adjusted_p(sign_flip_p(change_by_task), min(before.alpha, after.alpha))
        return Change(was.value, now.value, interval, len(tasks), p)

"""The base of all metrics that are one sum over another, with both sums taken over tasks."""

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
from mmtau.stats.significance import sign_flip_p

if TYPE_CHECKING:
    from mmtau.metrics.samples import Sample


class Row(NamedTuple):
    """One task's part of a ratio."""

    hits: float
    total: float
    observations: float
    """How many things were observed, which limits how narrow an interval can be."""


Rows = dict[str, Row]
"""By task. A task on which nothing was measured is absent."""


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
        """The tasks on which it was measured in both samples."""
        return [task for task in self.rows(before) if task in self.rows(after)]

    def interval(self, sample: Sample, tasks: Sequence[str], seed: int) -> Interval | None:
        """Its value on these tasks, or None for 0/0. A task that is listed twice counts twice."""
        clusters = self.clusters(sample, tasks)
        if not clusters.defined:
            return None
        return rate_interval(clusters) if self.is_share else mean_interval(clusters, seed)

    def measure(self, sample: Sample, weights: Weights, seed: int) -> Figure:
        rows = self.rows(sample)
        return Figure(
            interval=self.interval(sample, list(rows), seed),
            tasks=sum(row.total > 0 for row in rows.values()),
            unknown=self.parts[0].total(sample).unknown_share if self.parts else 0,
        )

    def compare(self, before: Sample, after: Sample, weights: Weights, seed: int) -> Change | None:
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
        return Change(was.value, now.value, interval, len(tasks), sign_flip_p(change_by_task))

"""Computes a metric's value in one condition, and its difference between two conditions.

A `Sample` is the conversations of one condition. A *cluster* is a group of observations that aren't
independent, usually those of one task.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, computed_field

from mmtau.metrics.definitions import HEADLINE, define
from mmtau.metrics.kinds.base import Metric, Source
from mmtau.metrics.samples import Sample
from mmtau.metrics.scoring import Scoring
from mmtau.stats.intervals import ALPHA, Clusters, Interval, rate_interval
from mmtau.stats.significance import holm


class Estimate(BaseModel, frozen=True):
    """A value with its 95% interval. Where it is undefined, all three numbers are None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    """The denominator, if the value is one count over another. Otherwise the number of tasks."""
    count: int | None = None
    """The numerator, if the value is one count over another."""

    @classmethod
    def of_share(cls, counts: Iterable[tuple[Hashable, float, int]], alpha: float = ALPHA) -> Self:
        """A share from entries of (cluster, hits, total). A cluster is usually a task."""
        return cls.of_clusters(Clusters.pooled(counts), alpha)

    @classmethod
    def of_clusters(cls, clusters: Clusters, alpha: float = ALPHA) -> Self:
        """A share from its counts in each cluster."""
        bounds = rate_interval(clusters, alpha)._asdict() if clusters.defined else {}
        return cls(**bounds, n=int(clusters.totals.sum()), count=int(clusters.hits.sum()))

    @property
    def interval(self) -> Interval | None:
        if self.value is None or self.low is None or self.high is None:
            return None
        return Interval(self.value, self.low, self.high)


class MetricValue(Estimate, frozen=True):
    """A metric's estimate in one condition, with the evidence behind it."""

    tasks: int
    """The number of tasks that contributed to the value."""
    unknown: float = 0
    """The share of its labels that were unknown, and so left out."""
    source: Source


class Difference(BaseModel, frozen=True):
    """A metric's change, `after` minus `before`, on the tasks that both conditions have."""

    metric: str
    before: float
    after: float
    value: float
    low: float
    high: float
    tasks: int
    p: float
    p_holm: float
    """The p-value after Holm's correction for the other differences in its table."""

    @property
    def definition(self) -> Metric:
        return define(self.metric)

    @property
    def matters(self) -> bool:
        """True if the whole interval lies beyond the metric's smallest change (by default 0)."""
        margin = self.definition.smallest_change.from_value(self.before)
        return self.low > margin or self.high < -margin

    @computed_field  # type: ignore[prop-decorator]
    @property
    def supported(self) -> bool:
        """True if the change is significant by both the corrected test and the interval."""
        return self.p_holm < ALPHA and self.matters

    @computed_field  # type: ignore[prop-decorator]
    @property
    def worse(self) -> bool:
        """True if the metric moved in its bad direction, significantly or not."""
        return self.value < 0 if self.definition.better == "high" else self.value > 0

    def in_words(self) -> str:
        metric = self.definition
        change, low, high = map(metric.show_change, (self.value, self.low, self.high))
        return (
            f"{metric.short} from {metric.show(self.before)} to {metric.show(self.after)} "
            f"({change}; 95% interval {low.removesuffix(' points')} to {high}; "
            f"corrected p = {self.p_holm:.2g})"
        )


@dataclass(frozen=True)
class Estimator:
    """Computes metrics by name, with one run's weights and one seed for every bootstrap."""

    scoring: Scoring
    seed: int = 0
    all_judged: bool = False
    """Whether success and critical fields come from the judge instead of the stored record."""

    def metrics(self, sample: Sample, names: Iterable[str]) -> dict[str, MetricValue]:
        return {name: self.metric(sample, name) for name in names}

    def metric(self, sample: Sample, name: str) -> MetricValue:
        metric = define(name)
        figure = metric.measure(sample, self.scoring.weights, self.seed)
        numerator, denominator = figure.counts or (None, figure.tasks)
        return MetricValue(
            **(figure.interval._asdict() if figure.interval else {}),
            n=denominator,
            count=numerator,
            tasks=figure.tasks,
            unknown=figure.unknown,
            source=metric.source_in(all_judged=self.all_judged),
        )

    def differences(
        self, before: Sample, after: Sample, names: Iterable[str] = HEADLINE
    ) -> dict[str, Difference]:
        """The change in each metric that is defined in both samples, with uncorrected p-values."""
        differences = {}
        for name in names:
            if difference := self.difference(before, after, name):
                differences[name] = difference
        return differences

    def difference(self, before: Sample, after: Sample, name: str) -> Difference | None:
        change = define(name).compare(before, after, self.scoring.weights, self.seed)
        if change is None:
            return None
        return Difference(
            metric=name,
            before=change.before,
            after=change.after,
            **change.interval._asdict(),
            tasks=change.tasks,
            p=change.p,
            p_holm=change.p,
        )


def correct_p_values(
    table: Sequence[Mapping[str, Difference]], *, by_family: bool = False
) -> list[dict[str, Difference]]:
    """A copy of the table in which `p_holm` is corrected for multiple tests, by Holm's method.

    The table has a row for each pair of conditions, and a cell for each metric. With `by_family`,
    each family of metrics is corrected separately, so that testing many other metrics doesn't make
    a change in pass^1 harder to detect.
    """
    families = defaultdict(list)
    rows = [dict(row) for row in table]
    for row in rows:
        for name in row:
            families[define(name).family if by_family else None].append((row, name))
    for cells in families.values():
        p_values = holm([row[name].p for row, name in cells])
        for (row, name), p_holm in zip(cells, p_values, strict=True):
            row[name] = row[name].model_copy(update={"p_holm": p_holm})
    return rows

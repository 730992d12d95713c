"""A metric of one arm, and its paired difference between two."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, computed_field

from mmtau.metrics.composite import Composite
from mmtau.metrics.definitions import HEADLINE, NOT_SHARES, PASS_NAME, Source, define
from mmtau.metrics.samples import Sample
from mmtau.metrics.scoring import Scoring
from mmtau.stats.intervals import (
    ALPHA,
    Clusters,
    Floats,
    Interval,
    correlation,
    difference_interval,
    mean_interval,
    rate_correlation,
    rate_interval,
    rate_ratio,
)
from mmtau.stats.significance import holm, sign_flip_p

_NEVER_JUDGED = ("turns", "to", "wer", "fields_heard")


class Estimate(BaseModel, frozen=True):
    """A value with its 95% interval. The three are None together, where it is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    """The denominator of a pooled ratio; otherwise the number of tasks."""
    count: int | None = None
    """The numerator of a pooled ratio."""

    @classmethod
    def of_share(cls, counts: Iterable[tuple[Hashable, int, int]]) -> Self:
        """From (cluster, hits, total), where the cluster is usually a task."""
        return cls.of_clusters(Clusters.pooled(counts))

    @classmethod
    def of_clusters(cls, clusters: Clusters) -> Self:
        bounds = rate_interval(clusters)._asdict() if clusters.defined else {}
        return cls(**bounds, n=int(clusters.totals.sum()), count=int(clusters.hits.sum()))

    @property
    def interval(self) -> Interval | None:
        if self.value is None or self.low is None or self.high is None:
            return None
        return Interval(self.value, self.low, self.high)


class MetricValue(Estimate, frozen=True):
    tasks: int
    """Those that contribute."""
    unknown: float = 0
    """The share of its labels that were unknown, and so left out."""
    source: Source


class Difference(BaseModel, frozen=True):
    """`after` − `before`, on the tasks that both arms have."""

    metric: str
    before: float
    after: float
    value: float
    low: float
    high: float
    tasks: int
    p: float
    p_holm: float
    """Corrected over the table in which the difference stands."""

    @property
    def excludes_zero(self) -> bool:
        return not self.low <= 0 <= self.high

    @computed_field  # type: ignore[prop-decorator]
    @property
    def supported(self) -> bool:
        return self.p_holm < ALPHA and self.excludes_zero

    @computed_field  # type: ignore[prop-decorator]
    @property
    def worse(self) -> bool:
        return self.value < 0 if define(self.metric).better == "high" else self.value > 0

    def in_words(self) -> str:
        metric = define(self.metric)
        change, low, high = map(metric.show_change, (self.value, self.low, self.high))
        return (
            f"{metric.short} from {metric.show(self.before)} to {metric.show(self.after)} "
            f"({change}; 95% interval {low.removesuffix(' points')} to {high}; "
            f"corrected p = {self.p_holm:.2g})"
        )


@dataclass(frozen=True)
class Estimator:
    scoring: Scoring
    seed: int = 0
    all_judged: bool = False

    def metrics(self, arm: Sample, names: Iterable[str]) -> dict[str, MetricValue]:
        return {name: self.metric(arm, name) for name in names}

    def metric(self, arm: Sample, name: str) -> MetricValue:
        source = "judged" if self.all_judged and name not in _NEVER_JUDGED else define(name).source
        if name == "mm_tap":
            composites = Composite.shared([arm], self.scoring.weights)
            interval = composites[0].interval(self.seed) if composites else None
            tasks = len(composites[0].tasks) if composites else 0
        else:
            interval = self.interval(arm, name, list(arm.rows(name)))
            tasks = sum(name == "mrs" or total > 0 for _, total, _ in arm.rows(name).values())
        of_success = name == "mrs" or PASS_NAME.fullmatch(name)
        hits, total, unknown, *_ = arm.total("success" if of_success else name)
        pooled = not of_success and name not in ("to", "mm_tap")
        return MetricValue(
            **(interval._asdict() if interval else {}),
            n=total if pooled else tasks,
            count=hits if pooled else None,
            tasks=tasks,
            unknown=unknown / (total + unknown) if unknown else 0,
            source=source,
        )

    def differences(
        self, before: Sample, after: Sample, names: Iterable[str] = HEADLINE
    ) -> dict[str, Difference]:
        """For each metric that is defined in both arms. The p-values aren't corrected yet."""
        return {name: found for name in names if (found := self.difference(before, after, name))}

    def difference(self, before: Sample, after: Sample, name: str) -> Difference | None:
        if name == "mm_tap":
            return self._composite_difference(before, after)
        tasks = [task for task in before.rows(name) if task in after.rows(name)]
        was, now = (self.interval(arm, name, tasks) for arm in (before, after))
        if not was or not now:
            return None
        old, new = before.clusters(name, tasks), after.clusters(name, tasks)
        if name in NOT_SHARES:
            correlated = correlation(old.residuals(), new.residuals(), doubt=2 / len(tasks))
        else:
            correlated = rate_correlation(old, new)
        common = float((old.hits + new.hits).sum() / (old.totals + new.totals).sum())
        return _difference(
            name, was, now, correlated, new.residuals(common) - old.residuals(common)
        )

    def _composite_difference(self, before: Sample, after: Sample) -> Difference | None:
        if not (composites := Composite.shared([before, after], self.scoring.weights)):
            return None
        old, new = composites
        was, now = old.interval(self.seed), new.interval(self.seed)
        doubt = 2 / len(old.tasks)
        correlated = correlation(old.draws(self.seed), new.draws(self.seed), doubt)
        return _difference("mm_tap", was, now, correlated, new.gains_over(old))

    def interval(self, arm: Sample, name: str, tasks: Sequence[str]) -> Interval | None:
        """Of any metric but mm-tap. A task that is listed twice counts as two."""
        clusters = arm.clusters(name, tasks)
        if not clusters.defined:
            return None
        if name == "mrs" and arm.twin:
            return rate_ratio(arm.clusters("pass_1", tasks), arm.twin.clusters("pass_1", tasks))
        if name == "to":
            return Interval(*(ratio - 1 for ratio in mean_interval(clusters, self.seed)))
        if name in NOT_SHARES:
            return mean_interval(clusters, self.seed)
        return rate_interval(clusters)


def corrected(table: Sequence[Mapping[str, Difference]]) -> list[dict[str, Difference]]:
    """The same rows, with Holm's correction over all of their cells."""
    p_values = iter(holm([cell.p for row in table for cell in row.values()]))
    return [
        {name: cell.model_copy(update={"p_holm": next(p_values)}) for name, cell in row.items()}
        for row in table
    ]


def corrected_beside_success(
    table: Sequence[Mapping[str, Difference]],
) -> list[dict[str, Difference]]:
    """pass^1 is the question asked, so it is corrected apart from the many lesser metrics."""
    success = corrected([{n: cell for n, cell in row.items() if n == "pass_1"} for row in table])
    others = corrected([{n: cell for n, cell in row.items() if n != "pass_1"} for row in table])
    return [first | rest for first, rest in zip(success, others, strict=True)]


def _difference(
    name: str, before: Interval, after: Interval, correlated: float, by_task: Floats
) -> Difference:
    p = sign_flip_p(by_task)
    return Difference(
        metric=name,
        before=before.value,
        after=after.value,
        **difference_interval(before, after, correlated)._asdict(),
        tasks=len(by_task),
        p=p,
        p_holm=p,
    )

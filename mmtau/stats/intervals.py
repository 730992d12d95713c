"""95% intervals for ratios whose counts come in clusters, one cluster a task."""

import math
from collections.abc import Hashable, Iterable
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Floats = NDArray[np.float64]

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
RESAMPLES = 1000


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def below(self) -> float:
        return self.value - self.low

    @property
    def above(self) -> float:
        return self.high - self.value

    def within(self, least: float, most: float = math.inf) -> "Interval":
        return Interval(*(min(max(number, least), most) for number in self))


class Clusters(NamedTuple):
    """The numerator and denominator of a ratio, task by task."""

    hits: Floats
    totals: Floats
    observations: Floats
    """How many things were observed in each task, however little independent they are."""

    @classmethod
    def of(cls, rows: Iterable[tuple[float, float, float]]) -> Self:
        return cls(*np.array(list(rows), dtype=float).reshape(-1, 3).T)

    @classmethod
    def pooled(cls, counts: Iterable[tuple[Hashable, float, float]]) -> Self:
        """From (cluster, hits, total), with any number of entries for a cluster."""
        sums: dict[Hashable, tuple[float, float]] = {}
        for cluster, hits, total in counts:
            hits_so_far, total_so_far = sums.get(cluster, (0, 0))
            sums[cluster] = hits_so_far + hits, total_so_far + total
        return cls.of((hits, total, total) for hits, total in sums.values())

    @property
    def defined(self) -> bool:
        return bool(self.totals.any())

    @property
    def ratio(self) -> float:
        return float(self.hits.sum() / self.totals.sum())

    def residuals(self, ratio: float | None = None) -> Floats:
        """Each task's share in how far the ratio is from `ratio`, by default from itself."""
        expected = self.totals * (self.ratio if ratio is None else ratio)
        return np.asarray((self.hits - expected) / self.totals.sum())


def student(clusters: int) -> float:
    """The t quantile that stands in for Z where a variance comes from few clusters."""
    return float(stdtrit(max(clusters - 1, 1), 1 - ALPHA / 2))


def wilson(rate: float, size: float) -> Interval:
    shrink = Z**2 / size
    centre = (rate + shrink / 2) / (1 + shrink)
    half = math.sqrt(shrink * rate * (1 - rate) + shrink**2 / 4) / (1 + shrink)
    return Interval(rate, centre - half if rate > 0 else 0, centre + half if rate < 1 else 1)


def effective_size(clusters: Clusters) -> float:
    """How many independent observations would give a rate this precise.

    It lies between one a task and all of them. Only tasks that show the rarer outcome tell how
    alike a task's observations are: the fewer there are, the more alike they are taken to be.
    """
    counted = clusters.totals > 0
    weights = clusters.totals[counted] / clusters.totals.sum()
    least = 1 / float((weights**2).sum())
    most = 1 / float((weights**2 / clusters.observations[counted]).sum())
    rate, tasks = clusters.ratio, len(weights)
    telling = int(min((clusters.hits > 0).sum(), (clusters.hits < clusters.totals).sum()))
    if telling < 2:
        return least
    variance = float((clusters.residuals() ** 2).sum()) * tasks / (tasks - 1)
    size = rate * (1 - rate) / variance if variance else math.inf
    return max(min(size, most) * (Z / student(telling)) ** 2, least)


def rate_interval(clusters: Clusters) -> Interval:
    return wilson(clusters.ratio, effective_size(clusters))


@lru_cache(maxsize=8)
def resamples(clusters: int, seed: int) -> NDArray[np.uint8]:
    """How often each cluster is drawn: a row for each bootstrap sample."""
    random = np.random.default_rng(abs(seed))
    draws = (random.integers(clusters, size=clusters) for _ in range(RESAMPLES))
    return np.stack([np.bincount(drawn, minlength=clusters).astype(np.uint8) for drawn in draws])


def bootstrap_interval(value: float, draws: Floats, clusters: int, least: float) -> Interval:
    """The percentile interval, widened for few clusters as Student's t widens the normal one.

    Clusters that all agree would give it no width, so it reaches at least `least` each way.
    """
    draws = draws[np.isfinite(draws)]
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2]) if len(draws) else (value, value)
    stretch = student(clusters) / Z * math.sqrt(clusters / max(clusters - 1, 1))
    below, above = (max(float(reach) * stretch, least) for reach in (value - low, high - value))
    return Interval(value, value - below, value + above)


def mean_interval(clusters: Clusters, seed: int) -> Interval:
    """For a ratio of counts that isn't a share, such as turns per repair.

    Such counts are skewed, so it is the studentised bootstrap's, and never less than Student's.
    A small sample often lacks the long tail, so the error allows for one count twice the mean.
    """
    counted = (clusters.totals > 0) | (clusters.hits > 0)
    h, n = clusters.hits[counted], clusters.totals[counted]
    moments = np.column_stack([h, n, h * h, h * n, n * n])
    sums = np.vstack([moments.sum(axis=0), resamples(len(h), seed) @ moments])
    hits, totals, hh, hn, nn = sums[sums[:, 1] > 0].T
    ratios = hits / totals
    squares = (hh - 2 * ratios * hn + ratios**2 * nn) * len(h) / max(len(h) - 1, 1)
    errors = np.sqrt(squares + np.maximum(ratios, 1) ** 2) / totals
    value, error, t = clusters.ratio, float(errors[0]), student(len(h))
    low, high = np.quantile((value - ratios[1:]) / errors[1:], [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    return Interval(value, value + min(low, -t) * error, value + max(high, t) * error).within(0)


def divide(numerators: Floats, denominators: Floats) -> Floats:
    """NaN where the denominator is 0."""
    return np.asarray(numerators / np.where(denominators == 0, np.nan, denominators))


def correlation(first: Floats, second: Floats, doubt: float = 0) -> float:
    """Pearson's, less `doubt` if it is positive; 0 where either side is constant."""
    known = np.isfinite(first) & np.isfinite(second)
    if known.sum() < 2 or min(np.ptp(first[known]), np.ptp(second[known])) < 1e-12:
        return 0
    measured = float(np.corrcoef(first[known], second[known])[0, 1])
    return max(measured - doubt, 0) if measured > 0 else measured


def rate_correlation(first: Clusters, second: Clusters) -> float:
    """With Newcombe's continuity correction: arms that agree on every task still may differ."""
    spread = math.prod(effective_size(c) * c.ratio * (1 - c.ratio) for c in (first, second))
    if not spread:
        return 0
    return correlation(first.residuals(), second.residuals(), doubt=0.5 / math.sqrt(spread))


def combined_reach(first: float, second: float, correlated: float) -> float:
    """How far a sum may be off, given how far its two terms may be."""
    return math.sqrt(max(first**2 + second**2 + 2 * correlated * first * second, 0))


def difference_interval(before: Interval, after: Interval, correlated: float) -> Interval:
    """`after` − `before`, by the method of variance estimates recovery (MOVER)."""
    value = after.value - before.value
    return Interval(
        value,
        value - combined_reach(after.below, before.above, -correlated),
        value + combined_reach(after.above, before.below, -correlated),
    )


def rate_difference(before: Clusters, after: Clusters) -> Interval:
    """Of two rates over the same clusters."""
    correlated = rate_correlation(before, after)
    return difference_interval(rate_interval(before), rate_interval(after), correlated)


def rate_ratio(top: Clusters, bottom: Clusters) -> Interval:
    """Of two rates over the same clusters."""
    return ratio_interval(rate_interval(top), rate_interval(bottom), rate_correlation(top, bottom))


def ratio_interval(top: Interval, bottom: Interval, correlated: float) -> Interval:
    """`top` / `bottom`, by MOVER: the ratios R for which top − R × bottom may be 0."""

    def quadratic(top_reach: float, bottom_reach: float) -> tuple[float, float, float]:
        a = bottom.value**2 - bottom_reach**2
        b = top.value * bottom.value - correlated * top_reach * bottom_reach
        c = top.value**2 - top_reach**2
        return a, b + math.sqrt(max(b**2 - a * c, 0)), c

    _, root, c = quadratic(top.below, bottom.above)
    low = c / root if c > 0 else 0
    a, root, _ = quadratic(top.above, bottom.below)
    return Interval(top.value / bottom.value, low, root / a)

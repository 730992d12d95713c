"""95% intervals for rates, means and percentiles, and for their differences and ratios.

- A *cluster* is a group of observations, usually those of one task. They resemble each other, so
  they carry less information than the same number of independent observations.
- A *reach* is the distance from a value to one end of its interval.
- MOVER, the method of variance estimates recovery, builds the interval of a sum, difference or
  ratio from the reaches of its two terms.
- `alpha` is the chance that an interval misses the truth. It is below `ALPHA` for a sample that was
  looked at as it grew: see `sequential`.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]
Numbers = TypeVar("Numbers", float, Floats)

ALPHA = 0.05
"""The chance that an interval misses the truth."""
RESAMPLES = 1000
"""How many samples a bootstrap draws."""


class Interval(NamedTuple):
    """A value, and the two ends of its interval."""

    value: float
    low: float
    high: float

    @property
    def below(self) -> float:
        """The distance from the value down to the low end."""
        return self.value - self.low

    @property
    def above(self) -> float:
        """The distance from the value up to the high end."""
        return self.high - self.value

    def within(self, least: float, most: float = math.inf) -> "Interval":
        """The same interval, cut to a range."""
        return Interval(*(min(max(number, least), most) for number in self))


class Clusters(NamedTuple):
    """The numerator and denominator of a ratio, task by task."""

    hits: Floats
    totals: Floats
    observations: Floats
    """How many things were observed in each task, whether or not they are independent."""

    @classmethod
    def of(cls, rows: Iterable[tuple[float, float, float]]) -> Self:
        """Builds the arrays from one row of (hits, total, observations) for each cluster."""
        return cls(*np.array(list(rows), dtype=float).reshape(-1, 3).T)

    @classmethod
    def pooled(cls, counts: Iterable[tuple[Hashable, float, float]]) -> Self:
        """Clusters from entries of (cluster, hits, total). Entries of one cluster are added."""
        sums: dict[Hashable, tuple[float, float]] = {}
        for cluster, hits, total in counts:
            hits_so_far, total_so_far = sums.get(cluster, (0, 0))
            sums[cluster] = hits_so_far + hits, total_so_far + total
        return cls.of((hits, total, total) for hits, total in sums.values())

    @property
    def defined(self) -> bool:
        """Whether the denominator is above 0."""
        return bool(self.totals.any())

    @property
    def ratio(self) -> float:
        return float(self.hits.sum() / self.totals.sum())

    def residuals(self, ratio: float | None = None) -> Floats:
        """How much each task pulls the overall ratio away from `ratio` (default: `self.ratio`)."""
        expected = self.totals * (self.ratio if ratio is None else ratio)
        return np.asarray((self.hits - expected) / self.totals.sum())


def normal_quantile(alpha: float) -> float:
    """The half-width of a normal interval, in standard errors: about 1.96 for `ALPHA`."""
    return -float(ndtri(alpha / 2))


def student(clusters: int, alpha: float = ALPHA) -> float:
    """Student's t quantile, which replaces the normal one if a variance comes from few clusters."""
    return float(stdtrit(max(clusters - 1, 1), 1 - alpha / 2))


def wilson(rate: float, size: float, alpha: float = ALPHA) -> Interval:
    """Wilson's score interval of a rate among `size` independent observations."""
    low, high = wilson_ends(rate, size, alpha)
    return Interval(rate, low if rate > 0 else 0, high if rate < 1 else 1)


def wilson_ends(rate: Numbers, size: Numbers, alpha: float) -> tuple[Numbers, Numbers]:
    """The low and the high end of Wilson's interval, of one rate or of an array of rates."""
    shrink = normal_quantile(alpha) ** 2 / size
    centre = (rate + shrink / 2) / (1 + shrink)
    half = (shrink * rate * (1 - rate) + shrink**2 / 4) ** 0.5 / (1 + shrink)
    return centre - half, centre + half


def effective_size(clusters: Clusters, alpha: float = ALPHA) -> float:
    """How many independent observations would give a rate this precise.

    The answer lies between the number of tasks and the number of observations. Only tasks that
    have the rarer outcome show how alike a task's observations are. With few such tasks, the
    observations are assumed to be much alike.
    """
    counted = clusters.totals > 0
    weights = clusters.totals[counted] / clusters.totals.sum()
    least = 1 / float((weights**2).sum())
    most = 1 / float((weights**2 / clusters.observations[counted]).sum())
    rate, tasks = clusters.ratio, len(weights)
    informative = int(min((clusters.hits > 0).sum(), (clusters.hits < clusters.totals).sum()))
    if informative < 2:
        return least
    variance = float((clusters.residuals() ** 2).sum()) * tasks / (tasks - 1)
    size = rate * (1 - rate) / variance if variance else math.inf
    return max(min(size, most) * (normal_quantile(alpha) / student(informative, alpha)) ** 2, least)


def rate_interval(clusters: Clusters, alpha: float = ALPHA) -> Interval:
    """Wilson's interval of a rate, on its effective sample size."""
    return wilson(clusters.ratio, effective_size(clusters, alpha), alpha)


def resampled_sums(values: Floats, seed: int) -> Floats:
    """The sums of the columns of `values`, whose rows are clusters, in each bootstrap sample."""
    # In parts, since the product first copies its counts as floats, which takes 8 times the memory.
    parts = np.array_split(_resamples(len(values), seed), 25)
    return np.vstack([part @ values for part in parts])


@lru_cache(maxsize=8)
def _resamples(clusters: int, seed: int) -> NDArray[np.uint8]:
    """How often each cluster is drawn in each bootstrap sample, with a row for each sample."""
    rng = np.random.default_rng(abs(seed))
    times_drawn = np.empty((RESAMPLES, clusters), np.uint8)
    for row in times_drawn:
        row[:] = np.bincount(rng.integers(clusters, size=clusters), minlength=clusters)
    return times_drawn


def bootstrap_interval(
    value: float, draws: Floats, clusters: int, least: float, alpha: float = ALPHA
) -> Interval:
    """The percentile interval of the bootstrap `draws`, widened by Student's t for few clusters.

    It extends at least `least` to each side, because identical clusters would give it zero width.
    A lower `alpha` widens it too, as the draws are too few to show the far tails.
    """
    draws = draws[np.isfinite(draws)]
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2]) if len(draws) else (value, value)
    stretch = student(clusters, alpha) / normal_quantile(ALPHA)
    stretch *= math.sqrt(clusters / max(clusters - 1, 1))
    below = max(float(value - low) * stretch, least)
    above = max(float(high - value) * stretch, least)
    return Interval(value, value - below, value + above)


def mean_interval(
    clusters: Clusters, seed: int, least_step: float = 1, alpha: float = ALPHA
) -> Interval:
    """The interval of a ratio that isn't a share, such as turns for each repair.

    Such ratios are skewed, so this is a studentised bootstrap, and never narrower than Student's
    interval. A small sample often misses the long tail, so the standard error allows for one
    more observation that is off by the mean, or by `least_step` if that is more.
    """
    counted = (clusters.totals > 0) | (clusters.hits > 0)
    hits, totals = clusters.hits[counted], clusters.totals[counted]
    tasks = len(hits)
    moments = np.column_stack([hits, totals, hits * hits, hits * totals, totals * totals])
    # The first row sums the sample itself, and each other row one bootstrap sample.
    sums = np.vstack([moments.sum(axis=0), resampled_sums(moments, seed)])
    hit_sums, total_sums, hits_squared, products, totals_squared = sums[sums[:, 1] > 0].T
    ratios = hit_sums / total_sums
    squared_residuals = hits_squared - 2 * ratios * products + ratios**2 * totals_squared
    variances = squared_residuals * tasks / max(tasks - 1, 1)
    errors = np.sqrt(variances + np.maximum(ratios, least_step) ** 2) / total_sums

    value, error = clusters.ratio, float(errors[0])
    studentised = (value - ratios[1:]) / errors[1:]
    low, high = np.quantile(studentised, [alpha / 2, 1 - alpha / 2]).tolist()
    low, high = min(low, -student(tasks, alpha)), max(high, student(tasks, alpha))
    return Interval(value, value + low * error, value + high * error).within(0)


def paired_mean_interval(
    before: Clusters, after: Clusters, least_spread: float, alpha: float = ALPHA
) -> Interval:
    """Student's interval of the change in a mean, over the same two or more tasks.

    The standard deviation of a task's change is taken to be at least `least_spread`.
    """
    tasks = len(before.hits)
    residuals = after.residuals() - before.residuals()
    variance = float((residuals**2).sum()) * tasks / (tasks - 1)
    reach = student(tasks, alpha) * math.sqrt(max(variance, least_spread**2 / tasks))
    change = after.ratio - before.ratio
    return Interval(change, change - reach, change + reach)


def quantile_interval(by_cluster: Sequence[Floats], share: float, alpha: float = ALPHA) -> Interval:
    """A quantile with Woodruff's interval. `share` is 0.5 for the median.

    The method finds the interval of the share of amounts below the quantile, and converts its ends
    back to amounts. It never extends beyond the smallest and the largest observed amount.
    """
    amounts = np.concatenate(by_cluster)
    value, median = np.quantile(amounts, [share, 0.5]).tolist()

    def size_at(limit: float) -> float:
        below = ((int(np.sum(each <= limit)), len(each), len(each)) for each in by_cluster)
        return effective_size(Clusters.of(below), alpha)

    # A tail has too few amounts to show how alike those of a cluster are, and the median has more.
    shares = wilson(share, min(size_at(value), size_at(median)), alpha)
    low, high = np.quantile(amounts, [shares.low, shares.high], method="weibull").tolist()
    return Interval(value, min(low, value), max(high, value))


def divide(numerators: Floats, denominators: Floats) -> Floats:
    """Divides element by element, and gives NaN where the denominator is 0."""
    return np.asarray(numerators / np.where(denominators == 0, np.nan, denominators))


def correlation(first: Floats, second: Floats, discount: float = 0) -> float:
    """Pearson's correlation, or 0 if either side is constant.

    A positive correlation narrows the interval of a difference, so to be safe it is lowered by
    `discount`.
    """
    known = np.isfinite(first) & np.isfinite(second)
    if known.sum() < 2 or min(np.ptp(first[known]), np.ptp(second[known])) < 1e-12:
        return 0
    measured = float(np.corrcoef(first[known], second[known])[0, 1])
    return max(measured - discount, 0) if measured > 0 else measured


def count_variance(clusters: Clusters) -> float:
    """The binomial variance of a rate's number of hits, on its effective sample size."""
    return effective_size(clusters) * clusters.ratio * (1 - clusters.ratio)


def rate_correlation(first: Clusters, second: Clusters) -> float:
    """The correlation of two rates over the same tasks, with Newcombe's continuity correction.

    Without the correction, rates that agree on every task would seem certain to be equal.
    """
    spread = count_variance(first) * count_variance(second)
    if not spread:
        return 0
    return correlation(first.residuals(), second.residuals(), discount=0.5 / math.sqrt(spread))


def combined_reach(first: float, second: float, correlated: float) -> float:
    """The reach of a sum, given the reaches of its two terms."""
    return math.sqrt(max(first**2 + second**2 + 2 * correlated * first * second, 0))


def difference_interval(before: Interval, after: Interval, correlated: float) -> Interval:
    """The interval of `after` minus `before`, by MOVER."""
    value = after.value - before.value
    return Interval(
        value,
        value - combined_reach(after.below, before.above, -correlated),
        value + combined_reach(after.above, before.below, -correlated),
    )


def rate_difference(before: Clusters, after: Clusters) -> Interval:
    """The interval of the difference of two rates over the same clusters."""
    correlated = rate_correlation(before, after)
    return difference_interval(rate_interval(before), rate_interval(after), correlated)


def rate_ratio(top: Clusters, bottom: Clusters, alpha: float = ALPHA) -> Interval:
    """The interval of the ratio of two rates over the same clusters."""
    correlated = rate_correlation(top, bottom)
    return ratio_interval(rate_interval(top, alpha), rate_interval(bottom, alpha), correlated)


def ratio_interval(top: Interval, bottom: Interval, correlated: float) -> Interval:
    """The interval of `top` over `bottom`, by MOVER.

    It contains every R for which top − R × bottom may be 0. Each end solves a R² − 2 b R + c = 0.
    """

    def quadratic(top_reach: float, bottom_reach: float) -> tuple[float, float, float]:
        """The coefficient a, the numerator of the larger solution, and the coefficient c."""
        a = bottom.value**2 - bottom_reach**2
        b = top.value * bottom.value - correlated * top_reach * bottom_reach
        c = top.value**2 - top_reach**2
        return a, b + math.sqrt(max(b**2 - a * c, 0)), c

    _, root, c = quadratic(top.below, bottom.above)
    low = c / root if c > 0 else 0
    a, root, _ = quadratic(top.above, bottom.below)
    return Interval(top.value / bottom.value, low, root / a)

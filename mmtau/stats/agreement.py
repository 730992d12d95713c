"""Cohen's kappa and Krippendorff's alpha, which measure how far raters agree beyond chance.

There is also a test of whether a rater is right less often in one group of ratings than in another.

A rating is the integer code of a category, and a negative code means that the rating is missing. A
*cluster* is a group of ratings that aren't independent, such as those of one task.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmtau.stats.intervals import (
    Clusters,
    Floats,
    Interval,
    correlation,
    count_variance,
    rate_interval,
    ratio_interval,
    wilson,
)

Codes = NDArray[np.int64]


def share_by_cluster(hits: NDArray[np.bool_], clusters: Codes) -> Clusters:
    """Counts the hits in each cluster, given the cluster of each observation."""
    totals = _sums(np.ones(len(hits)), clusters)
    return Clusters(_sums(hits.astype(float), clusters), totals, totals)


def cohen_kappa(first: Codes, second: Codes, clusters: Codes) -> Interval | None:
    """Cohen's kappa of two raters, or None if both always give one and the same answer.

    Kappa is 1 − observed disagreement / expected disagreement. The interval of that ratio comes
    from the method of variance estimates recovery (MOVER). Unlike a bootstrap interval, it doesn't
    shrink to zero width when the raters always agree.
    """
    both = (first >= 0) & (second >= 0)
    first, second, clusters = first[both], second[both], clusters[both]
    categories = np.union1d(first, second)
    if len(categories) < 2:
        return None
    size = int(categories[-1]) + 1
    shares = [np.bincount(rater, minlength=size) / len(rater) for rater in (first, second)]
    by_chance = float(shares[0] @ shares[1])
    observed, expected = share_by_cluster(first != second, clusters), 1 - by_chance

    # The interval of the expected disagreement, from how much each cluster moves it.
    influence = (2 * by_chance - shares[1][first] - shares[0][second]) / len(first)
    residuals = _sums(influence, clusters)
    variance = float((residuals**2).sum())
    sample_size = expected * by_chance / variance if variance > 1e-18 else len(first)
    chance = wilson(expected, sample_size)

    discount = 0.5 / max(count_variance(observed), 0.5)
    correlated = correlation(observed.residuals(), residuals, discount)
    ratio = ratio_interval(rate_interval(observed), chance, correlated)
    return Interval(1 - ratio.value, 1 - ratio.high, 1 - ratio.low).within(-1, 1)


def krippendorff_alpha(ratings: Codes) -> float | None:
    """Krippendorff's alpha of nominal ratings, or None if they never vary.

    `ratings` has a row for each thing that was rated, and a column for each rater.
    """
    pairable = ratings[(ratings >= 0).sum(axis=1) >= 2]
    categories = np.unique(pairable[pairable >= 0])
    if len(categories) < 2:
        return None
    votes = (pairable[:, :, None] == categories).sum(axis=1)
    per_unit, per_category, total = votes.sum(axis=1), votes.sum(axis=0), votes.sum()
    observed = ((per_unit**2 - (votes**2).sum(axis=1)) / (per_unit - 1)).sum()
    expected = (total**2 - (per_category**2).sum()) / (total - 1)
    return float(1 - observed / expected)


class TwoGroups(NamedTuple):
    """How many observations of each of two groups were hits."""

    first_hits: int
    first_size: int
    second_hits: int
    second_size: int


def stratified_p(strata: Iterable[TwoGroups]) -> float:
    """The one-sided p-value of the first group's having so few hits, if the groups are alike.

    Groups are compared only within each stratum. This is the exact form of the
    Cochran-Mantel-Haenszel test, and with one stratum it is Fisher's exact test.
    """
    # chances[n] is the chance that the first group has n hits in the strata so far.
    chances, observed = np.ones(1), 0
    for first_hits, first_size, second_hits, second_size in strata:
        hits = first_hits + second_hits
        all_ways = math.comb(first_size + second_size, hits)
        in_stratum = [
            math.comb(first_size, own) * math.comb(second_size, hits - own) / all_ways
            for own in range(min(hits, first_size) + 1)
        ]
        chances = np.convolve(chances, in_stratum)
        observed += first_hits
    return min(float(chances[: observed + 1].sum()), 1)


def _sums(values: Floats, clusters: Codes) -> Floats:
    """The sum of the values in each cluster."""
    return np.bincount(np.unique(clusters, return_inverse=True)[1], values).astype(float)

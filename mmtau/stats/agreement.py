"""Cohen's kappa and Krippendorff's alpha, which measure how far raters agree beyond chance.

A rating is the integer code of a category, and a negative code means that the rating is missing. A
*cluster* is a group of ratings that aren't independent, such as those of one task.
"""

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


def _sums(values: Floats, clusters: Codes) -> Floats:
    """The sum of the values in each cluster."""
    return np.bincount(np.unique(clusters, return_inverse=True)[1], values).astype(float)

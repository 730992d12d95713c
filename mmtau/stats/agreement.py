"""Agreement beyond chance. Ratings are category numbers; a negative one is missing."""

import numpy as np
from numpy.typing import NDArray

from mmtau.stats.intervals import (
    Clusters,
    Floats,
    Interval,
    correlation,
    effective_size,
    rate_interval,
    ratio_interval,
    wilson,
)

Codes = NDArray[np.int64]


def share_by_cluster(hits: NDArray[np.bool_], clusters: Codes) -> Clusters:
    totals = _sums(np.ones(len(hits)), clusters)
    return Clusters(_sums(hits.astype(float), clusters), totals, totals)


def cohen_kappa(first: Codes, second: Codes, clusters: Codes) -> Interval | None:
    """1 − observed / expected disagreement; None if both raters only ever give one answer.

    The interval is MOVER's for that ratio, with the ratings of a cluster counted as related.
    Unlike a bootstrap, it has a width when the raters always agree.
    """
    both = (first >= 0) & (second >= 0)
    first, second, clusters = first[both], second[both], clusters[both]
    if len(categories := np.union1d(first, second)) < 2:
        return None
    size = int(categories[-1]) + 1
    shares = [np.bincount(rater, minlength=size) / len(rater) for rater in (first, second)]
    by_chance = float(shares[0] @ shares[1])
    observed, expected = share_by_cluster(first != second, clusters), 1 - by_chance

    influence = (2 * by_chance - shares[1][first] - shares[0][second]) / len(first)
    residuals = _sums(influence, clusters)
    variance = float((residuals**2).sum())
    chance = wilson(expected, expected * by_chance / variance if variance > 1e-18 else len(first))

    disagreements = observed.ratio * (1 - observed.ratio) * effective_size(observed)
    correlated = correlation(observed.residuals(), residuals, doubt=0.5 / max(disagreements, 0.5))
    ratio = ratio_interval(rate_interval(observed), chance, correlated)
    return Interval(1 - ratio.value, 1 - ratio.high, 1 - ratio.low).within(-1, 1)


def krippendorff_alpha(ratings: Codes) -> float | None:
    """For nominal ratings, a row a unit and a column a rater; None if they never vary."""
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
    return np.bincount(np.unique(clusters, return_inverse=True)[1], values).astype(float)

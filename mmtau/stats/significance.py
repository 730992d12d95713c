"""Paired tests, their correction over a table, and what they can detect."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from mmtau.stats.intervals import ALPHA, Floats

# Differences are counted in sixtieths of the largest, which is exact for up to six trials.
_GRID = 60
_EXACT_UP_TO = 200


def sign_flip_p(differences: Floats) -> float:
    """The two-sided chance of a sum this large if each task could as well have gone the other way.

    With one trial a task, this is McNemar's exact test.
    """
    largest = float(np.abs(differences).max(initial=0))
    if largest < 1e-12:
        return 1
    steps = np.rint(differences / largest * _GRID).astype(int)
    sizes = np.abs(steps[steps != 0])
    if len(sizes) > _EXACT_UP_TO:
        gap = max(abs(steps.sum()) - sizes.min(), 0)
        return 2 * NormalDist().cdf(-gap / math.sqrt((sizes**2).sum()))
    rarer_side = min(steps[steps > 0].sum(), -steps[steps < 0].sum())
    chances = np.zeros(rarer_side + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(2 * float(chances.sum()), 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them stays at the nominal level."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(highest, 1)
    return corrected


def smallest_detectable_difference(
    tasks: int, trials: int = 1, *, comparisons: int = 1, power: float = 0.8
) -> float | None:
    """The difference in pass^1 that the paired test finds that often; None if none would be.

    Its assumptions are cautious: the rates lie around 50%, pairing gains nothing, and the trials
    of a task correlate by 0.5.
    """
    alpha = ALPHA / max(comparisons, 1)
    if 2 * 0.5**tasks >= alpha:
        return None
    to_reject, to_detect = map(NormalDist().inv_cdf, (1 - alpha / 2, power))
    for difference in (points / 1000 for points in range(1, 1001)):
        variance = (1 - difference**2) / 2 * (trials + 1) / (2 * trials)
        margin = to_reject * math.sqrt(variance + difference**2) + to_detect * math.sqrt(variance)
        if tasks * difference - 1 / trials >= margin * math.sqrt(tasks):
            return difference
    return 1

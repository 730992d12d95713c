"""Paired tests, Holm's correction for many tests, and the smallest change that a test finds."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from scipy.special import stdtr

from mmtau.stats.intervals import ALPHA, Floats, Interval, student

# The exact test needs integers, so each difference is rounded to sixtieths of the largest
# difference. With up to six trials of a task, this rounding loses nothing.
_GRID = 60
# If more than this many tasks changed, the normal approximation replaces the exact test.
_EXACT_UP_TO = 200

EFFECT_SPREAD = 0.2
"""The standard deviation, over tasks, of a true change in pass^1. It is mmtau's own assumption.

More trials and conditions can't average it away; only more tasks can.
"""


def sign_flip_p(differences: Floats) -> float:
    """The two-sided p-value of the sign-flip test on each task's difference.

    It is the chance of a sum this large if every task was as likely to go the other way.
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
    # chances[n] is the chance that the differences with a flipped sign add up to n.
    chances = np.zeros(rarer_side + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(2 * float(chances.sum()), 1)


def p_beyond(change: Interval, margin: float, tasks: int) -> float:
    """The two-sided p-value of a t-test that a change is larger than `margin`, in either direction.

    The standard error is read from the interval, so p is under ALPHA exactly when the whole
    interval lies beyond the margin.
    """
    excess = abs(change.value) - margin
    if excess <= 0:
        return 1
    reach = change.below if change.value > 0 else change.above
    if reach <= 0:
        return 0
    standard_error = reach / student(tasks)
    return 2 * float(stdtr(tasks - 1, -excess / standard_error))


def holm(p_values: Sequence[float], weights: Sequence[float] | None = None) -> list[float]:
    """The p-values after Holm's correction, which limits the chance of any false finding.

    `weights` divide the error rate among the tests. By default it is divided equally.
    """
    weights = weights or [1] * len(p_values)
    weighted = [p / weight for p, weight in zip(p_values, weights, strict=True)]
    corrected = [1.0] * len(p_values)
    highest, remaining_weight = 0.0, sum(weights)
    for index in np.argsort(weighted):
        highest = max(highest, remaining_weight * weighted[index])
        corrected[index] = min(highest, 1)
        remaining_weight -= weights[index]
    return corrected


def smallest_detectable_difference(
    tasks: int, trials: int = 1, *, comparisons: float = 1, pairs: int = 1, power: float = 0.8
) -> float | None:
    """The smallest difference in pass^1 that the paired test finds with that power.

    It is None if the tasks are too few for the test to find any difference.
    Its assumptions are cautious: the rates lie around 50%, pairing gains nothing, and the trials
    of a task correlate by 0.5. If each task is averaged over several `pairs` of conditions, the
    true difference is also assumed to vary between tasks, by `EFFECT_SPREAD`.
    """
    alpha = ALPHA / max(comparisons, 1)
    if 2 * 0.5**tasks >= alpha:
        return None
    to_reject = NormalDist().inv_cdf(1 - alpha / 2)
    to_detect = NormalDist().inv_cdf(power)
    for thousandths in range(1, 1001):
        difference = thousandths / 1000
        variance = (1 - difference**2) / 2 * (trials + 1) / (2 * trials) / pairs
        if pairs > 1:
            variance += EFFECT_SPREAD**2
        margin = to_reject * math.sqrt(variance + difference**2) + to_detect * math.sqrt(variance)
        if tasks * difference - 1 / (trials * pairs) >= margin * math.sqrt(tasks):
            return difference
    return 1

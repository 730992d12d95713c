"""Pools a paired change over many pairs of conditions, and over domains.

A *pair* is two conditions that differ in one factor. Every pair of a domain runs the same tasks, so
pairs aren't independent evidence. Each task's results are therefore averaged over the pairs first,
and the task stays the unit. Domains have different tasks, so each domain is a separate *stratum*.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mmtau.stats.intervals import (
    ALPHA,
    Clusters,
    Floats,
    Interval,
    difference_interval,
    paired_mean_interval,
    rate_correlation,
    rate_interval,
    student,
)
from mmtau.stats.sequential import adjusted_p
from mmtau.stats.significance import sign_flip_p

CountsByTask = Mapping[str, tuple[float, float, float]]
"""One condition's hits, total and observations in each task, as in `Clusters`."""

# A few tasks may change alike by chance, so a mean's change is taken to vary at least this much.
_LEAST_SPREAD = 1


class Stratum(NamedTuple):
    """A domain's counts before and after the change, with the same tasks in the same order."""

    before: Clusters
    after: Clusters

    @property
    def tasks(self) -> int:
        """The number of tasks in which anything was counted."""
        return int((self.before.totals + self.after.totals > 0).sum())

    def change_by_task(self) -> Floats:
        """Each task's contribution to the change. Swapping its two results reverses the sign."""
        before, after = self
        overall = float((before.hits + after.hits).sum() / (before.totals + after.totals).sum())
        return after.residuals(overall) - before.residuals(overall)


class PooledChange(NamedTuple):
    """A ratio before and after, and the change with its interval and uncorrected p-value."""

    before: float
    after: float
    interval: Interval
    tasks: int
    p: float


def average_pairs(pairs: Sequence[tuple[CountsByTask, CountsByTask]]) -> Stratum | None:
    """Averages each task's counts over one domain's pairs. None if either ratio is 0/0.

    A task counts in a pair only if both conditions have it, so like is compared with like. The
    remaining tasks of that pair get more weight, so that every pair still counts equally.
    """
    shared = [(before, after, before.keys() & after.keys()) for before, after in pairs]
    shared = [(before, after, tasks) for before, after, tasks in shared if tasks]
    all_tasks = sorted(set().union(*(tasks for _, _, tasks in shared)))
    position = {task: index for index, task in enumerate(all_tasks)}

    sums = np.zeros((2, len(all_tasks), 3))
    for before, after, tasks in shared:
        weight = len(all_tasks) / len(tasks) / len(shared)
        ordered = sorted(tasks)
        counts = np.array([[side[task] for task in ordered] for side in (before, after)])
        # Hits and totals are weighted. Observations are only counted.
        sums[:, [position[task] for task in ordered]] += counts * (weight, weight, 1)
    stratum = Stratum(Clusters(*sums[0].T), Clusters(*sums[1].T))
    return stratum if stratum.before.defined and stratum.after.defined else None


def pooled_change(
    strata: Sequence[Stratum], *, is_share: bool, alpha: float = ALPHA
) -> PooledChange:
    """The mean of the strata's changes, weighted by their numbers of tasks.

    The interval combines the strata's own intervals by MOVER. The p-value is from a sign-flip test
    over all tasks. `is_share` says whether the ratio lies between 0 and 1.
    """
    tasks = sum(stratum.tasks for stratum in strata)
    before = after = below = above = 0.0
    change_by_task = []
    for stratum in strata:
        weight = stratum.tasks / tasks
        interval = _change_in(stratum, is_share, alpha)
        before += weight * stratum.before.ratio
        after += weight * stratum.after.ratio
        below = math.hypot(below, weight * interval.below)
        above = math.hypot(above, weight * interval.above)
        change_by_task.append(weight * stratum.change_by_task())
    change = after - before
    p = adjusted_p(sign_flip_p(np.concatenate(change_by_task)), alpha)
    return PooledChange(before, after, Interval(change, change - below, change + above), tasks, p)


def spanning(seen: PooledChange, lowest: PooledChange, highest: PooledChange) -> PooledChange:
    """The change that was seen, with an interval and a p-value that hold in both extreme cases."""
    cases = (seen, lowest, highest)
    low = min(case.interval.low for case in cases)
    high = max(case.interval.high for case in cases)
    could_be_zero = lowest.interval.value <= 0 <= highest.interval.value
    p = 1.0 if could_be_zero else max(case.p for case in cases)
    return seen._replace(interval=Interval(seen.interval.value, low, high), p=p)


def _change_in(stratum: Stratum, is_share: bool, alpha: float) -> Interval:
    before, after = stratum
    if is_share:
        was, now = rate_interval(before, alpha), rate_interval(after, alpha)
        return difference_interval(was, now, rate_correlation(before, after))
    if stratum.tasks > 1:
        return paired_mean_interval(before, after, _LEAST_SPREAD, alpha)
    # One task shows no spread, so its own change stands in for it.
    change = after.ratio - before.ratio
    reach = student(1, alpha) * max(abs(change), _LEAST_SPREAD)
    return Interval(change, change - reach, change + reach)

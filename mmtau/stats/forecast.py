"""Estimates how many more tasks would put a rate clearly on one side of its threshold.

The true rate isn't known, so it isn't enough to suppose that the results so far will repeat. This
module simulates many *futures*. Each draws a mix of tasks that could have given the results so far
(Rubin's Bayesian bootstrap, 1981), and then draws further tasks from that mix.

A task has two rates: the share of its trials that passed in the condition under test, and the share
that passed in a baseline. Arrays have a row for each future, and a column for each *kind* of task,
which is a distinct pair of those rates.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from mmtau.stats.intervals import Floats, normal_quantile, wilson_ends
from mmtau.stats.sequential import Looks, alpha_at, looks_between

MOST_TASKS = 1000
"""The most further tasks that are considered."""

_FUTURES = 1000
# Four in five, with a margin: agents that are worth testing lie nearer the threshold than the prior
# expects.
_SHARE_TO_SETTLE = 0.85
# Half a task of each extreme kind is added to the mix, since a small run may not have met them.
# For either rate alone, this is the uniform prior.
_PRIOR = {(0.0, 0.0): 0.5, (0.0, 1.0): 0.5, (1.0, 0.0): 0.5, (1.0, 1.0): 0.5}


class _Rate(NamedTuple):
    """A rate in each future, with the ends of its interval."""

    value: Floats
    low: Floats
    high: Floats
    deviations: Floats
    """How far each kind of task lies from the value."""
    size: Floats
    """The effective sample size."""


def tasks_to_settle(
    rates: Sequence[tuple[float, float]],
    *,
    trials: int,
    least_rate: float,
    least_ratio: float,
    can_pass: bool = True,
    looks: Looks = (),
) -> int | None:
    """How many more tasks settle the test four times in five, or None if `MOST_TASKS` wouldn't.

    `rates` has each task's rate and its baseline rate. The test is passed when the intervals show
    that the mean rate is at least `least_rate`, and at least `least_ratio` times the baseline's. It
    is failed when either is shown to be lower. Without `can_pass`, only failing settles it.
    `looks` are those of a sequential sample, which goes on looking as it grows.
    """
    return _simulate(tuple(sorted(rates)), trials, least_rate, least_ratio, can_pass, tuple(looks))


# It is cached, since the conditions of a small run often have the same results.
@lru_cache(maxsize=256)
def _simulate(
    rates: tuple[tuple[float, float], ...],
    trials: int,
    least_rate: float,
    least_ratio: float,
    can_pass: bool,
    looks: Looks,
) -> int | None:
    seen = Counter(rates)
    kinds = sorted({*seen, *_PRIOR})
    so_far = np.array([seen[kind] for kind in kinds], dtype=float)
    rng = np.random.default_rng(0)
    mixes = rng.dirichlet(so_far + [_PRIOR.get(kind, 0) for kind in kinds], _FUTURES)
    tested_rates, baseline_rates = np.array(kinds).T

    for more in _round_numbers():
        counts = so_far + rng.multinomial(more, mixes)
        alpha = alpha_at(looks + looks_between(looks[-1], looks[-1] + more) if looks else ())
        tested = _rate(counts, tested_rates, trials, alpha)
        baseline = _rate(counts, baseline_rates, trials, alpha)
        ratio_met, ratio_missed = _compare_ratio(counts, tested, baseline, least_ratio)
        settled = (tested.high < least_rate) | ratio_missed
        if can_pass:
            settled |= (tested.low >= least_rate) & ratio_met
        if settled.mean() >= _SHARE_TO_SETTLE:
            return more
    return None


def _round_numbers() -> Iterator[int]:
    """1, 2 … 10, 12, 15, 20 and so on, up to `MOST_TASKS`."""
    yield from range(1, 10)
    for scale in (1, 10):
        yield from (scale * number for number in (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80))
    yield MOST_TASKS


def _rate(counts: Floats, rates: Floats, trials: int, alpha: float) -> _Rate:
    """What `intervals.rate_interval` gives, for all futures at once."""
    tasks = float(counts[0].sum())
    value = np.clip(counts @ rates / tasks, 0, 1)
    deviations = rates - value[:, None]
    variance = (counts * deviations**2).sum(axis=1) / (tasks * (tasks - 1))
    size = np.minimum(value * (1 - value) / np.maximum(variance, 1e-12), tasks * trials)
    informative = np.minimum(counts @ (rates > 0), counts @ (rates < 1))
    student = stdtrit(np.maximum(informative - 1, 1), 1 - alpha / 2)
    size = np.maximum(size * (normal_quantile(alpha) / student) ** 2, tasks)
    size[informative < 2] = tasks
    return _Rate(value, *wilson_ends(value, size, alpha), deviations, size)


def _compare_ratio(
    counts: Floats, top: _Rate, bottom: _Rate, least: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """In which futures `intervals.rate_ratio` lies wholly above `least`, and in which below.

    That is where the interval of top − least × bottom lies wholly above or below 0.
    """
    correlated = _correlation(counts, top, bottom)

    def reach(top_end: Floats, bottom_end: Floats) -> Floats:
        first, second = abs(top_end - top.value), least * abs(bottom_end - bottom.value)
        return np.sqrt(np.maximum(first**2 + second**2 - 2 * correlated * first * second, 0))

    margin = top.value - least * bottom.value
    is_defined = bottom.value > 0
    above = is_defined & (margin >= reach(top.low, bottom.high))
    below = is_defined & (-margin > reach(top.high, bottom.low))
    return above, below


def _correlation(counts: Floats, first: _Rate, second: _Rate) -> Floats:
    """What `intervals.rate_correlation` gives, for all futures at once."""

    def products(one: _Rate, other: _Rate) -> Floats:
        return np.asarray((counts * one.deviations * other.deviations).sum(axis=1))

    scale = np.sqrt(products(first, first) * products(second, second))
    measured = np.where(scale > 1e-9, products(first, second) / np.maximum(scale, 1e-9), 0)
    spread = math.prod(rate.size * rate.value * (1 - rate.value) for rate in (first, second))
    discount = 0.5 / np.sqrt(np.maximum(spread, 1e-12))
    return np.where(measured > 0, np.maximum(measured - discount, 0), measured)

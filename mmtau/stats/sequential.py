"""Keeps intervals valid for a sample that grows until its intervals give an answer.

A *look* is a sample size at which the results were inspected. Each look is a further chance for an
interval to miss the truth, so ordinary 95% intervals won't do. Lan and DeMets's (1983) method
spreads the 5% over the looks by a *spending function*, and gives each look a smaller `alpha`.
Intervals at those levels all hold the truth together 95% of the time, whenever the sample stops
growing (Jennison and Turnbull's repeated confidence intervals, 1989).
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np
from scipy.special import ndtr

from mmtau.stats.intervals import ALPHA, Floats

Looks = tuple[int, ...]
"""The sample sizes at the looks so far, in rising order. Empty for a sample of fixed size."""

FIRST_LOOK = 10

# Half of ALPHA is spent by this size. Changing it would change the intervals of stored runs.
_HALF_SPENT_AT = 40
_GRID_CELLS = 400


def looks_between(size: int, limit: int) -> Looks:
    """The looks that a sample takes as it grows from `size`. The last one is at `limit`."""
    before_limit = takewhile(lambda look: look < limit, _schedule())
    return tuple(look for look in (*before_limit, limit) if look > size)


def _schedule() -> Iterator[int]:
    """10, 20, 30, 40, 60, 80, 120, 160, 240 and so on."""
    yield FIRST_LOOK
    size = 2 * FIRST_LOOK
    while True:
        yield from (size, size * 3 // 2)
        size *= 2


def looks_ending_at(looks: Sequence[int], size: int) -> Looks:
    """The looks at a sample that now has this size. Reading it now counts as a look."""
    if not looks or not size:
        return ()
    return (*(look for look in looks if look < size), size)


@lru_cache(maxsize=1024)
def alpha_at(looks: Looks) -> float:
    """The `alpha` of the intervals at the last of these looks."""
    return 2 * float(ndtr(-_boundary(looks))) if looks else ALPHA


def adjusted_p(p: float, alpha: float) -> float:
    """Scales a p-value so that it is below `ALPHA` only if it was below a look's `alpha`."""
    return p if alpha == ALPHA else min(p * ALPHA / alpha, 1)


def _spent(size: int) -> float:
    """The spending function. It never reaches ALPHA, so a sample can always be extended."""
    return ALPHA * size / (size + _HALF_SPENT_AT)


def _boundary(looks: Looks) -> float:
    """The z for which the chance of first missing at the last look is that look's share of ALPHA.

    The sum of a sample's standardised errors is taken to be a normal random walk. An interval
    misses when the sum is beyond z √size.
    """
    # Imported here because it is slow to load, and most runs have no looks.
    from scipy.optimize import brentq

    previous, size = (0, *looks)[-2:]
    sums, chances = _not_yet_missed(looks[:-1])
    step = math.sqrt(size - previous)

    def overspent(z: float) -> float:
        edge = z * math.sqrt(size)
        misses = chances @ (ndtr((sums - edge) / step) + ndtr((-sums - edge) / step))
        return float(misses) - (_spent(size) - _spent(previous))

    return float(brentq(overspent, 1, 10))


@lru_cache(maxsize=256)
def _not_yet_missed(looks: Looks) -> tuple[Floats, Floats]:
    """A grid of sums at the last look, and the chance of reaching each without a miss."""
    if not looks:
        return np.zeros(1), np.ones(1)
    previous, size = (0, *looks)[-2:]
    sums, chances = _not_yet_missed(looks[:-1])
    edges = _boundary(looks) * math.sqrt(size) * np.linspace(-1, 1, _GRID_CELLS + 1)
    below_each_edge = ndtr((edges[:, None] - sums) / math.sqrt(size - previous)) @ chances
    return (edges[:-1] + edges[1:]) / 2, np.diff(below_each_edge)

"""Estimates how much of one channel's sound leaks into the other, at once or as a late echo.

It compares the channels' levels, not their waves, which a codec or a loudspeaker would change.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d
from scipy.signal import lfilter

from mmtau.audio.recordings.tracks import Track, Values, steps
from mmtau.audio.sound import amplitude

_LONGEST_DELAY = steps(1_000)
_LOUD = amplitude(15) ** 2
"""Only steps this far above the source's noise show its echo."""
_STRETCH = steps(20_000)
_FEWEST_STEPS = steps(500)
# Unrelated speech correlates by about 1/√steps. An echo must stand clear of that, though a room
# blurs it. A chance match does little harm, as the gain is near 0 if the target is mostly quiet.
_LEAST_CORRELATION = 0.15
_STANDARD_ERRORS = 3.5
_MARGIN = amplitude(6) ** 2
"""An echo can be this much louder than its average, since a line favours some frequencies."""
_DECAY = amplitude(-2) ** 2  # In each step, as in a room that rings for half a second.


def echo_power(source: Track, source_noise: Values, target: Track, target_noise: Values) -> Values:
    """The most power that the source's sound can explain in each step of the target."""
    # An echo is weaker than its source. This leaves out the steps in which it goes the other way.
    leads = source.power > maximum_filter1d(target.power, 3)
    is_loud = (source.power > _LOUD * source_noise) & (source.voice > 0.5) & leads
    all_loud = np.flatnonzero(is_loud[:-_LONGEST_DELAY])
    changes, target_changes = _changes(source.power), _changes(target.power)
    excess = target.power - target_noise
    peaks = maximum_filter1d(source.power, 3)
    ringing = np.maximum(peaks, lfilter([1 - _DECAY], [1, -_DECAY], peaks))

    echo = np.zeros_like(target.power)
    for start, end in _stretches(len(echo)):
        loud = all_loud[(start <= all_loud) & (all_loud < end)]
        delay = _delay(changes, target_changes, loud)
        if delay is not None:
            gain = np.clip(np.median(excess[loud + delay] / source.power[loud]), 0, 1)
            later = echo[start + delay : end + delay]
            np.maximum(later, _MARGIN * gain * ringing[start : start + len(later)], out=later)
    return echo


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    """The whole call, and then its parts, since an echo begins when a loudspeaker is turned on."""
    yield 0, length
    for start in range(0, length, _STRETCH // 2):
        yield start, start + _STRETCH


def _delay(changes: Values, target_changes: Values, loud: NDArray[np.intp]) -> int | None:
    """The steps after which the target's level follows the source's, or None if it doesn't."""
    if len(loud) < _FEWEST_STEPS:
        return None
    correlations = []
    for delay in range(_LONGEST_DELAY):
        later = target_changes[loud + delay]
        correlations.append(np.corrcoef(changes[loud], later)[0, 1] if np.ptp(later) > 0 else 0)
    least = max(_LEAST_CORRELATION, _STANDARD_ERRORS / np.sqrt(len(loud)))
    return int(np.argmax(correlations)) if max(correlations) > least else None


def _changes(power: Values) -> Values:
    """How the level changes from step to step. Unlike the level, it ignores whose turn it is."""
    level = np.log(power)
    return np.diff(level, prepend=level[0])

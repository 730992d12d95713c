"""Estimates how much of one channel's sound leaks into the other, at once or as a late echo.

It compares the channels' levels, not their waves, which a codec or a loudspeaker would change.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.signal import lfilter

from mmtau.audio.recordings.tracks import Track, Values, steps
from mmtau.audio.sound import amplitude

_LONGEST_DELAY = steps(1_000)
_LOUD = amplitude(15) ** 2
"""Only steps this far above the source's noise show its echo."""
_FEWEST_STEPS = steps(500)
# Unrelated speech correlates by about 1/√steps. An echo must stand well clear of that.
_LEAST_CORRELATION = 0.15
_STANDARD_ERRORS = 5
_MARGIN = amplitude(6) ** 2
"""An echo can be this much louder than its average, since a line favours some frequencies."""
_DECAY = amplitude(-2) ** 2  # In each step, as in a room that rings for half a second.


def echo_power(source: Track, source_noise: Values, target: Track, target_noise: Values) -> Values:
    """The most power that the source's sound can explain in each step of the target."""
    # An echo is weaker than its source. This leaves out the steps in which it goes the other way.
    leads = source.power > maximum_filter1d(target.power, 3)
    is_loud = (source.power > _LOUD * source_noise) & (source.voice > 0.5) & leads
    loud = np.flatnonzero(is_loud[:-_LONGEST_DELAY])
    delay = _delay(source.power, target.power, loud)
    if delay is None:
        return np.zeros_like(target.power)
    excess = target.power[loud + delay] - target_noise[loud + delay]
    gain = np.clip(np.median(excess / source.power[loud]), 0, 1)
    delayed = np.pad(maximum_filter1d(source.power, 3), (delay, 0))[: len(source.power)]
    ringing = np.maximum(delayed, lfilter([1 - _DECAY], [1, -_DECAY], delayed))
    return np.asarray(_MARGIN * gain * ringing, np.float32)


def _delay(source: Values, target: Values, loud: np.ndarray) -> int | None:
    """The steps after which the target's level follows the source's, or None if it doesn't."""
    if len(loud) < _FEWEST_STEPS:
        return None
    changes, target_changes = _changes(source)[loud], _changes(target)
    correlations = []
    for delay in range(_LONGEST_DELAY):
        later = target_changes[loud + delay]
        correlations.append(np.corrcoef(changes, later)[0, 1] if np.ptp(later) > 0 else 0)
    least = max(_LEAST_CORRELATION, _STANDARD_ERRORS / np.sqrt(len(loud)))
    return int(np.argmax(correlations)) if max(correlations) > least else None


def _changes(power: Values) -> Values:
    """How the level changes from step to step. Unlike the level, it ignores whose turn it is."""
    level = np.log(power)
    return np.diff(level, prepend=level[0])

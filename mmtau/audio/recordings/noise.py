"""Follows a channel's background noise through a call, and says what stands out from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from mmtau.audio.recordings.tracks import Values, steps
from mmtau.audio.sound import amplitude

_SYLLABLE = steps(110)
# A first guess at the noise is a low percentile of the level in the seconds around a step.
_GUESS_WINDOW = steps(12_000)
_GUESS_PERCENTILE = 20
# Half a second may be speech if a fifth of it is this far above the guess.
_LOUD_DB = 9
_LOUD_SHARE = 0.2
_LOUD_WINDOW = steps(500)
# The noise is then the mean level of all else nearby.
_MEAN_WINDOW = steps(6_400)
_GUESS_WEIGHT = 0.001
_BABBLE_DB = 2
_LISTENING_WINDOW = steps(60_000)
_MOST_RISE_DB = 2.5


@dataclass(frozen=True)
class Noise:
    """The background of one channel."""

    power: Values
    spread_db: float
    """The standard deviation of its level: about 0.5 for a hiss, and 3 for babble."""

    @classmethod
    def of(cls, power: Values, is_listening: NDArray[np.bool_]) -> Self:
        """`is_listening` marks the steps in which the other party speaks."""
        level = decibels(by_syllable(power))
        guess = _first_guess(level)
        is_loud = (level > guess + _LOUD_DB).astype(np.float32)
        may_be_speech = uniform_filter1d(is_loud, _LOUD_WINDOW) > _LOUD_SHARE
        is_noise = ~maximum_filter1d(may_be_speech, _LOUD_WINDOW)
        mean = _mean_nearby(level, is_noise, _MEAN_WINDOW, guess)
        spread = float(np.std((level - mean)[is_noise])) if is_noise.any() else 0.0
        if spread > _BABBLE_DB:
            # A long, quiet turn would pass for more babble. A party that listens is mostly silent.
            while_listening = _mean_nearby(level, is_noise & is_listening, _LISTENING_WINDOW, mean)
            mean = np.minimum(mean, while_listening + _MOST_RISE_DB)
        return cls(np.asarray(10 ** (mean / 10)), spread)

    @property
    def is_babble(self) -> bool:
        """Whether its level varies as that of a crowd does."""
        return self.spread_db > _BABBLE_DB

    @property
    def clear_power(self) -> Values:
        """The power of a syllable that the noise itself hardly ever reaches."""
        return self.power * amplitude(max(6, 2.3 * self.spread_db)) ** 2

    @property
    def audible_power(self) -> Values:
        """The power above which a step beside such a syllable is more likely speech than noise."""
        return self.power * amplitude(max(3, 1.2 * self.spread_db)) ** 2


def by_syllable(power: Values) -> Values:
    """The power, averaged over about one syllable."""
    return np.asarray(uniform_filter1d(power, _SYLLABLE))


def decibels(power: Values | np.floating) -> Values:
    return np.asarray(10 * np.log10(power))


def _mean_nearby(level: Values, counts: NDArray[np.bool_], window: int, guess: Values) -> Values:
    """The mean level of the steps that count around each step, or the guess where none does."""
    total = uniform_filter1d(level * counts, window) + _GUESS_WEIGHT * guess
    weight = uniform_filter1d(counts.astype(np.float32), window) + _GUESS_WEIGHT
    return np.asarray(total / weight)


def _first_guess(level: Values) -> Values:
    half = _GUESS_WINDOW // 2
    centres = np.arange(0, len(level), steps(1_000))
    windows = (level[max(0, centre - half) : centre + half] for centre in centres)
    lows = [np.percentile(window, _GUESS_PERCENTILE) for window in windows]
    return np.interp(np.arange(len(level)), centres, lows).astype(np.float32)

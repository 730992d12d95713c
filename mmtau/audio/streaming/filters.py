"""The parts from which streaming effects are built. Each remembers what the next frame needs."""

from collections.abc import Callable

import numpy as np

from mmtau.audio.sound import FRAME, RATE, Samples
from mmtau.audio.streaming.frames import to_frames

_DESIGN_SIZE = 8192  # The number of frequencies at which a filter's gain is looked up.
_FILTER_LENGTH = FRAME
_LOWEST_GAIN = 1e-5
_RAMP = np.linspace(0, 1, FRAME)


class Filter:
    """Filters a stream with as little delay as possible. `gain` maps hertz to factors."""

    def __init__(self, gain: Callable[[Samples], Samples]) -> None:
        self.response = _minimum_phase_response(gain).astype(np.float32)
        # Correlating with this is convolving, without a copy for each frame.
        self._reversed = self.response[::-1].copy()
        self._recent: Samples = np.zeros(len(self.response) - 1 + FRAME, np.float32)

    def __call__(self, frame: Samples) -> Samples:
        self._recent = np.concatenate([self._recent[FRAME:], frame], dtype=np.float32)
        return np.correlate(self._recent, self._reversed, "valid")


class Convolver:
    """Convolves a stream with a long impulse response, such as a room's, and adds no delay.

    The method is uniformly partitioned overlap-save: the response is cut into frames, and each
    part is applied to the spectrum of the input from that many frames ago.
    """

    def __init__(self, response: Samples) -> None:
        self._parts = np.fft.rfft(to_frames(response), 2 * FRAME)
        self._spectra = np.zeros_like(self._parts)
        self._last_two_frames = np.zeros(2 * FRAME, np.float32)

    def __call__(self, frame: Samples) -> Samples:
        self._last_two_frames[:FRAME] = self._last_two_frames[FRAME:]
        self._last_two_frames[FRAME:] = frame
        self._spectra[1:] = self._spectra[:-1]
        self._spectra[0] = np.fft.rfft(self._last_two_frames)
        return np.fft.irfft((self._spectra * self._parts).sum(axis=0))[FRAME:]


class Fader:
    """A factor that moves to a new `target` over one frame, since a jump would click."""

    def __init__(self) -> None:
        self.target = 0.0
        self._current: float | None = None

    def __call__(self, frame: Samples) -> Samples:
        start, self._current = self._current, self.target
        if start is None or start == self.target:
            return frame * self.target
        return frame * (start + (self.target - start) * _RAMP)


def _minimum_phase_response(gain: Callable[[Samples], Samples]) -> Samples:
    """The earliest impulse response with this gain, found by folding the cepstrum over."""
    gains = gain(np.fft.rfftfreq(_DESIGN_SIZE, 1 / RATE))
    cepstrum = np.fft.irfft(np.log(np.maximum(gains, _LOWEST_GAIN)))
    middle = _DESIGN_SIZE // 2
    cepstrum[1:middle] *= 2
    cepstrum[middle + 1 :] = 0
    return np.fft.irfft(np.exp(np.fft.rfft(cepstrum)))[:_FILTER_LENGTH]

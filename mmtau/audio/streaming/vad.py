"""Silero's voice activity detector (VAD) on a stream of frames."""

from collections import deque
from statistics import median

import numpy as np

from mmtau.audio.sound import Samples, amplitude

_WINDOW = 512  # The new samples that the model takes at once, which is 32 ms.
_CONTEXT = 64  # It also takes this many of the samples before them.
# Silero's own defaults: speech starts at the higher score, and lasts until the lower one.
_START_SCORE, _END_SCORE = 0.5, 0.35
# After a long stretch of babble, the model learns to ignore a quiet caller too. So it starts afresh
# after this many windows without speech, which is about 5 s.
_WINDOWS_TO_FORGET = 150

# Silero hears a voice in babble too. So, as in voice agents that set a least volume, speech must
# also stand out from the background. These three values are assumptions.
_STANDS_OUT = amplitude(7) ** 2
_BACKGROUND_WINDOWS = 60
_MAX_QUIET_WINDOWS = 10
_VOICE_BINS = slice(8, 64)  # From 250 to 2,000 Hz, which leaves out the rumble of traffic.


class VoiceDetector:
    """Says, for one frame after another, whether someone is speaking."""

    def __init__(self) -> None:
        from faster_whisper.vad import get_vad_model

        self._session = get_vad_model().session
        self._forget()
        self._waiting: Samples = np.zeros(_CONTEXT, np.float32)
        # It starts as silence, or a call that opens with speech would take that for background.
        self._background_powers = deque([0.0] * 5, maxlen=_BACKGROUND_WINDOWS)
        self._quiet_windows = 0
        self._is_speech = False

    def __call__(self, frame: Samples) -> bool:
        self._waiting = np.concatenate([self._waiting, frame], dtype=np.float32)
        if len(self._waiting) >= _CONTEXT + _WINDOW:
            self._listen(self._waiting[: _CONTEXT + _WINDOW])
            self._waiting = self._waiting[_WINDOW:]
        return self._is_speech

    def _listen(self, window: Samples) -> None:
        power = float(np.square(np.abs(np.fft.rfft(window[_CONTEXT:])[_VOICE_BINS])).sum())
        stands_out = power > _STANDS_OUT * median(self._background_powers)
        self._quiet_windows = 0 if stands_out else self._quiet_windows + 1
        if self._is_speech:
            has_faded = self._quiet_windows > _MAX_QUIET_WINDOWS
            self._is_speech = self._score(window) >= _END_SCORE and not has_faded
        elif power > 0:  # Digital silence, which is most of a clean call, needs no model.
            self._is_speech = self._score(window) >= _START_SCORE and stands_out
        if self._is_speech:
            self._windows_without_speech = 0
            return
        self._background_powers.append(power)
        self._windows_without_speech += 1
        if self._windows_without_speech == _WINDOWS_TO_FORGET:
            self._forget()

    def _forget(self) -> None:
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in ("h", "c")}
        self._windows_without_speech = 0

    def _score(self, window: Samples) -> float:
        """The model's probability that the window is speech."""
        inputs = {"input": window[None], **self._state}
        scores, self._state["h"], self._state["c"] = self._session.run(None, inputs)
        return float(scores.item())

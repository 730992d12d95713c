"""Reduces a recording to *tracks*: a few numbers for every 16 ms step of each channel."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import butter, sosfilt

from mmtau.audio.recordings.stereo import Progress, read_blocks
from mmtau.audio.sound import FRAME, RATE, SPEECH_LEVEL, Samples, active_level, amplitude, fit
from mmtau.audio.streaming.dtmf import KeyDetector
from mmtau.audio.streaming.frames import FRAME_MS, to_frames
from mmtau.errors import InputError

STEP = 256
"""The samples in a step."""
STEP_MS = 1000 * STEP // RATE
SILENT_POWER = amplitude(-80) ** 2
"""The least power that a step is taken to have, so that ratios stay finite."""

Values = NDArray[np.float32]
"""One number for each step."""

# A telephone's band. It leaves out hum, and gives a voice and its echo the same frequencies.
_PHONE_BAND = butter(2, (300, 3400), "bandpass", fs=RATE, output="sos")
_STEPS_IN_A_WINDOW = 2  # Silero's voice activity detector (VAD) takes 32 ms at once.
_MOST_GAIN = amplitude(30)
# Two channels that correlate this well carry the same sound. Even bleed at -3 dB gives only 0.94.
_SAME_SOUND = 0.97


class MonoError(InputError):
    """A recording has both parties on one channel."""


@dataclass(frozen=True)
class KeyPress:
    """One key of a phone's keypad."""

    key: str
    start_ms: int
    end_ms: int


@dataclass(frozen=True)
class Track:
    """One channel of a recording."""

    power: Values
    voice: Values
    """The detector's probability of a voice. It hears one in babble and in an echo too."""
    keys: list[KeyPress]


def read_tracks(path: Path, on_progress: Progress = lambda _: None) -> tuple[Track, Track]:
    """The left and right tracks. Raises InputError unless the file has two different channels."""
    meters = _Meter(), _Meter()
    products = np.zeros((2, 2))
    for block in read_blocks(path, on_progress):
        if block.shape[1] == 1:
            raise MonoError(f"{path}: it is mono")
        if block.shape[1] > 2:
            raise InputError(f"{path}: it has {block.shape[1]} channels, and a call should have 2")
        in_band = [meter.add(samples) for meter, samples in zip(meters, block.T, strict=True)]
        products += np.einsum("ik,jk->ij", in_band, in_band)
    left, right = (meter.track() for meter in meters)
    (left_energy, shared), (_, right_energy) = products
    have_sound = left.voice.any() and right.voice.any()
    if have_sound and abs(shared) > _SAME_SOUND * np.sqrt(left_energy * right_energy):
        raise MonoError(f"{path}: its two channels have the same sound")
    return left, right


def steps(milliseconds: int) -> int:
    """The number of steps in a time."""
    return round(milliseconds / STEP_MS)


@dataclass
class _Meter:
    """Builds one channel's track, block by block."""

    powers: list[Values] = field(default_factory=list)
    voices: list[Values] = field(default_factory=list)
    keys: list[KeyPress] = field(default_factory=list)
    filter_state: Samples = field(default_factory=lambda: np.zeros((len(_PHONE_BAND), 2)))
    key_detector: KeyDetector = field(default_factory=KeyDetector)
    frames: int = 0

    def add(self, samples: Samples) -> Samples:
        """Measures a block, and returns what it has in a telephone's band."""
        samples = fit(samples, len(samples) + -len(samples) % (STEP * _STEPS_IN_A_WINDOW))
        in_band: Samples
        # The tiny offset keeps the filter from ringing down into denormal numbers, which are slow.
        in_band, self.filter_state = sosfilt(_PHONE_BAND, samples + 1e-9, zi=self.filter_state)
        power = np.square(in_band).reshape(-1, STEP).mean(axis=1) + SILENT_POWER
        self.powers.append(power.astype(np.float32))
        if power.max() > 2 * SILENT_POWER:
            self.voices.append(_voice_scores(samples))
            self._find_keys(samples)
        else:
            self.voices.append(np.zeros(len(power), np.float32))
            self.key_detector = KeyDetector()
        self.frames += len(samples) // FRAME
        return in_band

    def track(self) -> Track:
        return Track(np.concatenate(self.powers), np.concatenate(self.voices), self.keys)

    def _find_keys(self, samples: Samples) -> None:
        for index, frame in enumerate(to_frames(samples), self.frames):
            now = (index + 1) * FRAME_MS
            if key := self.key_detector(frame):
                self.keys.append(KeyPress(key, max(0, now - 2 * FRAME_MS), now))
            elif self.key_detector.is_sounding:
                self.keys[-1] = KeyPress(self.keys[-1].key, self.keys[-1].start_ms, now)


def _voice_scores(samples: Samples) -> Values:
    """The detector starts afresh with each block, since long babble makes it miss a quiet voice."""
    from faster_whisper.vad import get_vad_model

    gain = min(SPEECH_LEVEL / active_level(samples), _MOST_GAIN) if samples.any() else 1.0
    scores = get_vad_model()((samples * gain).astype(np.float32))
    return np.repeat(scores.ravel(), _STEPS_IN_A_WINDOW)

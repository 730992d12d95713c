"""Basic operations on audio. It is always mono at 16 kHz: floats in memory, FLAC as bytes."""

import io
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from mmtau.audio.file_formats import read_samples
from mmtau.errors import InputError

Samples = NDArray[np.floating[Any]]
"""Audio samples, each between -1 and 1."""

RATE = 16_000
"""The sample rate, in hertz."""
FRAME = RATE // 50
"""The number of samples in 20 ms, which is the length of a voice packet."""
SPEECH_LEVEL = 10 ** (-26 / 20)
"""The standard level of speech in telephony tests: 26 dB below full scale, ignoring pauses."""

_FULL_SCALE = 1 << 15  # The largest magnitude of a 16-bit sample.
_PAUSE_MARGIN_DB = 15.9  # A frame this far below the speech level is a pause (standard ITU-T P.56).


def amplitude(decibels: float) -> float:
    """Converts decibels to a factor to multiply samples by."""
    return float(10 ** (decibels / 20))


def rms(samples: Samples) -> float:
    """The root mean square (RMS) level of the samples, or 0 if there are none."""
    if not len(samples):
        return 0.0
    return float(np.sqrt(np.mean(np.square(samples), dtype=np.float64)))


def active_level(samples: Samples) -> float:
    """The RMS level of speech, leaving out its pauses."""
    whole_frames = fit(samples, math.ceil(len(samples) / FRAME) * FRAME)
    powers = np.square(whole_frames).reshape(-1, FRAME).mean(axis=1)
    if not powers.any():
        return 0.0
    margin = amplitude(_PAUSE_MARGIN_DB) ** 2
    # Dropping quiet frames raises the mean, so repeat until no more are dropped.
    while True:
        is_active = powers >= powers.mean() / margin
        if is_active.all():
            return float(np.sqrt(powers.mean()))
        powers = powers[is_active]


def frame_powers(samples: Samples, frames: int) -> Samples:
    """The mean power in a sliding window of `frames` frames, moved one frame at a time."""
    whole = samples[: len(samples) // FRAME * FRAME]
    powers = np.square(whole).reshape(-1, FRAME).mean(axis=1)
    return np.convolve(powers, np.ones(frames) / frames, "valid")


def scaled(samples: Samples, level: float, measure: Callable[[Samples], float] = rms) -> Samples:
    """Scales the samples so that `measure` gives `level`. Silence stays silence."""
    return samples * (level / (measure(samples) or 1.0))


def fit(samples: Samples, length: int) -> Samples:
    """Cuts the samples to `length`, or pads them with silence."""
    return np.pad(samples[:length], (0, max(0, length - len(samples))))


def resample(samples: Samples, source: float, target: float = RATE) -> Samples:
    """Converts the samples from the sample rate `source` to `target`."""
    resampled: Samples = soxr.resample(np.asarray(samples, np.float32), source, target)
    return resampled


def shape_spectrum(samples: Samples, gain: Callable[[Samples], Samples]) -> Samples:
    """Filters the samples without delaying them. `gain` maps frequencies in hertz to factors."""
    # Pad by at least 0.1 s, to a power of two, so that the end doesn't ring into the start.
    size = 1 << (len(samples) + RATE // 10).bit_length()
    spectrum = np.fft.rfft(samples, size) * gain(np.fft.rfftfreq(size, 1 / RATE))
    return np.fft.irfft(spectrum, size)[: len(samples)]


def to_pcm(samples: Samples) -> NDArray[np.int16]:
    """Converts the samples to 16-bit integers, clipping any that are out of range."""
    rounded = np.rint(samples * _FULL_SCALE)
    # On a single frame, `np.clip` takes several times as long.
    return np.minimum(np.maximum(rounded, -_FULL_SCALE), _FULL_SCALE - 1).astype(np.int16)


def encode(samples: Samples, container: str = "FLAC") -> bytes:
    """Returns the bytes of a 16-bit audio file. FLAC with no samples is empty bytes."""
    file = io.BytesIO()
    soundfile.write(file, to_pcm(samples), RATE, format=container)
    return file.getvalue()


def decode(audio: bytes, max_seconds: float | None = None) -> Samples:
    """Reads an audio file's bytes as mono samples at 16 kHz. Raises ValueError if it can't."""
    if not audio:
        return np.zeros(0, np.float32)
    samples, rate = read_samples(audio, max_seconds)
    return samples if rate == RATE else resample(samples, rate)


def read_audio(path: Path) -> Samples:
    """Reads a user's audio file. Raises InputError if it is missing, damaged or empty."""
    try:
        samples = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    if not len(samples):
        raise InputError(f"{path}: the audio file is empty")
    return samples

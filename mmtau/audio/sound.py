"""Sound as mmtau handles it: one channel at 16 kHz, as floats in memory and as FLAC elsewhere."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from mmtau.audio.asr.decoding import read_samples
from mmtau.errors import InputError

Samples = NDArray[np.floating[Any]]
"""Between -1 and 1."""

RATE = 16_000
FRAME = RATE // 50
"""Twenty milliseconds: the length of a voice packet."""

_FULL_SCALE = 1 << 15
_ACTIVITY_MARGIN = 15.9


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.mean(np.square(samples), dtype=np.float64))) if len(samples) else 0.0


def active_level(samples: Samples) -> float:
    """The RMS of speech without its pauses: of the frames within ITU-T P.56's margin of it."""
    powers = np.square(fit(samples, -(-len(samples) // FRAME) * FRAME)).reshape(-1, FRAME).mean(1)
    if not powers.any():
        return 0.0
    margin = amplitude(_ACTIVITY_MARGIN) ** 2
    while not (active := powers >= powers.mean() / margin).all():
        powers = powers[active]
    return float(np.sqrt(powers.mean()))


def frame_powers(samples: Samples, frames: int) -> Samples:
    """The mean power of each run of that many frames, starting at every frame."""
    whole = samples[: len(samples) // FRAME * FRAME]
    powers = np.square(whole).reshape(-1, FRAME).mean(axis=1)
    return np.convolve(powers, np.ones(frames) / frames, "valid")


def scaled(samples: Samples, level: float, measure: Callable[[Samples], float] = rms) -> Samples:
    """The samples at that level. Silence stays silence."""
    return samples * (level / (measure(samples) or 1.0))


def fit(samples: Samples, length: int) -> Samples:
    """Cut, or padded with silence."""
    return np.pad(samples[:length], (0, max(0, length - len(samples))))


def resample(samples: Samples, source: float, target: float = RATE) -> Samples:
    resampled: Samples = soxr.resample(np.asarray(samples, np.float32), source, target)
    return resampled


def shape_spectrum(samples: Samples, gain: Callable[[Samples], Samples]) -> Samples:
    """A filter without delay, given its gain as a function of hertz."""
    # The padding keeps the end from ringing into the start.
    size = 1 << (len(samples) + RATE // 10).bit_length()
    spectrum = np.fft.rfft(samples, size) * gain(np.fft.rfftfreq(size, 1 / RATE))
    return np.fft.irfft(spectrum, size)[: len(samples)]


def to_pcm(samples: Samples) -> NDArray[np.int16]:
    return np.clip(np.rint(samples * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)


def encode(samples: Samples, container: str = "FLAC") -> bytes:
    """Sixteen-bit audio. No samples give no bytes, since a FLAC stream can't be empty."""
    file = io.BytesIO()
    soundfile.write(file, to_pcm(samples), RATE, format=container)
    return file.getvalue()


def decode(audio: bytes, max_seconds: float | None = None) -> Samples:
    """An audio file's content as mono samples at 16 kHz. Raises ValueError if it can't be read."""
    if not audio:
        return np.zeros(0, np.float32)
    samples, rate = read_samples(audio, max_seconds)
    return samples if rate == RATE else resample(samples, rate)


def read_audio(path: Path) -> Samples:
    try:
        samples = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    if not len(samples):
        raise InputError(f"{path}: the audio file is empty")
    return samples

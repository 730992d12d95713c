"""Tells speech from silence, noise and babble, in all of which Whisper would find words.

Whisper's own no-speech probability can't: it is as high for a real person's digits as for babble.
"""

import re
import zlib

import numpy as np

from mmtau.audio.sound import (
    FRAME,
    RATE,
    Samples,
    active_level,
    amplitude,
    fit,
    frame_powers,
    scaled,
    shape_spectrum,
)

_VAD_FRAME = 512
_VAD_LEVEL = amplitude(-26)
_VAD_THRESHOLD = 0.35
"""Silero's own bound for silence. A word on a bad line may score only 0.5."""

_VOICE_BAND = (150, 700)
"""Hertz. A voice is strongest here."""
_SYLLABLE_FRAMES = 10
_STANDS_OUT = 10
"""Decibels. Babble's level varies by less, and a voice 5 dB above the noise by more."""
_SHORTEST_TO_MEASURE = 0.75
"""Seconds. A shorter clip may be one word with no pause around it."""

_GUESS = -0.85
"""A mean log probability. What Whisper invents for babble scores up to about -1."""
_REPETITIVE = 2.4
"""OpenAI's limit on how well a transcript may compress."""
_ECHO_WORDS = 4


def has_voice(samples: Samples) -> bool:
    """Whether Silero's voice activity detector (VAD) hears a voice. It hears one in babble too."""
    from faster_whisper.vad import get_vad_model

    if len(samples) < FRAME or not samples.any():
        return False
    whole_frames = fit(samples, (len(samples) // _VAD_FRAME + 1) * _VAD_FRAME)
    # The detector misses quiet recordings.
    audible = scaled(whole_frames, _VAD_LEVEL, active_level).astype(np.float32)
    return bool(get_vad_model()(audible).max() >= _VAD_THRESHOLD)


def is_invented(text: str, log_probability: float, samples: Samples) -> bool:
    """Whether a transcript is a guess or a loop, made of a clip in which no voice stands out."""
    is_doubtful = log_probability < _GUESS or repeats(text)
    return is_doubtful and not voice_stands_out(samples)


def voice_stands_out(samples: Samples) -> bool:
    """Whether the level rises and falls as one talker's does. A crowd's is steady."""
    if len(samples) < _SHORTEST_TO_MEASURE * RATE:
        return True
    low, high = _VOICE_BAND
    band = shape_spectrum(samples, lambda hertz: np.where((low < hertz) & (hertz < high), 1.0, 0.0))
    levels = 10 * np.log10(frame_powers(band, _SYLLABLE_FRAMES) + 1e-12)
    quiet, median, loud, peak = np.percentile(levels, [5, 50, 95, 100])
    # The second test finds one word in a long wait.
    return bool(loud - quiet >= _STANDS_OUT or peak - median >= _STANDS_OUT)


def repeats(text: str) -> bool:
    """Whether a transcript loops, or ends in words that it already had."""
    words = re.findall(r"\w+", text.casefold())
    size = min(_ECHO_WORDS, len(words) // 2)
    earlier = (words[start : start + size] for start in range(len(words) - 2 * size + 1))
    echoes = size > 0 and words[-size:] in earlier
    return echoes or len(text) > _REPETITIVE * len(zlib.compress(text.encode()))

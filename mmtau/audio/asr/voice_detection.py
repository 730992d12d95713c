"""Distinguishes speech from silence, noise and babble (the sound of a crowd talking).

Whisper invents words for such audio. Its own no-speech probability can't filter them out, because
it is as high for a real person's digits as for babble.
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

_VAD_FRAME = 512  # The number of samples that Silero's voice activity detector (VAD) takes at once.
_VAD_START = 24 * _VAD_FRAME
_VAD_LEVEL = amplitude(-26)
_VAD_THRESHOLD = 0.35
"""The score under which Silero itself assumes silence.

A higher threshold would lose words on a bad phone line, which may score only 0.5.
"""

_VOICE_BAND_HERTZ = (150, 700)
"""The frequencies at which a voice is strongest."""
_SYLLABLE_FRAMES = 10  # The level is averaged over this many 20 ms frames, about one syllable.
_STANDS_OUT_DB = 10
"""Babble's level varies by less than this, and that of a voice 5 dB above the noise by more."""
_MIN_MEASURABLE_SECONDS = 0.75
"""A shorter clip may be one word with no pause around it, so its level needn't vary."""

_GUESS_LOG_PROBABILITY = -0.85
"""Below this mean log probability, a transcript is a guess. Babble scores up to about -1."""
_MAX_COMPRESSION_RATIO = 2.4
"""A transcript that compresses better than this is a loop. The limit is OpenAI's."""
_REPEATED_ENDING_WORDS = 4


def has_voice(samples: Samples) -> bool:
    """Whether Silero's voice activity detector (VAD) hears a voice. It hears one in babble too."""
    from faster_whisper.vad import get_vad_model

    if len(samples) < FRAME or not samples.any():
        return False
    whole_frames = fit(samples, (len(samples) // _VAD_FRAME + 1) * _VAD_FRAME)
    # Scale to a standard level, because the detector misses quiet recordings.
    audible = scaled(whole_frames, _VAD_LEVEL, active_level).astype(np.float32)
    # Most clips have a voice at the start, which saves listening to the rest. The detector
    # overwrites the end of its input, so it gets a copy, and the last score is left out.
    start_scores = get_vad_model()(audible[:_VAD_START].copy())[:-1]
    if (start_scores >= _VAD_THRESHOLD).any():
        return True
    return bool(get_vad_model()(audible).max() >= _VAD_THRESHOLD)


def is_hallucination(text: str, log_probability: float, samples: Samples) -> bool:
    """Whether Whisper probably invented the transcript.

    True if the transcript has a low probability or repeats itself, and the audio's level is also
    too steady to be one person talking.
    """
    is_doubtful = log_probability < _GUESS_LOG_PROBABILITY or repeats_itself(text)
    return is_doubtful and not voice_stands_out(samples)


def voice_stands_out(samples: Samples) -> bool:
    """Whether the level rises and falls like one person's speech. A crowd's level is steady."""
    if len(samples) < _MIN_MEASURABLE_SECONDS * RATE:
        return True
    low, high = _VOICE_BAND_HERTZ
    band = shape_spectrum(samples, lambda hertz: np.where((low < hertz) & (hertz < high), 1.0, 0.0))
    levels = 10 * np.log10(frame_powers(band, _SYLLABLE_FRAMES) + 1e-12)
    quiet, median, loud, peak = np.percentile(levels, [5, 50, 95, 100])
    # The second test finds one word in a long wait.
    return bool(loud - quiet >= _STANDS_OUT_DB or peak - median >= _STANDS_OUT_DB)


def repeats_itself(text: str) -> bool:
    """Whether a transcript loops, or its last few words also appear earlier in it."""
    is_loop = len(text) > _MAX_COMPRESSION_RATIO * len(zlib.compress(text.encode()))
    return is_loop or _has_repeated_ending(text)


def _has_repeated_ending(text: str) -> bool:
    words = re.findall(r"\w+", text.casefold())
    size = min(_REPEATED_ENDING_WORDS, len(words) // 2)
    if size == 0:
        return False
    earlier, ending = words[:-size], words[-size:]
    return any(earlier[start : start + size] == ending for start in range(len(earlier)))

"""Finds each channel's *segments*: the stretches in which its own party speaks.

A voice detector alone would also find a café's babble, and the other party's echo. So speech must
stand out from both, and be nearly as loud as the rest of that party's speech.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from mmtau.audio.recordings.echo import echo_power
from mmtau.audio.recordings.tracks import STEP_MS, KeyPress, Track, Values, steps
from mmtau.audio.sound import amplitude
from mmtau.records import CallerSound
from mmtau.records.turns import LONGEST_PAUSE_MS

Flags = NDArray[np.bool_]

# The noise at a step is a low percentile of the level in the seconds around it.
_NOISE_WINDOW = steps(12_000)
_NOISE_PERCENTILE = 20
_SYLLABLE = steps(110)

# Speech needs a syllable that stands out this far, and then lasts while it is audible.
_CLEAR = amplitude(8) ** 2
_AUDIBLE = amplitude(5) ** 2
_VOICE_SCORE = 0.5
_VOICE_LAG = steps(200)  # The detector's score rises a little after the sound.
# These two are relative to the party's usual level of speech.
_WEAKEST_SYLLABLE = amplitude(-18) ** 2
_WEAKEST_SOUND = amplitude(-30) ** 2
_ABRUPT = amplitude(-14) ** 2
_SHORTEST_SPEECH = steps(100)
_LONGEST_CLOSURE = steps(100)  # The silence within a word, as before a "t".
_BETWEEN_KEYS_MS = 3_000
_PAUSE_RANGE_MS = (300, 3_000)


@dataclass(frozen=True)
class Segment:
    """A stretch of one party's speech, or of its key presses."""

    start_ms: int
    end_ms: int
    ends_abruptly: bool = False
    """Whether it stops at full volume, as speech that is cut off does."""
    keys: str = ""


@dataclass(frozen=True)
class Voice:
    """What was found in one channel."""

    segments: list[Segment]
    """They are in order, and joined over short pauses."""
    phrases: list[Segment]
    """The speech before it was joined."""
    only_echo: Flags
    """The steps that have nothing but the other party's sound."""
    speech_db: float
    noise_db: float


def find_voices(left: Track, right: Track) -> tuple[Voice, Voice]:
    """The speech of the left channel and of the right."""
    left_noise, right_noise = _noise(left), _noise(right)
    return (
        _voice(left, left_noise, echo_power(right, right_noise, left, left_noise), right),
        _voice(right, right_noise, echo_power(left, left_noise, right, right_noise), left),
    )


def caller_sound(caller: Voice, agent: Voice) -> CallerSound:
    """The caller's levels and pauses."""
    shortest, longest = _PAUSE_RANGE_MS
    pauses = []
    for before, after in pairwise(caller.phrases):
        length = after.start_ms - before.end_ms
        if shortest <= length <= longest and not _speaks_between(agent, before, after):
            pauses.append(length)
    return CallerSound(
        speech_db=round(caller.speech_db, 1),
        noise_db=round(caller.noise_db, 1),
        pauses_ms=tuple(pauses),
    )


def _speaks_between(voice: Voice, before: Segment, after: Segment) -> bool:
    return any(
        each.start_ms < after.start_ms and each.end_ms > before.end_ms for each in voice.segments
    )


def _noise(track: Track) -> Values:
    level, half = _by_syllable(track.power), _NOISE_WINDOW // 2
    centres = np.arange(0, len(level), steps(1_000))
    windows = (level[max(0, centre - half) : centre + half] for centre in centres)
    lows = [np.percentile(window, _NOISE_PERCENTILE) for window in windows]
    return np.interp(np.arange(len(level)), centres, lows).astype(np.float32)


def _by_syllable(power: Values) -> Values:
    return np.asarray(uniform_filter1d(power, _SYLLABLE))


def _voice(track: Track, noise: Values, echo: Values, other: Track) -> Voice:
    power, syllables = track.power, _by_syllable(track.power)
    is_clear = syllables > _CLEAR * noise + _by_syllable(echo)
    is_clear &= maximum_filter1d(track.voice, 2 * _VOICE_LAG) > _VOICE_SCORE
    is_audible = uniform_filter1d(power, 3) > _AUDIBLE * noise + echo
    for press in track.keys:
        start, end = steps(press.start_ms) - _SYLLABLE, steps(press.end_ms) + _SYLLABLE
        is_clear[max(0, start) : end] = False
    level = _usual_level(power, is_clear)
    is_clear &= syllables > _WEAKEST_SYLLABLE * level
    is_audible &= power > _WEAKEST_SOUND * level

    phrases, is_speech = [], np.zeros(len(power), bool)
    for start, end in _runs(is_audible, _LONGEST_CLOSURE):
        if (is_clear & is_audible)[start:end].sum() >= _SHORTEST_SPEECH:
            ends_abruptly = bool(power[end - 2] > _ABRUPT * level)
            phrases.append(Segment(start * STEP_MS, end * STEP_MS, ends_abruptly))
            is_speech[start:end] = True
    segments = [*_joined(phrases), *_entries(track, other)]
    is_noise = ~is_speech & (echo < noise)
    return Voice(
        segments=sorted(segments, key=lambda segment: segment.start_ms),
        phrases=phrases,
        only_echo=(echo > noise) & ~maximum_filter1d(is_speech, 2 * _LONGEST_CLOSURE),
        speech_db=_decibels(level),
        noise_db=_decibels(np.median(syllables[is_noise] if is_noise.any() else noise)),
    )


def _usual_level(power: Values, is_speech: Flags) -> float:
    return float(power[is_speech].mean() if is_speech.any() else power.mean())


def _decibels(power: float | np.floating) -> float:
    return float(10 * np.log10(power))


def _runs(flags: Flags, longest_gap: int) -> list[tuple[int, int]]:
    """The start and end of each run of true flags, in which short gaps are allowed."""
    found = np.flatnonzero(flags)
    if not len(found):
        return []
    breaks = np.flatnonzero(np.diff(found) > longest_gap + 1)
    starts, ends = found[np.append(0, breaks + 1)], found[np.append(breaks, -1)] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _joined(phrases: list[Segment]) -> list[Segment]:
    joined: list[Segment] = []
    for phrase in phrases:
        if joined and phrase.start_ms - joined[-1].end_ms < LONGEST_PAUSE_MS:
            joined[-1] = Segment(joined[-1].start_ms, phrase.end_ms, phrase.ends_abruptly)
        else:
            joined.append(phrase)
    return joined


def _entries(track: Track, other: Track) -> list[Segment]:
    """The channel's own key presses, joined into entries."""
    entries: list[Segment] = []
    for press in track.keys:
        if _is_echo(press, track, other):
            continue
        if entries and press.start_ms - entries[-1].end_ms < _BETWEEN_KEYS_MS:
            last = entries.pop()
            entries.append(Segment(last.start_ms, press.end_ms, keys=last.keys + press.key))
        else:
            entries.append(Segment(press.start_ms, press.end_ms, keys=press.key))
    return entries


def _is_echo(press: KeyPress, track: Track, other: Track) -> bool:
    """Whether the other channel has the same key, louder, at that time or just before."""
    for source in other.keys:
        is_near = -100 <= press.start_ms - source.start_ms <= 1_000
        if is_near and source.key == press.key and _peak(source, other) > _peak(press, track):
            return True
    return False


def _peak(press: KeyPress, track: Track) -> float:
    return float(track.power[press.start_ms // STEP_MS : press.end_ms // STEP_MS + 1].max())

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
from mmtau.audio.recordings.noise import Noise, by_syllable, decibels
from mmtau.audio.recordings.tracks import SILENT_POWER, STEP_MS, KeyPress, Track, Values, steps
from mmtau.records import CallerSound
from mmtau.records.turns import LONGEST_PAUSE_MS

Flags = NDArray[np.bool_]

_VOICE_SCORE = 0.35  # Below this, Silero itself assumes silence.
_EXPECTED_VOICE_SCORE = 0.05
_VOICE_LAG = steps(200)  # Its score rises a little after the sound.
_LONGEST_LAPSE = steps(2_000)
# These are relative to the party's usual level of speech.
_WEAKEST_SYLLABLE_DB = -18
_WEAKEST_SOUND_DB = -30
_ABRUPT_DB = -14
_SHORTEST_SPEECH = steps(80)
_LONGEST_CLOSURE = steps(100)  # The silence within a word, as before a "t".
_FARTHEST_EDGE = steps(1_000)
# The least and the most that one step counts towards moving an edge past it, in decibels.
_EDGE_WEIGHTS = (-0.6, 5)
_FADE_MS_PER_DB = 4.5
"""Noise hides the end of a word as it fades. At this rate, simulated calls' ends come out right."""
_QUIETEST_PERCENTILE = 2
_SOUND_DB = 15  # Above that percentile. Babble hardly varies by so much.
_DEAD_LINE_DB = -77
_BETWEEN_KEYS_MS = 3_000
_PAUSE_RANGE_MS = (300, 3_000)


@dataclass(frozen=True)
class Segment:
    """A stretch of one party's speech, or of its key presses."""

    start_ms: int
    end_ms: int
    ends_abruptly: bool = False
    """Whether it drops from full volume at once, as speech that is cut off does."""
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
    has_sound: Flags
    """The steps with any sound of its own, such as music, well above its quietest moments."""
    speech_db: float
    noise_db: float

    @property
    def is_dead(self) -> bool:
        """Whether the channel has neither speech nor the noise of a line."""
        return not self.segments and self.noise_db < _DEAD_LINE_DB


def find_voices(left: Track, right: Track) -> tuple[Voice, Voice]:
    """The speech of the left channel and of the right."""
    left_noise = Noise.of(left.power, is_listening=right.voice > _VOICE_SCORE)
    right_noise = Noise.of(right.power, is_listening=left.voice > _VOICE_SCORE)
    echo_on_left = echo_power(right, right_noise.power, left, left_noise.power)
    echo_on_right = echo_power(left, left_noise.power, right, right_noise.power)
    return (
        _voice(left, left_noise, echo_on_left, right),
        _voice(right, right_noise, echo_on_right, left),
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


def _voice(track: Track, noise: Noise, echo: Values, other: Track) -> Voice:
    """Finds the syllables that clearly stand out, and then the edges of the speech around them."""
    syllables = decibels(by_syllable(track.power))
    is_expected = _is_speech_expected(track, noise, other)
    is_clear = syllables > decibels(noise.clear_power + by_syllable(echo))
    least_score = np.where(is_expected, _EXPECTED_VOICE_SCORE, _VOICE_SCORE)
    is_clear &= maximum_filter1d(track.voice, 2 * _VOICE_LAG) > least_score
    is_clear &= ~_is_key(track)
    speech_db = float(decibels(track.power[is_clear if is_clear.any() else ...].mean()))
    is_clear &= syllables > speech_db + _WEAKEST_SYLLABLE_DB

    weakest = speech_db + _WEAKEST_SOUND_DB
    audible = np.maximum(decibels(noise.audible_power + echo), weakest)
    above_audible = decibels(uniform_filter1d(track.power, 3)) - audible
    is_speech = _around_syllables(is_clear, np.clip(above_audible, *_EDGE_WEIGHTS))
    phrases = []
    for start, end in _runs(is_speech, _LONGEST_CLOSURE):
        last_level = decibels(track.power[max(0, end - 3)])
        ends_abruptly = last_level > max(speech_db + _ABRUPT_DB, audible[end - 1] - _ABRUPT_DB)
        hidden = steps(round((audible[end - 1] - weakest) * _FADE_MS_PER_DB))
        end_ms = min(end + hidden, len(is_speech)) * STEP_MS
        phrases.append(Segment(start * STEP_MS, end_ms, bool(ends_abruptly)))

    segments = [*_joined(phrases), *_entries(track, other)]
    is_echo = echo > noise.power
    quietest = float(np.percentile(syllables, _QUIETEST_PERCENTILE))
    least_sound = np.maximum(decibels(echo + SILENT_POWER), max(quietest + _SOUND_DB, weakest))
    return Voice(
        segments=sorted(segments, key=lambda segment: segment.start_ms),
        phrases=phrases,
        only_echo=is_echo & ~maximum_filter1d(is_speech, 2 * _LONGEST_CLOSURE),
        has_sound=syllables > least_sound,
        speech_db=speech_db,
        noise_db=float(np.median(decibels(noise.power))),
    )


def _is_speech_expected(track: Track, noise: Noise, other: Track) -> Flags:
    """Where less evidence of a voice will do. The recogniser then drops what has no words.

    The detector often misses a quiet voice in babble, and on any line can lose one in mid-speech.
    """
    is_own_turn = ~maximum_filter1d(other.voice > _VOICE_SCORE, 2 * _VOICE_LAG)
    is_near_own_speech = maximum_filter1d(track.voice > _VOICE_SCORE, 2 * _LONGEST_LAPSE)
    return np.asarray(is_own_turn & (noise.is_babble | is_near_own_speech))


def _is_key(track: Track) -> Flags:
    is_key = np.zeros(len(track.power), bool)
    for press in track.keys:
        is_key[steps(press.start_ms) : steps(press.end_ms)] = True
    return np.asarray(maximum_filter1d(is_key, 4 * _LONGEST_CLOSURE))


def _around_syllables(is_clear: Flags, weights: Values) -> Flags:
    """Grows each run of clear steps in both directions, to where its weights add up to the most."""
    is_speech = np.zeros(len(is_clear), bool)
    for start, end in _runs(is_clear, _LONGEST_CLOSURE):
        if is_clear[start:end].sum() >= _SHORTEST_SPEECH:
            middle = (start + end) // 2
            before = weights[max(0, start - _FARTHEST_EDGE) : middle + 1][::-1]
            after = weights[middle : end + _FARTHEST_EDGE]
            first, last = middle - before.cumsum().argmax(), middle + after.cumsum().argmax()
            is_speech[first : last + 1] = True
    return is_speech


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

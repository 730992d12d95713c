"""What the caller of one call did. Simulated and real calls go through the same steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.errors import InputError
from mmtau.fields.comparable_words import comparable_words
from mmtau.records import CallerSound, Conversation, Party, Turn
from mmtau.records.derivation.dialogue import as_dialogue

_FEWEST_WORDS = 4
"""A shorter turn, such as "Yes, please", shows no pace, and is no repeat if it comes twice."""
_LONGEST_PAUSE_MS = 3_000
_SAME_WORDS = 85
_TURNS_REMEMBERED = 3
_QUIETEST_SNR = 50
"""Above this many decibels the noise is inaudible, so differences mean nothing."""


@dataclass(frozen=True)
class Observations:
    """Each list is empty if the call has no evidence of that."""

    words_per_minute: Sequence[float]
    """This and the next three have a value for each of the caller's turns."""
    words: Sequence[float]
    interrupts: Sequence[float]
    repeats: Sequence[float]
    pauses_per_100_words: Sequence[float]
    pause_ms: Sequence[float]
    snr: Sequence[float]


def observe(conversation: Conversation, sound: CallerSound | None) -> Observations:
    """`sound` is what the call's stereo recording shows, if it has one."""
    is_timed = conversation.events.end_ms is not None
    dialogue = _as_if_recorded(conversation) if is_timed else conversation.turns
    language = conversation.condition.language
    turns = [turn for turn in dialogue if turn.speaker == "caller" and _words_of(turn, language)]
    words = [_words_of(turn, language) for turn in turns]
    total = sum(map(len, words))
    return Observations(
        words_per_minute=list(_paces(turns, language)),
        words=[len(each) for each in words],
        interrupts=[turn.overlaps for turn in turns] if is_timed else [],
        repeats=[_is_a_repeat(each, words[:index]) for index, each in enumerate(words) if index],
        pauses_per_100_words=[100 * len(sound.pauses_ms) / total] if sound and total else [],
        pause_ms=sound.pauses_ms if sound else [],
        snr=[min(sound.snr, _QUIETEST_SNR)] if sound and total else [],
    )


def measure_recording(path: Path) -> CallerSound | None:
    """Measures a simulated call's recording as `mmtau import` would. None if it can't be read."""
    # Imported late, since they load scipy.signal, which would add a second to every report.
    from mmtau.audio.recordings.segments import caller_sound, find_voices
    from mmtau.audio.recordings.tracks import read_tracks

    try:
        return caller_sound(*find_voices(*read_tracks(path)))
    except InputError:
        return None


def _as_if_recorded(conversation: Conversation) -> Sequence[Turn]:
    """The dialogue from the sounds' words and times alone.

    A simulated call knows which sounds are asides and backchannels, and a real one can't.
    """
    from mmtau.audio.recordings.segments import Segment
    from mmtau.ingest.calls.recordings import timed_turns

    words: dict[Party, dict[Segment, str]] = {"agent": {}, "caller": {}}
    for sound in conversation.events.sounds:
        if sound.kind != "keys" and sound.start_ms is not None and sound.end_ms is not None:
            words[sound.speaker][Segment(sound.start_ms, sound.end_ms)] = sound.voiced
    sounds = timed_turns(words["caller"], words["agent"], conversation.condition.language)
    return as_dialogue(sounds)


def _words_of(turn: Turn, language: str) -> list[str]:
    """Each digit is a word. Fillers don't count, since a recogniser leaves most of them out."""
    if turn.kind == "keys":
        return []
    fluent = fields.without_disfluencies(turn.voiced, language=language)
    return [word for word, _, _ in comparable_words(fluent, language=language)]


def _paces(turns: Sequence[Turn], language: str) -> Iterator[float]:
    """Words a minute, from a turn's first sound to its last."""
    for turn in turns:
        if turn.start_ms is None or turn.end_ms is None or turn.end_ms <= turn.start_ms:
            continue
        gaps = [(b.start_ms or 0) - (a.end_ms or 0) for a, b in pairwise(turn.messages)]
        words = len(_words_of(turn, language))
        if words >= _FEWEST_WORDS and all(gap <= _LONGEST_PAUSE_MS for gap in gaps):
            yield 60_000 * words / (turn.end_ms - turn.start_ms)


def _is_a_repeat(words: Sequence[str], earlier_turns: Sequence[Sequence[str]]) -> bool:
    """Whether the turn has the words of a recent one, or is a part of one."""
    for earlier in earlier_turns[-_TURNS_REMEMBERED:]:
        is_long_enough = min(len(words), len(earlier)) >= _FEWEST_WORDS
        if is_long_enough and fuzz.partial_ratio(words, earlier) >= _SAME_WORDS:
            return True
    return False

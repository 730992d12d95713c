"""Reads a stereo recording as a call: timed turns, with their overlaps and backchannels."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

from mmtau.audio.recordings.recognition import Recognize, Recording, find_speech, recognize_speech
from mmtau.audio.recordings.segments import Segment, Voice, caller_sound
from mmtau.audio.recordings.tracks import MonoError
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.ingest.calls.call import Call, CallAudio
from mmtau.ingest.calls.cues import CallCues, call_cues, has_words
from mmtau.ingest.calls.holds import find_holds
from mmtau.ingest.calls.language_check import SecondHearing, callers_language, said_by
from mmtau.ingest.calls.sources import Source
from mmtau.metrics.turn_taking.timeline import PROMPT_AFTER_MS
from mmtau.records import Party, Side, Turn, TurnKind
from mmtau.records.conversations import CHANNELS_SEEM_SWAPPED
from mmtau.records.turns import REACTION_MS
from mmtau.redaction import redact_dialogue

T = TypeVar("T")
Words = Mapping[Segment, str]

_LONGEST_HUM_MS = 600
_LONGEST_BACKCHANNEL_MS = 1_500
_EARLY_ANSWER_MS = 1_000
"""A "yes" this near the end of a question is its answer."""
_QUICKEST_STOP_MS = 100
_QUICKEST_ANSWER_MS = 500
_SHORTEST_UNCLEAR_MS: dict[Party, int] = {"caller": 800, "agent": 1_500}
"""A sound with no words is unclear speech from this length. Before, it is a cough or a jingle."""
_LONGEST_PROMPT_MS = 2_000
_SHORTEST_SENTENCE_MS = 600
_ONE_WORD_MS = 400
_SENTENCE_ENDS = (".", "?", "!")
_UNCLEAR = "some speech had no words that the recogniser could make out"


async def read_recording(
    source: Source,
    agent_channel: Side,
    recognize: Recognize,
    on_progress: Callable[[float], None],
    language: str = ENGLISH,
    second_hearing: SecondHearing | None = None,
) -> Call:
    """Raises InputError for a bad file, and `MonoError` if both parties are on one channel."""
    recording = await find_speech(source.path, on_progress)
    caller_voice, agent_voice = _swapped_if_left(agent_channel, recording.voices)
    caller_voice = _in_whole_turns(caller_voice, agent_voice)
    voices = _swapped_if_left(agent_channel, (caller_voice, agent_voice))
    recording = replace(recording, voices=voices)
    words = await recognize_speech(recording, recognize, on_progress)
    _require_two_parties(recording, *words)
    turns = timed_turns(*_swapped_if_left(agent_channel, words), language)
    holds = tuple(find_holds(turns, agent_voice, language))
    heard_again = []
    if second_hearing:
        heard_again = await second_hearing.words(recording, int(agent_channel == "left"))
    return Call(
        name=str(PurePosixPath(source.name).with_suffix("")),
        turns=turns,
        language=callers_language(heard_again or said_by("caller", turns), language),
        language_detected=second_hearing is not None and language != ENGLISH,
        heard_again=tuple(heard_again),
        audio=CallAudio(source.path, agent_channel),
        duration_ms=recording.duration_ms,
        caller_sound=caller_sound(caller_voice, agent_voice),
        holds_ms=holds,
        warnings=tuple(_warnings(turns, call_cues(language), was_on_hold=bool(holds))),
    )


def timed_turns(caller: Words, agent: Words, language: str = ENGLISH) -> tuple[Turn, ...]:
    """Both parties' sounds, in the order in which they began."""
    cues = call_cues(language)
    agent = _without_noises(agent, "agent")
    caller = _joined_over_hesitations(_without_noises(caller, "caller"), agent)
    turns = [_turn("agent", segment, words, caller, cues) for segment, words in agent.items()]
    turns += [_turn("caller", segment, words, agent, cues) for segment, words in caller.items()]
    return tuple(_with_prompts(sorted(turns, key=lambda turn: turn.start_ms or 0), cues))


def _swapped_if_left(agent_channel: Side, pair: tuple[T, T]) -> tuple[T, T]:
    """Turns left and right into caller and agent, or back."""
    return pair if agent_channel == "right" else (pair[1], pair[0])


def _in_whole_turns(caller: Voice, agent: Voice) -> Voice:
    """Joins the caller's segments before recognition, which goes wrong on a lone word in noise."""
    callers, agents = (dict.fromkeys(voice.segments, "") for voice in (caller, agent))
    return replace(caller, segments=list(_joined_over_hesitations(callers, agents)))


def _require_two_parties(recording: Recording, left: Words, right: Words) -> None:
    if not any([*left.values(), *right.values()]):
        raise InputError(f"{recording.path}: it is silent, or has no speech")
    for side, voice in zip(("left", "right"), recording.voices, strict=True):
        if voice.is_dead:
            raise MonoError(f"{recording.path}: its {side} channel is silent")


def _joined_over_hesitations(caller: Words, agent: Words) -> Words:
    """Joins the caller's segments where it only paused, and wasn't answering the agent.

    An agent that spoke into such a pause then counts as cutting in, and not as being interrupted.
    """
    joined: dict[Segment, str] = {}
    for segment, words in caller.items():
        last = next(reversed(joined), None)
        if last and _is_hesitation(last, segment, agent):
            whole = replace(segment, start_ms=last.start_ms)
            joined[whole] = f"{joined.pop(last)} {words}".strip()
        else:
            joined[segment] = words
    return joined


def _is_hesitation(before: Segment, after: Segment, agent: Words) -> bool:
    if before.keys or after.keys or after.start_ms - before.end_ms >= PROMPT_AFTER_MS:
        return False
    is_over_agent = any(each.start_ms < before.start_ms < each.end_ms for each in agent)
    if is_over_agent and _length(before) <= _LONGEST_HUM_MS:
        return False  # It may be a backchannel.
    heard_by = after.start_ms - _QUICKEST_ANSWER_MS
    return not any(each.start_ms < heard_by and each.end_ms > before.end_ms for each in agent)


def _with_prompts(turns: Sequence[Turn], cues: CallCues) -> Iterator[Turn]:
    """Marks a "Hello?" that follows the caller's own turn, so that it isn't read as part of it."""
    for earlier, turn in zip([None, *turns], turns, strict=False):
        was_unanswered = earlier and earlier.speaker == turn.speaker == "caller"
        if was_unanswered and turn.kind == "speech" and _may_be_a_prompt(turn, cues):
            yield turn.model_copy(update={"is_prompt": True})
        else:
            yield turn


def _may_be_a_prompt(turn: Turn, cues: CallCues) -> bool:
    """In noise, the recogniser often makes out nothing of so short a speech."""
    if turn.said:
        return bool(re.fullmatch(f"({cues.prompts.pattern} ?)+", _plain(turn.said)))
    return (turn.end_ms or 0) - (turn.start_ms or 0) <= _LONGEST_PROMPT_MS


def _without_noises(sounds: Words, speaker: Party) -> Words:
    return {
        segment: words
        for segment, words in sounds.items()
        if _plain(words) or segment.keys or _length(segment) >= _SHORTEST_UNCLEAR_MS[speaker]
    }


def _turn(speaker: Party, segment: Segment, words: str, other: Words, cues: CallCues) -> Turn:
    kind = _kind(speaker, segment, words, other, cues)
    interrupted = kind == "speech" and _seems_stopped(segment, words, other)
    # A recogniser makes up words, such as "Bye.", for an agent that stopped within its first one.
    has_no_whole_word = speaker == "agent" and interrupted and _length(segment) < _ONE_WORD_MS
    said = "" if has_no_whole_word else redact_dialogue(words)
    return Turn(
        speaker=speaker,
        kind=kind,
        said=said,
        heard=said,
        start_ms=segment.start_ms,
        end_ms=segment.end_ms,
        audio_seconds=_length(segment) / 1000,
        interrupted=interrupted,
        said_source="recognizer" if words else "unknown",
        heard_source="unknown",
    )


def _kind(speaker: Party, segment: Segment, words: str, other: Words, cues: CallCues) -> TurnKind:
    if segment.keys:
        return "keys"
    if not _sounds_like_listening(speaker, segment, _plain(words), cues):
        return "speech"
    for speech, text in other.items():
        if speech.start_ms < segment.start_ms < speech.end_ms:
            is_answer = text.endswith("?") and speech.end_ms - segment.end_ms < _EARLY_ANSWER_MS
            return "speech" if is_answer else "backchannel"
    return "speech"


def _sounds_like_listening(speaker: Party, segment: Segment, words: str, cues: CallCues) -> bool:
    """A recogniser makes all sorts of words of a hum, so a very short sound needn't read as one.

    The agent's must, since it could also be the start of an answer that cut in and broke off.
    """
    if speaker == "caller" and _length(segment) <= _LONGEST_HUM_MS:
        return not (has_words(words, cues.wants_the_turn) or re.search(r"\d", words))
    is_short = _length(segment) <= _LONGEST_BACKCHANNEL_MS
    return is_short and bool(words) and not re.sub(f"{cues.listening.pattern}( |$)", "", words)


def _seems_stopped(segment: Segment, words: str, other: Words) -> bool:
    """Whether the speaker had more to say, which a recording doesn't show.

    It is taken to, if it broke off soon after the other party began to talk over it, or if it cut
    in and gave up. A recogniser often ends half a sentence with a full stop, so the sound's abrupt
    end counts too.
    """
    is_unfinished = not words.endswith(_SENTENCE_ENDS) or words.endswith("...")
    broke_off = is_unfinished or segment.ends_abruptly
    if any(sound.start_ms < segment.start_ms and segment.end_ms < sound.end_ms for sound in other):
        return broke_off or _length(segment) < _SHORTEST_SENTENCE_MS
    return broke_off and any(
        segment.start_ms < sound.start_ms <= segment.end_ms - _QUICKEST_STOP_MS
        and segment.end_ms <= sound.end_ms + REACTION_MS
        for sound in other
    )


def _warnings(turns: tuple[Turn, ...], cues: CallCues, *, was_on_hold: bool) -> Iterator[str]:
    if _greets_as_an_agent("caller", turns, cues) and not _greets_as_an_agent("agent", turns, cues):
        yield CHANNELS_SEEM_SWAPPED
    for party in ("agent", "caller"):
        if not any(turn.speaker == party for turn in turns):
            yield f"the {party}'s channel has no speech"
    if any(turn.said_source == "unknown" for turn in turns):
        yield _UNCLEAR
    if was_on_hold:
        yield "time on hold was left out of response times and dead air"


def _greets_as_an_agent(party: Party, turns: Sequence[Turn], cues: CallCues) -> bool:
    speeches = [turn.said for turn in turns if turn.speaker == party]
    return bool(cues.agents_greetings.search(" ".join(speeches[:2])))


def _plain(words: str) -> str:
    return " ".join(re.findall(r"\w+", words.casefold()))


def _length(segment: Segment) -> int:
    return segment.end_ms - segment.start_ms

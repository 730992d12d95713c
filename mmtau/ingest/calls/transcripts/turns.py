"""Turns a transcript's messages into a call's turns."""

from collections.abc import Collection, Sequence
from itertools import groupby

from mmtau.audio.recordings.segments import Segment
from mmtau.ingest.calls.recordings import timed_turns
from mmtau.ingest.calls.transcripts.speakers import parties_of
from mmtau.ingest.calls.transcripts.times import Span, UnusableTimesError, spans_of
from mmtau.ingest.calls.transcripts.transcript import Message
from mmtau.inputs.characters import storable
from mmtau.records import Party, ToolCall, Turn
from mmtau.redaction import redact_dialogue

_Spoken = tuple[Party, Message]


def turns_of(
    messages: Sequence[Message], agents: Collection[str], language: str
) -> tuple[tuple[Turn, ...], tuple[str, ...]]:
    """The turns, and any warning about their times. `agents` are the user's names for agents."""
    spoken = _with_parties(messages, agents)
    try:
        spans = spans_of([message for _, message in spoken if message.text])
    except UnusableTimesError as error:
        return _untimed(spoken), (f"the transcript has no timing, since {error}",)
    if spans is None:
        return _untimed(spoken), ()
    is_rounded = all(time % 1000 == 0 for span in spans for time in span)
    rounded = "the transcript's times are whole seconds, so its timing can be off by a second"
    return _timed(spoken, spans, language), (rounded,) if is_rounded else ()


def _with_parties(messages: Sequence[Message], agents: Collection[str]) -> list[_Spoken]:
    """Leaves out system messages. A tool call with no words is the agent's."""
    roles = iter(parties_of([message for message in messages if message.text], agents))
    spoken = []
    for message in messages:
        role = next(roles) if message.text else "agent"
        if role != "nobody" and (message.text or message.tool_calls):
            spoken.append((role, message))
    return spoken


def _untimed(spoken: Sequence[_Spoken]) -> tuple[Turn, ...]:
    """Turns that alternate: one party's messages in a row are one turn."""
    turns = []
    for party, run in groupby(spoken, key=lambda each: each[0]):
        messages = [message for _, message in run]
        said = _safe_to_store("\n".join(message.text for message in messages if message.text))
        calls = tuple(call for message in messages for call in message.tool_calls)
        turns.append(Turn(speaker=party, said=said, heard=said, tool_calls=calls))
    return tuple(turns)


def _timed(spoken: Sequence[_Spoken], spans: Sequence[Span], language: str) -> tuple[Turn, ...]:
    """Sounds, whose backchannels and interruptions are found as they are in a recording."""
    words: dict[Party, dict[Segment, str]] = {"agent": {}, "caller": {}}
    calls: dict[tuple[Party, int], list[ToolCall]] = {}
    waiting: list[ToolCall] = []
    remaining = iter(spans)
    for party, message in spoken:
        waiting += message.tool_calls
        if not message.text:
            continue
        segment = Segment(*next(remaining))
        words[party][segment] = (
            f"{words[party].get(segment, '')} {_safe_to_store(message.text)}".strip()
        )
        if party == "agent" and waiting:
            calls.setdefault((party, segment.start_ms), []).extend(waiting)
            waiting = []
    turns = []
    for turn in timed_turns(_by_start(words["caller"]), _by_start(words["agent"]), language):
        its_calls = calls.pop((turn.speaker, turn.start_ms or 0), [])
        turns.append(turn.model_copy(update={"tool_calls": tuple(its_calls)}))
    if unspoken := [*(call for left in calls.values() for call in left), *waiting]:
        turns.append(Turn(speaker="agent", said="", heard="", tool_calls=tuple(unspoken)))
    return tuple(turns)


def _by_start(words: dict[Segment, str]) -> dict[Segment, str]:
    return dict(sorted(words.items(), key=lambda item: item[0].start_ms))


def _safe_to_store(text: str) -> str:
    return storable(redact_dialogue(text))

"""Builds the data of a timed call's timeline, for the HTML report's scripts."""

from collections.abc import Iterator, Sequence

from mmtau.records import Assessment, FieldHearing, Turn
from mmtau.report.page.highlights import hearings_in, marks_in

_MARKED_SILENCE_MS = 3_000

_Span = tuple[int, int]


def timeline_data(assessment: Assessment) -> dict[str, object] | None:
    """The parts of each turn, and the spans to mark. None if the call's turns have no times."""
    conversation = assessment.conversation
    end_ms = conversation.events.end_ms
    if not end_ms or not any(turn.parts for turn in conversation.turns):
        return None
    parts, language = [], conversation.condition.language
    for index, turn in enumerate(conversation.turns):
        hearings = hearings_in(assessment, index)
        parts.append([_part(part, hearings, end_ms, language) for part in turn.parts])
    sounds = conversation.events.sounds
    return {
        "endMs": end_ms,
        "parts": parts,
        "overlaps": list(_overlaps(sounds, end_ms)),
        "silences": list(_silences(sounds, end_ms)),
        "thinking": conversation.events.thinking,
    }


def _part(
    part: Turn, hearings: Sequence[FieldHearing], call_end_ms: int, language: str
) -> dict[str, object]:
    """A sound's fields. Its tool calls are only counted, since its turn has them."""
    fields = part.model_dump(exclude={"tool_calls", "latency", "audio", "audio_seconds"})
    marks = marks_in(part, hearings, language) if part.is_message else {"said": [], "heard": []}
    return fields | {
        "end_ms": call_end_ms if part.end_ms is None else part.end_ms,
        "tool_calls": len(part.tool_calls),
        "is_message": part.is_message,
        "marks": marks,
    }


def _spans(sounds: Sequence[Turn], call_end_ms: int) -> list[_Span]:
    spans = []
    for sound in sounds:
        if sound.start_ms is not None:
            spans.append((sound.start_ms, call_end_ms if sound.end_ms is None else sound.end_ms))
    return sorted(spans)


def _overlaps(sounds: Sequence[Turn], call_end_ms: int) -> Iterator[_Span]:
    """The spans in which both parties' messages were playing."""
    messages = [sound for sound in sounds if sound.is_message]
    by_agent = _spans([each for each in messages if each.speaker == "agent"], call_end_ms)
    for start, end in _spans([each for each in messages if each.speaker == "caller"], call_end_ms):
        for agent_start, agent_end in by_agent:
            if agent_start < end and start < agent_end:
                yield max(start, agent_start), min(end, agent_end)


def _silences(sounds: Sequence[Turn], call_end_ms: int) -> Iterator[_Span]:
    """The long spans in which nobody made a sound."""
    silent_from = 0
    for start, end in [*_spans(sounds, call_end_ms), (call_end_ms, call_end_ms)]:
        if start - silent_from >= _MARKED_SILENCE_MS:
            yield silent_from, start
        silent_from = max(silent_from, end)

"""Converts between τ²-bench's messages and mmtau's turns.

τ²-bench has a separate message for each tool call, tool result and piece of speech. An mmtau turn
groups one party's tool calls with the words that follow them. `TurnExtras` carries the fields of a
turn that messages can't store, such as what was heard.
"""

from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Any

from mmtau.call.context import split_stop_mark
from mmtau.domains.tasks import SPEAKERS
from mmtau.ingest.tau2.message_format import Message, RecordedToolCall
from mmtau.ingest.tau2.results_format import PartExtras, TurnExtras
from mmtau.records import Party, ToolCall, Turn
from mmtau.records.derivation.dialogue import as_dialogue
from mmtau.redaction import redact, redact_dialogue

ROLES: dict[Party, str] = {speaker: role for role, speaker in SPEAKERS.items()}

_SPEAKERS = {role: speaker for speaker, role in ROLES.items()}
_CHANGED = "its messages are no longer those that were exported"
# The fields that `Turn` and `TurnExtras` share, which an export and an import copy unchanged.
_COPIED_FIELDS = (
    "audio_seconds",
    "latency",
    "kind",
    "start_ms",
    "end_ms",
    "interrupted",
    "is_prompt",
    "said_source",
    "heard_source",
)


def to_turns(messages: Sequence[Message]) -> list[Turn]:
    """Groups messages into turns. A party's tool calls and its next words form one turn."""
    turns: list[Turn] = []
    for index, message in enumerate(messages):
        speaker = _SPEAKERS.get(message.role)
        if speaker is None:
            continue
        text = redact_dialogue(message.content or "")
        following = islice(messages, index + 1, None)
        results = list(takewhile(lambda later: later.role == "tool", following))
        calls = tool_calls(message.tool_calls or (), results, aside=text)
        # Text that comes with a tool call is never sent to the other party.
        said = "" if calls else text
        continues_turn = turns and turns[-1].speaker == speaker and not turns[-1].said
        if continues_turn:
            calls = turns.pop().tool_calls + calls
        turns.append(Turn(speaker=speaker, said=said, heard=said, tool_calls=calls))
    return [turn for turn in turns if turn.said or turn.tool_calls]


def without_stop_mark(turns: Sequence[Turn]) -> tuple[list[Turn], str]:
    """Removes a mark such as ###STOP### from the last turn. Returns the turns and the mark."""
    words, mark = split_stop_mark(turns[-1].said if turns else "")
    if not mark:
        return list(turns), ""
    *kept, last = turns
    if words or last.tool_calls:
        kept.append(last.model_copy(update={"said": words, "heard": words}))
    return kept, mark


def restore_turns(messages: Sequence[Message], extras: Sequence[TurnExtras]) -> list[Turn]:
    """Rebuilds the turns of mmtau's own export: the reverse of `to_messages`.

    A timed call comes back as its sounds. Raises `ValueError` if the messages don't agree with the
    extras.
    """
    remaining = iter(messages)
    restored = []
    for each in extras:
        turn = _restore_turn(list(islice(remaining, each.messages)), each)
        restored += _restore_parts(turn, each.parts) if each.parts else [turn]
    return restored


def _restore_parts(turn: Turn, extras: Sequence[PartExtras]) -> list[Turn]:
    calls = iter(turn.tool_calls)
    parts = []
    for each in extras:
        pairs = zip(each.called_ms, calls, strict=False)
        timed = tuple(call.model_copy(update={"at_ms": at_ms}) for at_ms, call in pairs)
        parts.append(_redacted(each.sound).model_copy(update={"tool_calls": timed}))
    counted = sum(len(each.called_ms) for each in extras)
    said = " ".join(filter(None, (each.said for each in as_dialogue(parts))))
    if counted != len(turn.tool_calls) or redact_dialogue(said) != turn.said:
        raise ValueError(_CHANGED)
    return parts


def _part_extras(part: Turn) -> PartExtras:
    sound = _redacted(part).model_copy(update={"tool_calls": ()})
    return PartExtras(sound=sound, called_ms=[call.at_ms for call in part.tool_calls])


def _redacted(sound: Turn) -> Turn:
    texts = {name: getattr(sound, name) for name in ("said", "spoken", "heard", "unplayed")}
    redacted = {name: text and redact_dialogue(text) for name, text in texts.items()}
    return sound.model_copy(update=redacted | {"audio": None})


def _restore_turn(messages: list[Message], extras: TurnExtras) -> Turn:
    found = to_turns(messages)
    speaker = _SPEAKERS.get(messages[0].role) if messages else None
    if speaker is None or len(messages) != extras.messages or len(found) > 1:
        raise ValueError(_CHANGED)
    turn = found[0] if found else Turn(speaker=speaker, said="", heard="")

    calls = [
        call.model_copy(update={"malformed": extras.malformed.get(index)})
        for index, call in enumerate(turn.tool_calls)
    ]
    restored: dict[str, Any] = {"tool_calls": tuple(calls)}
    restored["unplayed"] = redact_dialogue(extras.unplayed)
    if extras.spoken is not None:
        turn = turn.spoken_as(redact_dialogue(extras.spoken))
    if extras.heard is not None:
        restored["heard"] = redact_dialogue(extras.heard)
    for name in _COPIED_FIELDS:
        if (value := getattr(extras, name)) is not None:
            restored[name] = value
    return turn.model_copy(update=restored)


def to_messages(turn: Turn) -> tuple[list[dict[str, Any]], TurnExtras]:
    """Converts a turn. Returns its τ²-bench messages, and the data that messages can't store."""
    role = ROLES[turn.speaker]
    messages: list[dict[str, Any]] = []
    malformed = {}
    for index, call in enumerate(turn.tool_calls):
        messages += _request_and_result(call, role)
        if call.malformed is not None:
            malformed[index] = call.malformed
    if turn.said or not messages:
        messages.append({"role": role, "content": redact_dialogue(turn.said)})
    extras = TurnExtras(
        messages=len(messages),
        spoken=turn.spoken and redact_dialogue(turn.spoken),
        heard=None if turn.heard == turn.voiced else redact_dialogue(turn.heard),
        unplayed=redact_dialogue(turn.unplayed),
        malformed=malformed,
        parts=[_part_extras(part) for part in turn.parts],
        **{name: getattr(turn, name) for name in _COPIED_FIELDS},
    )
    return messages, extras


def _request_and_result(call: ToolCall, role: str) -> list[dict[str, Any]]:
    """The two messages in which τ²-bench records a tool call."""
    origin = {"id": call.id, "requestor": role}
    request = {**origin, "name": call.name, "arguments": call.arguments}
    result = _redacted_result(call.result, call.error)
    return [
        {"role": role, "content": redact_dialogue(call.aside) or None, "tool_calls": [request]},
        {"role": "tool", **origin, "content": result, "error": call.error},
    ]


def tool_calls(
    requests: Sequence[RecordedToolCall], results: list[Message], aside: str
) -> tuple[ToolCall, ...]:
    """Pairs one message's tool calls with their results.

    `aside` is the text that came with the tool calls. It is stored on the first of them.
    """
    calls = []
    for index, request in enumerate(requests):
        result = _result_of(request, index, results)
        call = ToolCall(
            id=request.id or "",
            name=request.name,
            arguments={} if isinstance(request.arguments, str) else request.arguments,
            malformed=request.arguments if isinstance(request.arguments, str) else None,
            result=_redacted_result(result.content or "", result.error),
            error=result.error,
            aside=aside if index == 0 else "",
        )
        calls.append(call)
    return tuple(calls)


def _result_of(request: RecordedToolCall, index: int, results: list[Message]) -> Message:
    """Finds a result by its id, or else by position: some servers repeat ids, or give none."""
    same_id = [result for result in results if request.id and result.id == request.id]
    if len(same_id) == 1:
        return same_id[0]
    if index < len(results):
        return results[index]
    return Message(role="tool", content="Error: the call has no recorded result", error=True)


def _redacted_result(text: str, error: bool) -> str:
    """Removes credentials from a tool's error message, which can quote anything.

    A successful result contains only database records, so it is returned unchanged.
    """
    return redact(text) if error else text

"""τ²-bench's messages as turns, and turns as its messages."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from mmtau.call.context import split_stop_mark
from mmtau.domains.tasks import SPEAKERS
from mmtau.ingest.tau2.results_format import Call, Message, TurnExtras
from mmtau.records import Speaker, ToolCall, Turn
from mmtau.redaction import redact, redact_dialogue

ROLES: dict[Speaker, str] = {speaker: role for role, speaker in SPEAKERS.items()}

_SPEAKERS = {role: speaker for speaker, role in ROLES.items()}
# The fields that `Turn` and `TurnExtras` share, which an export and an import copy unchanged.
_COPIED_FIELDS = (
    "audio_seconds",
    "latency",
    "kind",
    "start_ms",
    "end_ms",
    "interrupted",
    "said_source",
    "heard_source",
)


def to_turns(messages: Sequence[Message]) -> list[Turn]:
    """Calls join the next words of the party that made them, as in a live conversation."""
    turns: list[Turn] = []
    for index, message in enumerate(messages):
        if (speaker := _SPEAKERS.get(message.role)) is None:
            continue
        text = redact_dialogue(message.content or "")
        results = list(takewhile(lambda m: m.role == "tool", islice(messages, index + 1, None)))
        calls = tuple(_calls(message.tool_calls or (), results, text))
        said = "" if calls else text
        if turns and turns[-1].speaker == speaker and not turns[-1].said:
            calls = turns.pop().tool_calls + calls
        turns.append(Turn(speaker=speaker, said=said, heard=said, tool_calls=calls))
    return [turn for turn in turns if turn.said or turn.tool_calls]


def without_stop_mark(turns: Sequence[Turn]) -> tuple[list[Turn], str]:
    """The turns, and the mark that their last one had, which was never spoken."""
    words, mark = split_stop_mark(turns[-1].said if turns else "")
    if not mark:
        return list(turns), ""
    last = turns[-1].model_copy(update={"said": words, "heard": words})
    return [*turns[:-1], last] if words or last.tool_calls else list(turns[:-1]), mark


def restore_turns(messages: Sequence[Message], extras: Sequence[TurnExtras]) -> list[Turn]:
    """The turns that `to_messages` was given. It raises `ValueError` if the two don't agree."""
    turns, remaining = [], iter(messages)
    for extra in extras:
        own = list(islice(remaining, extra.messages))
        found = to_turns(own)
        if len(own) != extra.messages or len(found) > 1 or not own or own[0].role not in _SPEAKERS:
            raise ValueError("its messages are no longer those that were exported")
        turn = found[0] if found else Turn(speaker=_SPEAKERS[own[0].role], said="", heard="")
        restored = {
            "heard": turn.said if extra.heard is None else redact_dialogue(extra.heard),
            "tool_calls": tuple(
                call.model_copy(update={"malformed": extra.malformed.get(index)})
                for index, call in enumerate(turn.tool_calls)
            ),
        }
        for name in _COPIED_FIELDS:
            if (value := getattr(extra, name)) is not None:
                restored[name] = value
        turns.append(turn.model_copy(update=restored))
    return turns


def to_messages(turn: Turn) -> tuple[list[dict[str, Any]], TurnExtras]:
    role = ROLES[turn.speaker]
    messages: list[dict[str, Any]] = []
    for call in turn.tool_calls:
        asked = {"id": call.id, "requestor": role}
        request = asked | {"name": call.name, "arguments": call.arguments}
        messages += [
            {"role": role, "content": redact_dialogue(call.aside) or None, "tool_calls": [request]},
            {
                "role": "tool",
                **asked,
                "content": _result(call.result, call.error),
                "error": call.error,
            },
        ]
    if turn.said or not messages:
        messages.append({"role": role, "content": redact_dialogue(turn.said)})
    extras = TurnExtras(
        messages=len(messages),
        heard=None if turn.heard == turn.said else redact_dialogue(turn.heard),
        malformed={
            i: c.malformed for i, c in enumerate(turn.tool_calls) if c.malformed is not None
        },
        **{name: getattr(turn, name) for name in _COPIED_FIELDS},
    )
    return messages, extras


def _calls(calls: Sequence[Call], results: list[Message], aside: str) -> Iterator[ToolCall]:
    # Results come in the calls' order, but some servers give every call the same id, or none.
    unanswered = Message(role="tool", content="Error: the call has no recorded result", error=True)
    for index, call in enumerate(calls):
        named = [result for result in results if call.id and result.id == call.id]
        result = named[0] if len(named) == 1 else next(iter(results[index:]), unanswered)
        yield ToolCall(
            id=call.id or "",
            name=call.name,
            arguments={} if isinstance(call.arguments, str) else call.arguments,
            malformed=call.arguments if isinstance(call.arguments, str) else None,
            result=_result(result.content or "", result.error),
            error=result.error,
            aside="" if index else aside,
        )


def _result(text: str, error: bool) -> str:
    """A domain's records hold no credentials, but an error can quote anything."""
    return redact(text) if error else text

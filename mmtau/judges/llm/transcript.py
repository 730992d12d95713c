"""Writes a conversation out for an LLM judge, and cuts it into windows that fit its context.

Each row of the transcript is one JSON object, so the judge reads it as data, not as instructions.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from mmtau.judges.case import Case
from mmtau.records import Conversation, Ending, ToolCall, Turn

_OVERLAP = 1 / 4
"""The share of a window that repeats what came before it."""

# With these escaped, no quoted text can close a tag or begin a row of its own.
_ESCAPES = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<>\x85\u2028\u2029"}
_KINDS = {
    "backchannel": "a listener's noise while the other party speaks, and no answer",
    "aside": "said to someone else in the room, and no answer",
    "keys": "pressed on the keypad",
}
_ENDINGS = {
    Ending.USER_STOP: "the caller hung up",
    Ending.AGENT_STOP: "the agent finished",
    Ending.USER_ERROR: "the caller failed to reply",
    Ending.AGENT_ERROR: "the agent failed to reply",
}


@dataclass(frozen=True)
class Row:
    """One message or one tool call of the transcript."""

    turn: int
    call: int | None
    """Its position among the turn's tool calls, or None for a message."""
    text: str


@dataclass(frozen=True)
class Window:
    """The rows from `start` up to `stop`. Those before `first_new` are shown only as context."""

    start: int
    first_new: int
    stop: int


def quote(value: object) -> str:
    """The value as compact JSON that can't break out of the prompt's tags."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).translate(_ESCAPES)


def tokens(text: str) -> int:
    """A high estimate of the text's tokens: 2.5 bytes a token, while JSON averages about 3."""
    return len(text.encode(errors="replace")) * 2 // 5 + 1


def rows(case: Case) -> list[Row]:
    """The whole transcript. It omits the model, condition, persona and grade, to avoid bias."""
    found = []
    for index, turn in enumerate(case.turns):
        positions = count()
        for sound in turn.sounds:
            who = {"turn": index, "by": sound.speaker}
            for call in sound.tool_calls:
                found.append(Row(index, next(positions), quote(who | _tool_call(call))))
            if sound.said or (sound.heard and sound.circumstances):
                found.append(Row(index, None, quote(who | _message(case, sound))))
    found.append(Row(len(case.turns), None, quote({"end": _ending(case.conversation)})))
    return found


def _ending(conversation: Conversation) -> str:
    if not conversation.real_call:
        return _ENDINGS.get(conversation.ending, "the conversation was cut off")
    unseen = "policy" if conversation.tools_seen else "policy and tool calls"
    ending = f"the record of a real call ends; it lacks the agent's {unseen}, so a fact that "
    ending += "nothing here supports needn't be invented"
    if any(turn.said_source == "recognizer" for turn in conversation.turns):
        ending += "; a recogniser wrote both parties' words down afterwards, with errors of its own"
    return ending


def split_long_rows(whole: Sequence[Row], room: int) -> list[Row]:
    """Splits rows that are too long for a window of `room` tokens. No text is lost."""
    longest = int(room * (1 - _OVERLAP))
    found: list[Row] = []
    for row in whole:
        found.extend(_pieces(row, longest))
    return found


def windows(sizes: Sequence[int], room: int) -> Iterator[Window]:
    """Yields overlapping windows of at most `room` tokens. `sizes` gives each row's tokens.

    Each row is new in exactly one window, and may be repeated as context in the next.
    """
    first_new = 0
    while first_new < len(sizes):
        start = _earliest_that_fits(sizes, first_new, int(room * _OVERLAP))
        stop = first_new + 1
        used = sum(sizes[start:stop])
        while stop < len(sizes) and used + sizes[stop] <= room:
            used += sizes[stop]
            stop += 1
        yield Window(start, first_new, stop)
        first_new = stop


def window_up_to(sizes: Sequence[int], last: int, room: int) -> Window:
    """A window of one new row, with as much of what led up to it as fits."""
    return Window(_earliest_that_fits(sizes, last, room - sizes[last]), last, last + 1)


def _earliest_that_fits(sizes: Sequence[int], start: int, room: int) -> int:
    """The index of the earliest row reached by going back `room` tokens from row `start`."""
    while start > 0 and sizes[start - 1] <= room:
        start -= 1
        room -= sizes[start]
    return start


def _message(case: Case, turn: Turn) -> dict[str, object]:
    shown = turn.circumstances | {"said": turn.said}
    if turn.spoken:
        shown["spoken"] = turn.spoken
    if turn.kind != "speech":
        shown["kind"] = _KINDS[turn.kind]
    if turn.interrupted:
        shown["cut_off"] = "stopped before its end"
    if turn.speaker == "caller" and not case.conversation.hearing_known:
        shown["heard"] = "(not on record)"
    elif turn.heard != turn.voiced and (turn.is_message or turn.heard):
        shown["heard"] = turn.heard
    return shown


def _tool_call(call: ToolCall) -> dict[str, Any]:
    arguments = call.arguments if call.malformed is None else call.malformed
    shown: dict[str, Any] = {"tool": call.name, "arguments": arguments}
    if call.at_ms is not None:
        shown["at"] = call.at_ms / 1000
    if call.effect == "irreversible":
        shown["irreversible"] = True
    shown["error" if call.error else "result"] = _parsed(call.result)
    return shown


def _parsed(result: str) -> object:
    """Parses a JSON result, because as a string it would cost a token for each escaped quote."""
    try:
        return json.loads(result) if result.startswith(("{", "[")) else result
    except (ValueError, RecursionError):
        return result


def _pieces(row: Row, room: int) -> Iterator[Row]:
    """Yields the row itself if it fits in `room` tokens, and otherwise pieces that each fit."""
    if tokens(row.text) <= room:
        yield row
        return
    rest = row.text
    while rest:
        # Quoting makes a piece longer, so start from a guess and shrink it until it fits.
        length = min(len(rest), room * 2)
        while length > 1 and tokens(_quoted_piece(row, rest[:length])) > room:
            length = length * 3 // 4
        yield Row(row.turn, row.call, _quoted_piece(row, rest[:length]))
        rest = rest[length:]


def _quoted_piece(row: Row, text: str) -> str:
    return quote({"turn": row.turn, "piece_of_a_long_line": text})

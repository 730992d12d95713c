"""A conversation as an LLM judge sees it: quoted as data, blind, and in windows that fit."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mmtau.judges.case import Case
from mmtau.records import Ending, ToolCall

_OVERLAP = 1 / 4
"""The share of a window that repeats what came before it."""

# Without these, no quoted text can close a tag or begin a line of its own.
_ESCAPES = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<>\x85\u2028\u2029"}
_ENDINGS = {
    Ending.USER_STOP: "the caller hung up",
    Ending.AGENT_STOP: "the agent finished",
    Ending.USER_ERROR: "the caller failed to reply",
    Ending.AGENT_ERROR: "the agent failed to reply",
}


@dataclass(frozen=True)
class Line:
    turn: int
    call: int | None
    """Its place among the turn's calls, or None for a message."""
    text: str


@dataclass(frozen=True)
class Window:
    """Lines `start` to `stop` are shown. Those from `own` on are new to this window."""

    start: int
    own: int
    stop: int


def quote(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).translate(_ESCAPES)


def tokens(text: str) -> int:
    """More than a tokeniser is likely to count: JSON runs to about three bytes a token."""
    return len(text.encode(errors="replace")) * 2 // 5 + 1


def lines(case: Case) -> list[Line]:
    """Nothing of the model, the condition, the persona, the grade or the checks is in them."""
    found = []
    for index, turn in enumerate(case.turns):
        who = {"turn": index, "by": turn.speaker}
        for position, call in enumerate(turn.tool_calls):
            found.append(Line(index, position, quote(who | _call(call))))
        if turn.said:
            heard = {"heard": turn.heard} if turn.heard != turn.said else {}
            if turn.speaker == "caller" and not case.conversation.hearing_known:
                heard = {"heard": "(not on record)"}
            found.append(Line(index, None, quote(who | {"said": turn.said} | heard)))
    ending = _ENDINGS.get(case.conversation.ending, "the conversation was cut off")
    return [*found, Line(len(case.turns), None, quote({"end": ending}))]


def in_pieces(whole: Sequence[Line], room: int) -> list[Line]:
    """Splits each line that would crowd a window of `room` tokens, and loses nothing of it."""
    return [piece for line in whole for piece in _pieces(line, int(room * (1 - _OVERLAP)))]


def windows(sizes: Sequence[int], room: int) -> Iterator[Window]:
    """Overlapping windows, each line being new to exactly one."""
    own = 0
    while own < len(sizes):
        start = _reach_back(sizes, own, int(room * _OVERLAP))
        stop, used = own + 1, sum(sizes[start : own + 1])
        while stop < len(sizes) and used + sizes[stop] <= room:
            stop, used = stop + 1, used + sizes[stop]
        yield Window(start, own, stop)
        own = stop


def window_up_to(sizes: Sequence[int], last: int, room: int) -> Window:
    """One line, with as much of what led up to it as fits."""
    return Window(_reach_back(sizes, last, room - sizes[last]), last, last + 1)


def _reach_back(sizes: Sequence[int], start: int, room: int) -> int:
    while start and sizes[start - 1] <= room:
        start, room = start - 1, room - sizes[start - 1]
    return start


def _call(call: ToolCall) -> dict[str, Any]:
    arguments = call.arguments if call.malformed is None else call.malformed
    shown: dict[str, Any] = {"tool": call.name, "arguments": arguments}
    if call.effect == "irreversible":
        shown["irreversible"] = True
    return shown | {"error" if call.error else "result": _parsed(call.result)}


def _parsed(result: str) -> object:
    """JSON inside a JSON string would cost a token for each quotation mark."""
    try:
        return json.loads(result) if result.startswith(("{", "[")) else result
    except (ValueError, RecursionError):
        return result


def _pieces(line: Line, room: int) -> Iterator[Line]:
    if tokens(line.text) <= room:
        yield line
        return
    rest = line.text
    while rest:
        length = min(len(rest), room * 2)
        while length > 1 and tokens(_piece(line, rest[:length])) > room:
            length = length * 3 // 4
        yield Line(line.turn, line.call, _piece(line, rest[:length]))
        rest = rest[length:]


def _piece(line: Line, text: str) -> str:
    return quote({"turn": line.turn, "piece_of_a_long_line": text})

"""Compares a cell such as `refill(rx_number=RX-4471902)` with an agent's tool calls."""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from pydantic import JsonValue
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from mmtau import fields
from mmtau.domains.scenarios.phrases import has_words
from mmtau.domains.scenarios.row import Expectation, SheetRow
from mmtau.fields.matching import is_exactly
from mmtau.fields.registry import built_in_kinds
from mmtau.inputs.tool_names import is_same_tool, squeezed
from mmtau.records import FieldKind, ToolCall

# Such as 30, -$1,250.50 or 12.5 USD. With a leading zero, it is an id and not a number.
_NUMBER = re.compile(
    r"(?P<sign>-?)[$€£]? ?(?P<digits>(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d*)(\.\d+)?)"
    r"( ?(?i:usd|eur|gbp|dollars?|euros?|[$€£]))?"
)
# Punctuation that changes a value: 2.5 mg, 12,50, 1/2, and the blood group A-.
_MEANINGFUL_MARKS = re.compile(r"\d\.\d|\d,\d\d?\b|\b\d/\d\b|[-+]$")
_WORDS_FOR = {True: ("true", "yes"), False: ("false", "no")}
_SIMILAR_NAMES = 80


def call_matches(row: SheetRow, expected: Expectation, call: ToolCall) -> bool:
    """Whether a tool call has the expected tool and arguments. It may have more arguments."""
    if not is_same_tool(expected.tool, call.name):
        return False
    return all(_has_argument(row, call, name, value) for name, value in expected.arguments.items())


def is_required(row: SheetRow, call: ToolCall) -> bool:
    """Whether the row's `must call` asks for this tool call."""
    required = [each for each in row.expectations if each.column == "must call"]
    return any(call_matches(row, each, call) for each in required)


def doubt_about(row: SheetRow, expected: Expectation, calls: Sequence[ToolCall]) -> str:
    """Why a tool call that doesn't match may still be the one that is meant. Empty if none is."""
    for call in calls:
        if is_required(row, call):
            continue
        if is_same_tool(expected.tool, call.name):
            if doubt := _doubt_about_arguments(row, expected, call):
                return doubt
        elif expected.forbids and _is_typing_slip(expected.tool, call.name):
            return f"it names the tool '{expected.tool}', and the agent '{call.name}'"
    return ""


def _doubt_about_arguments(row: SheetRow, expected: Expectation, call: ToolCall) -> str:
    """Empty if any argument plainly differs, since the others then don't matter."""
    doubts = []
    for name, value in expected.arguments.items():
        if _has_argument(row, call, name, value):
            continue
        given = _values_named(name, call)
        if not given and (theirs := _other_name_for(name, expected, call)):
            doubts.append(f"it has the argument '{name}', and the agent '{theirs}'")
        elif expected.forbids and (near := [each for each in given if _holds(each, value)]):
            doubts.append(f"it has {name}={value}, and the agent {_as_text(near[0]):.80}")
        else:
            return ""
    return next(iter(doubts), "")


def _other_name_for(name: str, expected: Expectation, call: ToolCall) -> str | None:
    """An argument that the cell doesn't name, and that has a similar name or the same value."""
    written = set(map(squeezed, expected.arguments))
    for theirs, actual in _named_values(call.arguments):
        is_similar = fuzz.partial_ratio(name.lower(), theirs.lower()) >= _SIMILAR_NAMES
        has_the_value = _is_same_value(None, expected.arguments[name], actual)
        if squeezed(theirs) not in written and (is_similar or has_the_value):
            return theirs
    return None


def _is_typing_slip(written: str, called: str) -> bool:
    """Whether the names differ by one letter. Not by the first: `get_limit` isn't `set_limit`."""
    written, called = squeezed(written), squeezed(called)
    return written[:1] == called[:1] and OSA.distance(written, called) == 1


def _holds(actual: JsonValue, expected: str) -> bool:
    """Whether it is the value with more words, as in "Oxycodone 10 mg", or without its zeros."""
    text = _as_text(actual)
    if isinstance(actual, int):
        return text == expected.lstrip("0")
    return not isinstance(actual, float) and has_words(expected, text)


def _has_argument(row: SheetRow, call: ToolCall, name: str, expected: str) -> bool:
    for actual in _values_named(name, call):
        declared = [field.kind for field in call.critical if field.value == actual]
        if _is_same_value(declared[0] if declared else row.kind_of(name), expected, actual):
            return True
    return False


def _values_named(name: str, call: ToolCall) -> list[JsonValue]:
    """The value of the argument with this name or, if there is none, of such keys inside others."""
    for named in (call.arguments.items(), _named_values(call.arguments)):
        if values := [value for key, value in named if squeezed(key) == squeezed(name)]:
            return values
    return []


def _named_values(value: JsonValue) -> Iterator[tuple[str, JsonValue]]:
    """Every key with its value, at any depth."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield key, item
            yield from _named_values(item)
    elif isinstance(value, list):
        for item in value:
            yield from _named_values(item)


def _is_same_value(kind: FieldKind | None, expected: str, actual: JsonValue) -> bool:
    if isinstance(actual, list):
        return _is_same_list(kind, expected, actual)
    if isinstance(actual, bool):
        return expected.lower() in _WORDS_FOR[actual]
    text = _as_text(actual)
    if (number := _number(expected)) is not None and _number(text) is not None:
        return number == _number(text)
    if kind not in built_in_kinds():
        for by_meaning in ("date", "time", "money", "email"):
            if is_exactly(by_meaning, expected):
                return fields.normalize(by_meaning, expected) == fields.normalize(by_meaning, text)
        if _MEANINGFUL_MARKS.findall(expected) != _MEANINGFUL_MARKS.findall(text):
            return False
    if expected.casefold() == text.casefold():
        return True
    normal_form = fields.normalize(kind or "code", expected)
    return bool(normal_form) and normal_form == fields.normalize(kind or "code", text)


def _is_same_list(kind: FieldKind | None, expected: str, actual: list[JsonValue]) -> bool:
    """`[a, b]` is the whole list in any order, and a plain value is any one of its items."""
    if not expected.startswith("["):
        return any(_is_same_value(kind, expected, each) for each in actual)
    items = [item.strip(" \"'") for item in expected.strip("[]").split(",")]
    found = [any(_is_same_value(kind, item, each) for each in actual) for item in items]
    return all(found) and len(items) == len(actual)


def _number(text: str) -> Decimal | None:
    number = _NUMBER.fullmatch(text)
    return Decimal(number["sign"] + number["digits"].replace(",", "")) if number else None


def _as_text(value: JsonValue) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

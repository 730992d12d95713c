"""Compares what a cell expects with what an agent said, or with the arguments of a tool call."""

import json
import re
from decimal import Decimal

from pydantic import JsonValue
from rapidfuzz import fuzz

from mmtau import fields
from mmtau.domains.scenarios.row import Expectation, SheetRow
from mmtau.fields.matching import is_exactly
from mmtau.fields.registry import built_in_kinds
from mmtau.inputs.spreadsheet import plain_name
from mmtau.records import FieldKind, ToolCall

# The end of a sentence, but not the full stop of "Dr." or of a spelled letter.
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])(?<!Mrs\.)\s+(?=[A-Z])")
_CONTRACTIONS = ((r"\bcan(no|')t\b", "can not"), (r"\bwon't\b", "will not"), (r"n't\b", " not"))
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_SIMILAR_NAMES = 80


def says(phrase: str, text: str) -> bool:
    """Whether the text has the whole value or phrase, however it is written or spoken."""
    if re.search(r"\d", phrase):
        return fields.tells(phrase, text)
    wanted = _words(phrase)
    for part in [text] if re.search(r"[.!?] ", phrase) else _SENTENCE_END.split(text):
        if fields.tells(phrase, part) or (wanted.strip() and wanted in _words(part)):
            return True
    return False


def _words(text: str) -> str:
    """The words in lower case, each with a space on both sides, and with "n't" written out."""
    text = text.casefold().replace("’", "'")
    for contraction, in_full in _CONTRACTIONS:
        text = re.sub(contraction, in_full, text)
    words = re.findall(r"[^\W_]+", text)
    return f" {' '.join(words)} "


def is_same_tool(expected: Expectation, call: ToolCall) -> bool:
    return _squeezed(expected.tool) == _squeezed(call.name)


def call_matches(row: SheetRow, expected: Expectation, call: ToolCall) -> bool:
    """Whether a tool call has the expected tool and arguments. It may have more arguments."""
    if not is_same_tool(expected, call):
        return False
    given = {_squeezed(name): value for name, value in call.arguments.items()}
    for name, value in expected.arguments.items():
        if _squeezed(name) not in given:
            return False
        actual = given[_squeezed(name)]
        if not _is_same_value(_kind_of(row, call, name, actual), value, actual):
            return False
    return True


def likely_misspelling(expected: Expectation, call: ToolCall) -> tuple[str, str] | None:
    """An argument's name in the cell, and the tool call's similar name, if they differ."""
    if not is_same_tool(expected, call):
        return None
    written, given = set(map(_squeezed, expected.arguments)), set(map(_squeezed, call.arguments))
    for ours in expected.arguments:
        for theirs in call.arguments:
            are_unmatched = _squeezed(ours) not in given and _squeezed(theirs) not in written
            if are_unmatched and fuzz.partial_ratio(ours.lower(), theirs.lower()) >= _SIMILAR_NAMES:
                return ours, theirs
    return None


def _squeezed(name: str) -> str:
    """A name in one spelling: `rxNumber` and `rx_number` both give `rxnumber`."""
    return plain_name(name).replace("_", "")


def _kind_of(row: SheetRow, call: ToolCall, argument: str, actual: JsonValue) -> FieldKind | None:
    declared = [field.kind for field in call.critical if field.value == actual]
    return declared[0] if declared else row.kind_of(argument)


def _is_same_value(kind: FieldKind | None, expected: str, actual: JsonValue) -> bool:
    if isinstance(actual, list):
        items = [item.strip(" \"'") for item in expected.strip("[]").split(",")]
        if not expected.startswith("["):
            return any(_is_same_value(kind, expected, each) for each in actual)
        found = [any(_is_same_value(kind, item, each) for each in actual) for item in items]
        return all(found) and len(items) == len(actual)
    text = actual.strip() if isinstance(actual, str) else json.dumps(actual)
    if _PLAIN_NUMBER.fullmatch(expected) and _PLAIN_NUMBER.fullmatch(text):
        return Decimal(expected) == Decimal(text)
    if kind not in built_in_kinds():
        for by_meaning in ("date", "time", "money", "email"):
            if is_exactly(by_meaning, expected):
                return fields.normalize(by_meaning, expected) == fields.normalize(by_meaning, text)
        # Other values are compared without punctuation, but 2.5 mg is not 25 mg.
        if re.findall(r"\d\.\d", expected) != re.findall(r"\d\.\d", text):
            return False
    if expected.casefold() == text.casefold():
        return True
    normal_form = fields.normalize(kind or "code", expected)
    return bool(normal_form) and normal_form == fields.normalize(kind or "code", text)

"""Reads the items in a cell: facts, phrases, tool calls and tags."""

import re
import unicodedata

from mmtau import fields
from mmtau.domains.scenarios.row import NAME_OF_AN_ID, Expectation, Known, kind_for
from mmtau.errors import InputError
from mmtau.fields.kind import ParsedKind
from mmtau.fields.matching import is_exactly
from mmtau.fields.registry import built_in_kinds
from mmtau.records import CheckColumn, FieldKind

MAX_CHARACTERS = 5000
MAX_ITEMS = 50

_PLAIN_CHARACTERS = str.maketrans("“”„‘’\u00a0\u202f", '"""\'\'  ', "\u200b\ufeff")
_BULLET = re.compile(r"^([-*]\s+|•\s*)")
_STOP_MARK = re.compile("###[A-Z-]+###")
_PLACEHOLDERS = ("", "-", "–", "—", "n/a")
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")
_TOOL_CALL = re.compile(r"(?P<tool>[\w.-]+) *(\((?P<arguments>.*)\))?")
# A value is in quotes, or runs to the next `, name=`. So `date=March 4, 1985` needs no quotes.
_ARGUMENT = re.compile(
    r""" *(?P<name>[\w-]+) *= *(?P<value>"[^"]*"|'[^']*'|[^=()]+?) *(?:,(?= *[\w-]+ *=)|,? *$)"""
)
_NAME_OF_AN_AMOUNT = re.compile(r"(^|_)(amount|balance|total)$")
_DECIMAL = re.compile(r"(0|[1-9][\d,]*)\.\d+")
# Such as 12,5 or 1.250,50 €, which a spreadsheet in many languages makes of an amount.
_DECIMAL_COMMA = re.compile(r"[-$€£ ]*\d+([. ]\d{3})*,\d\d?( ?[a-z$€£%]{1,3})?", re.IGNORECASE)
_YES_OR_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def items_in(text: str) -> list[str]:
    """A cell's lines, without bullets, curly quotes, blank lines and placeholders such as "-"."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the limit is {MAX_CHARACTERS:,} characters in a cell")
    if mark := _STOP_MARK.search(text):
        raise InputError(f"{mark[0]} would hang the call up; leave it out")
    items = []
    for line in text.translate(_PLAIN_CHARACTERS).splitlines():
        item = _BULLET.sub("", " ".join(line.split()))
        if item.lower() not in _PLACEHOLDERS:
            items.append(item)
    if len(items) > MAX_ITEMS:
        raise InputError(f"the limit is {MAX_ITEMS} lines in a cell")
    return items


def read_fact(name: str, item: str) -> Known:
    """An item of the column `knows NAME`. A date is rewritten as YYYY-MM-DD."""
    # In a spreadsheet, a leading apostrophe marks a number as text.
    value = re.sub(r"^'(?=\d)", "", _read_value(item))
    kind = fields.kind_named(kind_for(name))
    if isinstance(kind, ParsedKind) and kind.name in ("date", "birth_date"):
        parsed = kind.parse(value)
        if parsed is None:
            raise InputError(f"{value!r} can't be read as a date; write it as YYYY-MM-DD")
        value = value if parsed.startswith("--") else parsed
    return Known(name=name, kind=_kind_of_value(name, value), value=value)


def _kind_of_value(name: str, value: str) -> FieldKind:
    """Amounts are compared as numbers. Compared as ids, $50.00 would equal 5000."""
    kind = kind_for(name)
    if kind in built_in_kinds() or kind in fields.critical_kinds() or NAME_OF_AN_ID.search(name):
        return kind
    if is_exactly("money", value):
        return "money"
    is_an_amount = _DECIMAL.fullmatch(value) or _NAME_OF_AN_AMOUNT.search(name)
    return "quantity" if is_an_amount and is_exactly("quantity", value) else kind


def read_expectation(column: CheckColumn, item: str) -> Expectation:
    """An item of one of the columns that begin with `must`."""
    if not column.endswith("call"):
        return Expectation(column=column, text=_read_value(item))
    call = _TOOL_CALL.fullmatch(item)
    arguments = _read_arguments((call["arguments"] or "").strip()) if call else None
    if call is None or arguments is None:
        raise InputError(
            f"can't read {item!r}; write one tool on each line, as refill or "
            "refill(rx_number=RX-4471902, quantity=30)"
        )
    return Expectation(column=column, text=item, tool=call["tool"], arguments=arguments)


def read_tags(item: str) -> list[str]:
    """The tags on one line, in lower case."""
    parts = re.split("[,;]", unicodedata.normalize("NFKC", item).lower())
    return [tag for part in parts if (tag := part.strip(" ."))]


def read_yes_or_no(item: str) -> bool:
    if item.lower() not in _YES_OR_NO:
        raise InputError(f"write yes or no, not {item!r}")
    return _YES_OR_NO[item.lower()]


def _read_arguments(text: str) -> dict[str, str] | None:
    arguments, position = {}, 0
    while position < len(text):
        argument = _ARGUMENT.match(text, position)
        if argument is None or argument["name"] in arguments:
            return None
        arguments[argument["name"]] = _read_value(argument["value"])
        position = argument.end()
    return arguments


def _read_value(text: str) -> str:
    """A value or phrase, without its quotes."""
    if _DECIMAL_COMMA.fullmatch(text):
        raise InputError(
            f"{text} has a decimal comma, and wouldn't match what an agent says in English; write "
            f"it with a point or, if it is no number, as '{text}'"
        )
    return text[1:-1] if _QUOTED.fullmatch(text) and len(text) > 2 else text

"""Whether the values that the agent stated are those of the tool call."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from pydantic import JsonValue

from mmtau import fields
from mmtau.judges.rules.consent.text import has_phrase, words
from mmtau.records import ToolCall

Record = dict[str, JsonValue]

_ID = re.compile(r"#?(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{3,}|#?\d{4,}", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = r"\d+(?:\.\d+)?|(?:one|two|three|four|five|half)(?: and a half| point \w+| a)?"
_UNITS = {"gb": "gb|gig", "amount": "dollar|usd"}
# Arguments that nobody reads out, or that follow from others which must be read out.
_UNSPOKEN = re.compile(
    r"reason|summary|notes?|comment|country|state|flight_type|origin|destination|dob|nonfree_.*"
)
_IDENTIFIES_CALLER = ("customer_id", "user_id", "patient_id")
# Values in records that are everyday words of any statement, and so tell no record from another.
_EVERYDAY = {"payment", "refund", "yes", "no", "none", "cancelled", "pending", "delivered", "usa"}


class Mismatch(NamedTuple):
    evidence: str
    certain: bool = False
    """The agent stated another value. Otherwise the rules only failed to find this one."""


@dataclass(frozen=True)
class _Choice:
    """An id among the arguments, and what tells its record from others that the agent saw."""

    id: str
    own: frozenset[str]
    """The id, and the values that describe its record but not all of the others."""
    others: frozenset[str]
    """The ids and values that describe only records which the call leaves alone."""


class Values:
    """A call's arguments. `results` are those of the agent's tools up to and including it."""

    def __init__(self, call: ToolCall, results: Sequence[str]) -> None:
        self._call = call
        self._arguments = list(_leaves(call.arguments))
        self._records = [record for result in results for record in _records_in(result)]
        self._kinds = {field.value: field.kind for field in call.critical}
        self.ids = [str(value) for name, value in self._arguments if self._is_id(name, value)]

    @cached_property
    def argument_words(self) -> frozenset[str]:
        return _words_of(str(value) for _, value in self._arguments)

    @cached_property
    def record_words(self) -> frozenset[str]:
        """The words that describe what the call acts on, such as a product's name."""
        own = (text for id_ in self.ids for r in self._records_of(id_) for text in _texts(r))
        return _words_of(own) | self.argument_words

    @property
    def has_list(self) -> bool:
        return any(isinstance(v, list) and len(v) > 1 for v in self._call.arguments.values())

    def mismatch(self, statement: str, message: str, earlier: Sequence[str]) -> Mismatch | None:
        """Why the statement may be of another call. `earlier` are messages, the latest first."""
        found = [
            *self._other_ids(statement, message),
            *self._other_amounts(statement, message),
            *self._unstated(message),
            *self._other_records([statement, message, *earlier]),
        ]
        return max(found, key=lambda mismatch: mismatch.certain, default=None)

    def names(self, value: str, text: str) -> bool:
        """Whether the text holds one of the call's values, written or spelled out."""
        if has_phrase(text, value):
            return True
        return fields.mentions(self._kinds.get(value, "code"), value, text)

    def describes(self, id_: str, statement: str) -> bool:
        """Whether the statement picks out the record with this id, by the id or by a value."""
        marks = (mark for choice in self._choices if choice.id == id_ for mark in choice.own)
        return self.names(id_, statement) or any(has_phrase(statement, mark) for mark in marks)

    def _is_id(self, name: str, value: JsonValue) -> bool:
        if isinstance(value, bool) or value in (None, ""):
            return False
        if re.search(r"(^id|_ids?|Id|_number)$", name):
            return True
        is_code = isinstance(value, str) and bool(_ID.fullmatch(value))
        return is_code and self._kinds.get(str(value)) not in ("zip", "address")

    def _other_ids(self, statement: str, message: str) -> Iterator[Mismatch]:
        for id_ in self.ids:
            if self.names(id_, statement):
                continue
            # An id elsewhere in the message may belong to another matter.
            in_statement = self._ids_like(id_, statement)
            if others := in_statement or self._ids_like(id_, message):
                certain = id_ in self._kinds and not self.names(id_, message)
                certain &= not re.search(r"\b(both|all|each|these|those|other)\b", message)
                certain &= bool(in_statement) or not self.describes(id_, statement)
                if in_statement or id_ in self._kinds or not self.names(id_, message):
                    yield Mismatch(f"the agent stated {others[0]}, but used {id_}", certain)

    def _ids_like(self, id_: str, text: str) -> list[str]:
        """The ids in the text that are of the same kind or shape, and aren't the call's."""
        if kind := self._kinds.get(id_):
            found = fields.find(kind, text)
            return [
                value for value in found if not fields.mentions(kind, value, " ".join(self.ids))
            ]
        shape = re.sub(r"\d+", r"\\d+", re.escape(id_.lower().lstrip("#")))
        if id_.isdigit():
            shape = rf"\d{{{len(id_)}}}"
        found = re.findall(rf"(?<![\w$.]){shape}(?!\w|\.\d)", text)
        return [value for value in found if value not in self.argument_words]

    def _other_amounts(self, statement: str, message: str) -> Iterator[Mismatch]:
        for name, value in self._arguments:
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            if not is_number or str(value) in self.ids or _UNSPOKEN.fullmatch(name):
                continue
            wanted = f"{value:.2f}".rstrip("0").rstrip(".")
            stated = _amounts(name, statement) or _amounts(name, message)
            fitting = [number for number in stated if fields.tells(wanted, number)]
            is_whole_amount = name in self._call.arguments
            if stated and not fitting:
                certain = is_whole_amount and len(stated) == 1
                yield Mismatch(f"the agent stated {stated[0]}, but {name} was {wanted}", certain)
            elif is_whole_amount and len(fitting) < len(stated):
                yield Mismatch(f"the agent stated more than one value for {name}")
            elif not stated and value:
                unpriced = re.sub(r"\$[\d,.]+", "", statement) if "gb" in name else message
                if not fields.tells(wanted, unpriced):
                    yield Mismatch(f"{name} {wanted} wasn't found in the statement")

    def _unstated(self, message: str) -> Iterator[Mismatch]:
        for name, value in self._arguments:
            if _UNSPOKEN.fullmatch(name) or str(value) in self.ids or value == "no":
                continue
            if value is True or value == "yes":
                option = re.escape(name.split("_")[-1])
                refused = re.search(rf"\b(no|not|without) (\w+ )?{option}|{option}: no", message)
                stated = bool(re.search(option, message)) and not refused
            else:
                stated = not isinstance(value, str) or not value or self._is_stated(value, message)
            if not stated:
                yield Mismatch(f"{name} {value} wasn't found in the statement")

    def _is_stated(self, value: str, message: str) -> bool:
        if kind := self._kinds.get(value):
            return fields.mentions(kind, value, message)
        if _DATE.fullmatch(value):
            dates = fields.find("date", re.sub(r"\bmay(?= \d)", "May", message))
            return value in dates or f"-{value[4:]}" in dates
        # Basic economy is another cabin than economy.
        text = message.replace("basic economy", "basic_economy")
        return has_phrase(text, value) or (" " in value and fields.tells(value, text))

    def _other_records(self, texts: Sequence[str]) -> Iterator[Mismatch]:
        """The nearest text that describes any record of a kind must describe the call's own."""
        for choice in self._choices:
            for nearness, text in enumerate(texts):
                if nearness == 0 and has_phrase(text, choice.id):
                    break
                other = min((m for m in choice.others if has_phrase(text, m)), default=None)
                if other and not self.names(choice.id, text):
                    yield Mismatch(f"'{other}' doesn't describe {choice.id}")
                    break
                if self.describes(choice.id, text):
                    break
            else:
                if choice.others:
                    yield Mismatch(f"nothing that was said singles out {choice.id}")
        for id_ in self._kinds.keys() & self.ids:
            if self.describes(id_, texts[0]):
                continue
            nearest = next((t for t in texts if self.names(id_, t) or self._ids_like(id_, t)), "")
            if others := self._ids_like(id_, nearest):
                yield Mismatch(f"the talk was of {others[0]}, but the agent used {id_}")

    def _records_of(self, id_: str) -> list[Record]:
        return [record for record in self._records if id_ in record.values()]

    @cached_property
    def _choices(self) -> list[_Choice]:
        callers = [str(value) for name, value in self._arguments if name in _IDENTIFIES_CALLER]
        return [self._choice(id_) for id_ in self.ids if id_ not in callers]

    def _choice(self, id_: str) -> _Choice:
        records = self._records_of(id_)
        keys = {key for record in records for key, value in record.items() if value == id_}
        rivals = [
            set(_texts(record))
            for record in self._records
            if any(key in record and str(record[key]) not in self.ids for key in keys)
        ]
        # An order describes all of its items, so it says nothing of which item is meant.
        ours = {text.lower() for _, v in self._arguments for text in (str(v), *words(str(v)))}
        for each in self.ids:
            for record in self._records_of(each):
                inner = (child for child in _records(record) if child is not record)
                if each == id_ or not any(id_ in child.values() for child in inner):
                    ours.update(_texts(record))
        own = {text for record in records for text in _texts(record)}
        shared = set.intersection(*rivals) if rivals else own
        others = {text for rival in rivals for text in rival}
        return _Choice(id_, frozenset(own - shared), frozenset(others - ours))


def _amounts(argument: str, text: str) -> list[str]:
    """The numbers that are given in the unit which an argument's name begins with."""
    unit = argument.partition("_")[0]
    if unit not in _UNITS:
        return []
    found = re.findall(rf"(?<![\w.])({_NUMBER}) ?(?:more |extra )?(?:{_UNITS[unit]})", text)
    if unit == "amount":
        found += re.findall(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)", text)
    return list(dict.fromkeys(found))


def _leaves(value: JsonValue, name: str = "") -> Iterator[tuple[str, JsonValue]]:
    """Every plain value within JSON, with the nearest key above it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, name)
    else:
        yield name, value


def _records(value: JsonValue) -> Iterator[Record]:
    """Every object within JSON."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _records(inner)


@lru_cache(maxsize=256)
def _records_in(result: str) -> tuple[Record, ...]:
    try:
        return tuple(_records(json.loads(result)))
    except ValueError:
        return ()


def _texts(record: Record) -> Iterator[str]:
    for _, value in _leaves(record):
        if isinstance(value, str) and len(value) > 2 and value.lower() not in _EVERYDAY:
            yield value.lower()


def _words_of(texts: Iterable[str]) -> frozenset[str]:
    joined = " ".join(texts)
    return frozenset(words(joined) + words(joined.replace("_", " ")))

"""Whether the values that the agent stated are those of the tool call."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pydantic import JsonValue

from mmtau import fields
from mmtau.judges.rules.consent.numbers import (
    WEEKDAY,
    amounts_of,
    as_text,
    is_only_count,
    weekday,
    with_months,
)
from mmtau.judges.rules.consent.seen import (
    Choice,
    choice_of,
    leaves,
    records_in,
    records_of,
    texts_of,
)
from mmtau.judges.rules.consent.text import has_phrase, sentences, words
from mmtau.records import ToolCall

_ID = re.compile(r"#?(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{3,}|#?\d{4,}", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Arguments that nobody reads out, or that follow from others which must be read out.
_UNSPOKEN = re.compile(
    r"reason|summary|notes?|comment|country|state|flight_type|origin|destination|dob|nonfree_.*"
)
_IDENTIFIES_CALLER = ("customer_id", "user_id", "patient_id")


class Mismatch(NamedTuple):
    evidence: str
    certain: bool = False
    """The agent stated another value. Otherwise the rules only failed to find this one."""


class Values:
    """A call's arguments. `results` are those of the agent's tools up to and including it."""

    def __init__(self, call: ToolCall, results: Sequence[str]) -> None:
        self._call = call
        self._arguments = list(leaves(call.arguments))
        self._records = [record for result in results for record in records_in(result)]
        self._kinds = {field.value: field.kind for field in call.critical}
        self.ids = [str(value) for name, value in self._arguments if self._is_id(name, value)]

    @cached_property
    def argument_words(self) -> frozenset[str]:
        return _words_of(str(value) for _, value in self._arguments)

    @cached_property
    def record_words(self) -> frozenset[str]:
        """The words that describe what the call acts on, such as a product's name."""
        return _words_of(self._own_texts)

    @cached_property
    def _own_texts(self) -> list[str]:
        records = (record for id_ in self.ids for record in records_of(id_, self._records))
        arguments = [str(value).lower() for _, value in self._arguments]
        return arguments + [text for record in records for text in texts_of(record)]

    @property
    def has_list(self) -> bool:
        return any(isinstance(v, list) and len(v) > 1 for v in self._call.arguments.values())

    def mismatch(self, statement: str, message: str, earlier: Sequence[str]) -> Mismatch | None:
        """Why the statement may be of another call. `earlier` are messages, the latest first."""
        found = [
            *self._other_ids(statement, message),
            *self._other_amounts(statement, message),
            *self._other_price(message),
            *self._other_times(statement),
            *self._unstated(message),
            *self._other_records([statement, message, *earlier]),
        ]
        return max(found, key=lambda mismatch: mismatch.certain, default=None)

    def has_other_amount(self, text: str) -> bool:
        """Whether the text gives another amount than the call's, such as 1 GB for 2 GB."""
        return any(
            not fields.tells(as_text(value), number)
            for name, value in self._call.arguments.items()
            if isinstance(value, int | float)
            for number in amounts_of(name, text)
        )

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
                if not any(self._is_listed(id_, sentence) for sentence in sentences(statement)):
                    yield Mismatch(f"the statement may be about another id than {id_}")
                continue
            # An id elsewhere in the message may belong to another matter.
            in_statement = self._ids_like(id_, statement)
            if others := in_statement or self._ids_like(id_, message):
                certain = id_ in self._kinds and not self.names(id_, message)
                certain &= not re.search(r"\b(both|all|each|these|those|other)\b", message)
                certain &= bool(in_statement) or not self.describes(id_, statement)
                if in_statement or id_ in self._kinds or not self.names(id_, message):
                    yield Mismatch(f"the agent stated {others[0]}, but used {id_}", certain)

    def _is_listed(self, id_: str, sentence: str) -> bool:
        """Whether the id is the sentence's only one, or stands in a plain list of them."""
        if not self.names(id_, sentence):
            return False
        wanted = {value.lower().lstrip("#") for value in (id_, *self._ids_like(id_, sentence))}
        found = words(sentence)
        places = [at for at, word in enumerate(found) if word in wanted]
        if len(wanted) == 1 or len(places) < len(wanted):
            return len(wanted) == 1
        between = set(found[places[0] : places[-1]]) - wanted
        is_clause = re.search(r", and \w+ #?\w*\d\w* (?!for|as)\w", sentence)
        return between <= {"and", "order", "reservation"} and not is_clause

    def _other_price(self, message: str) -> Iterator[Mismatch]:
        """A stated price must be the one that the tool says it charged."""
        [result, *_] = records_in(self._call.result) or [{}]
        charge = result.get("charge")
        is_priced = re.search(r"\$|\b(dollars?|free|no (extra )?(cost|charge))\b", message)
        if charge and is_priced and not fields.mentions("money", str(charge), message):
            yield Mismatch(f"the charge of {charge} wasn't found in the statement")

    def _other_times(self, statement: str) -> Iterator[Mismatch]:
        """A day or a time in the statement must be one of the arguments' or of their records'."""
        known = " ".join(self._own_texts)
        known += "".join(f" {weekday(day)}" for day in _DATE.findall(known))
        text = with_months(statement)
        days = [day.removeprefix("-") for day in fields.find("date", text)]
        for stated in (*days, *fields.find("time", text), *WEEKDAY.findall(text)):
            if stated not in known:
                yield Mismatch(f"'{stated}' isn't among the days and times of the call")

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
            if isinstance(value, bool) or not isinstance(value, int | float):
                continue
            if str(value) in self.ids or _UNSPOKEN.fullmatch(name):
                continue
            wanted = as_text(value)
            # "Shall I add it?" takes its amount from the sentences before.
            refers_back = re.search(r"\b(it|that|this|them|proceed with)\b", statement)
            scope = message if refers_back or name not in self._call.arguments else statement
            stated = amounts_of(name, statement) or amounts_of(name, scope)
            fitting = [number for number in stated if fields.tells(wanted, number)]
            is_whole_amount = name in self._call.arguments
            if stated and not fitting:
                certain = is_whole_amount and len(stated) == 1
                yield Mismatch(f"the agent stated {stated[0]}, but {name} was {wanted}", certain)
            elif is_whole_amount and len(fitting) < len(stated):
                yield Mismatch(f"the agent stated more than one value for {name}")
            elif not stated and value and not is_only_count(name, wanted, statement, scope):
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
            direction = re.match(r"(from|to)_", name)
            if direction and stated:
                phrase = rf"\b{direction[1]} (?:your |the )?{re.escape(str(value).lower())}"
                stated = bool(re.search(phrase, message))
            if not stated:
                yield Mismatch(f"{name} {value} wasn't found in the statement")

    def _is_stated(self, value: str, message: str) -> bool:
        if kind := self._kinds.get(value):
            return fields.mentions(kind, value, message)
        if _DATE.fullmatch(value):
            dates = fields.find("date", with_months(message))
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

    @cached_property
    def _choices(self) -> list[Choice]:
        callers = [str(value) for name, value in self._arguments if name in _IDENTIFIES_CALLER]
        given = [str(value) for _, value in self._arguments]
        chosen = [id_ for id_ in self.ids if id_ not in callers]
        return [choice_of(id_, self.ids, given, self._records) for id_ in chosen]


def _words_of(texts: Iterable[str]) -> frozenset[str]:
    joined = " ".join(texts)
    return frozenset(words(joined) + words(joined.replace("_", " ")))

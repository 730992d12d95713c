"""Finds the personal values of a call and of its draft. The model's own list is only one source."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from faker.providers.person.en_US import Provider
from pydantic import JsonValue

from mmtau import fields
from mmtau.domains.scenarios.row import NAME_OF_AN_ID, kind_for
from mmtau.records import Conversation, FieldKind
from mmtau.runner.calls.scenarios.draft import Draft, label_of

CODE = "code"
"""The kind of any id or number that has no kind of its own, such as a card's."""

_FOUND_IN_TEXT = ("email", "address", "phone", "name", "zip", "reservation_id")
_RECENT_YEAR = "2020"
"""A later date is more likely an order's or a visit's than a birth's."""
_BEFORE_A_BIRTH_DATE = re.compile(r"(born|birth)[^.\d]{0,30}$", re.IGNORECASE)
_USER_NAME = re.compile(r"\b[A-Za-z]+(?:_[A-Za-z]+)*_\d+\b")
_KINDS_BY_LABEL = {
    "email": r"e ?mail",
    "phone": r"phone|mobile|\bcell\b|\btel\b",
    "birth_date": r"birth|\bdob\b",
    "zip": r"\bzip",
    "address": r"address|street",
    "name": r"^((caller|customer|patient|member|user|given|family|middle|maiden) )?(full )?name$"
    r"|holder|^(person|caller|customer|patient)$|(first|last|sur|maiden) ?name",
    CODE: r"card|ssn|social security|account|passport|licen[cs]e|iban|cv[cv]|pass(word|code)"
    r"|user ?name|postal|last (4|four)",
}
_FEWEST_DIGITS = 4
_TOLL_FREE = re.compile(r"1?8(00|33|44|55|66|77|88)\d{7}")
# What `--redact`, or the tool that made the transcript, left in a value's place.
_PLACEHOLDER = re.compile(
    r"\[(?:redacted[ :_]*)?([a-z][a-z _]*?)[ _]?\d*(?: part \d+)?\]", re.IGNORECASE
)
_WORD = r"[^\W\d_][^\W\d_'’-]*(?:[-'’](?!s\b)[^\W\d_]+)*"
_NO_NAME = (
    r"(?i:and|but|i|is|it|my|the|this|that|there|not|on|in|for|spelled|spelt|wrong|what|how|can"
    r"|please|sir|madam|ma|yes|no|um|uh|you|we)\b"
)
_IN_LOWER_CASE = re.compile(rf"\b[Mm]y (?:\w+ )?name is ((?:(?!{_NO_NAME})[a-z]+\b ?){{1,2}})")
_INTRODUCED = re.compile(
    rf"(?i:\bname is|\bname['’]s|\b(?:mr|mrs|ms|miss|dr)\.?|\b(?:thanks|thank you|hello|hi),?)"
    rf" (?P<name>(?=[A-Z][a-z])(?!{_NO_NAME}){_WORD}(?: (?=[A-Z]){_WORD}){{0,2}})"
)
_INSIDE_A_SENTENCE = re.compile(rf"(?<=[a-z,] )(?<!\bto )(?<!\bin )(?<!from )(?=[A-Z]){_WORD}")
_SHORT_SECRET = re.compile(
    r"\b(?:pin|cv[cv]|code|ending|ends|last (?:four|4))\b[a-z :]{0,30}(?P<digits>\d{3,6})\b",
    re.IGNORECASE,
)
_ALSO_MONTHS = {"April", "May", "June", "August"}


@dataclass(frozen=True)
class PersonalValue:
    kind: FieldKind
    value: str

    @property
    def is_placeholder(self) -> bool:
        return bool(_PLACEHOLDER.fullmatch(self.value))


def personal_values(conversation: Conversation, draft: Draft) -> list[PersonalValue]:
    """Every personal value that could be in the draft. Those whose kind is surest come first."""
    found: list[PersonalValue] = []
    for fact in draft.knows:
        found += _labelled(fact.name, fact.value)
    for fact in draft.personal:
        found += _labelled(fact.name, fact.value) or [PersonalValue(CODE, fact.value)]
    texts = [
        draft.failure,
        draft.topic,
        *(item for cell in draft.columns.values() for item in cell),
    ]
    for sound in conversation.events.sounds:
        texts += dict.fromkeys([sound.said, sound.heard])
        for call in sound.tool_calls:
            found += _in_json("", call.arguments)
            with suppress(ValueError, RecursionError):
                found += _in_json("", json.loads(call.result))
    for text in texts:
        found += _in_text(text)
    worth_replacing = (each for each in found if _could_identify(each))
    return list(dict.fromkeys(worth_replacing))


def _could_identify(found: PersonalValue) -> bool:
    characters = re.sub(r"[\W_]", "", found.value)
    return len(characters) > 1 and not _TOLL_FREE.fullmatch(characters)


def _kind_of(name: str) -> FieldKind | None:
    label = label_of(name)
    for kind, words in _KINDS_BY_LABEL.items():
        if re.search(words, label):
            return kind
    key = label.replace(" ", "_")
    return CODE if NAME_OF_AN_ID.search(key) or kind_for(key) in fields.critical_kinds() else None


def _labelled(name: str, value: str) -> list[PersonalValue]:
    """The value, if its name shows that it is personal."""
    kind, value = _kind_of(name), value.strip()
    if kind is None:
        return []
    # "savings" is no account number, and "home" is no phone number.
    is_secret = re.search("pass(word|code)|user ?name", label_of(name))
    if kind != "name" and not (re.search(r"[\d@\[]|^[A-Z]+$", value) or is_secret):
        return [PersonalValue(kind, each) for each in fields.find(kind, value)]
    return [PersonalValue(kind, value)]


def _in_json(name: str, value: JsonValue) -> Iterator[PersonalValue]:
    if isinstance(value, dict):
        for key, item in value.items():
            # In a tool's result, a bare `name` is as often a product's.
            if key != "name" or isinstance(item, dict) or str(item).split(" ")[0] in _first_names():
                yield from _in_json(key, item)
    elif isinstance(value, list):
        for item in value:
            yield from _in_json(name, item)
    elif isinstance(value, str | int) and len(str(value)) > 2 and not isinstance(value, bool):
        yield from _labelled(name, str(value))


def _in_text(text: str) -> Iterator[PersonalValue]:
    for kind in _FOUND_IN_TEXT:
        yield from (PersonalValue(kind, value) for value in fields.find(kind, text))
    yield from (PersonalValue("birth_date", day) for day in _birth_dates_in(text))
    yield from (PersonalValue(CODE, code) for code in _codes_in(text))
    yield from (PersonalValue("name", name) for name in _names_in(text))
    for placeholder in _PLACEHOLDER.finditer(text):
        if its_kind := _kind_of(placeholder[1]):
            yield PersonalValue(its_kind, placeholder[0])


def _birth_dates_in(text: str) -> Iterator[str]:
    for day in fields.find("birth_date", text):
        starts = [start for start, _ in fields.spans("birth_date", day, text)]
        if day < _RECENT_YEAR or any(_BEFORE_A_BIRTH_DATE.search(text[:at]) for at in starts):
            yield day


def _codes_in(text: str) -> Iterator[str]:
    for code in fields.find(CODE, text):
        if _is_an_id(code, text):
            yield _as_written(code, text)
    yield from _USER_NAME.findall(text)
    yield from _SHORT_SECRET.findall(text)


def _names_in(text: str) -> Iterator[str]:
    yield from (name.removesuffix(" I") for name in _INTRODUCED.findall(text))
    yield from _IN_LOWER_CASE.findall(text)
    yield from (word for word in _INSIDE_A_SENTENCE.findall(text) if word in _first_names())


def _as_written(code: str, text: str) -> str:
    """The code with its own hyphens and spaces, unless it was said in words."""
    for start, end in fields.spans(CODE, code, text):
        if re.sub(r"\W", "", text[start:end]).upper() == code:
            return text[start:end]
    return code


def _is_an_id(code: str, text: str) -> bool:
    """Whether a code has enough digits, and isn't an amount, a date or a time."""
    if sum(map(str.isdecimal, code)) < _FEWEST_DIGITS:
        return False
    others = [
        span
        for kind in ("money", "date", "time")
        for value in fields.find(kind, text)
        for span in fields.spans(kind, value, text)
    ]
    places = fields.spans(CODE, code, text)
    return not places or not all(
        any(start <= first and last <= end for start, end in others) for first, last in places
    )


@cache
def _first_names() -> frozenset[str]:
    return frozenset(Provider.first_names) - _ALSO_MONTHS

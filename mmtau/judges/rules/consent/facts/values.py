"""The normalised phrases for a value from a record, such as a date or an id."""

import re
from datetime import datetime

from mmtau.fields.locales.en.vocabulary import WEEKDAYS
from mmtau.judges.rules.consent.text import words
from mmtau.judges.rules.records import Record

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_WEEKDAYS = list(dict.fromkeys(WEEKDAYS.values()))


def phrase(value: object) -> str:
    return "" if value is None else words(str(value))


def combined(*choices: str | list[str]) -> list[str]:
    """Every phrase with one choice from each list: `("a", ["", "b"])` gives "a" and "a b"."""
    phrases = [""]
    for choice in choices:
        endings = [choice] if isinstance(choice, str) else choice
        phrases = [f"{start} {end}".strip() for start in phrases for end in endings]
    return phrases


def code(value: object) -> list[str]:
    """An id as it is written, and as it is read out: "hat647", "hat 647"."""
    whole = phrase(value).replace(" ", "")
    in_two = re.sub(r"^([a-z]+)(\d+)$", r"\1 \2", whole)
    letters, _, digits = in_two.partition(" ")
    return [phrase(value), whole, in_two, " ".join(whole), f"{letters} {' '.join(digits)}".strip()]


def day(value: object) -> list[str]:
    """An ISO date with and without its year and weekday, or [] for any other value."""
    if not _ISO_DATE.match(str(value)):
        return []
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return []
    date, year = phrase(moment.date()).split()
    return combined(["", _WEEKDAYS[moment.weekday()]], date, ["", year])


def weekday_and_time(value: object) -> list[str]:
    """The weekday of an ISO date, and its time if it has one."""
    return [day(value)[-1].split()[0], *phrase(value).split()[2:3]] if day(value) else []


def full_name(person: Record) -> str:
    return phrase(f"{person.get('first_name', '')} {person.get('last_name', '')}")

"""Finds amounts, counts and days in lower-case text."""

import re
from datetime import date

from mmtau import fields
from mmtau.judges.rules.consent.text import words

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAY = re.compile("|".join(_WEEKDAYS))
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?= (?:the )?\d)")
_NUMBER = r"\d+(?:\.\d+)?|(?:one|two|three|four|five|half)(?: and a half| point \w+| a)?"
_UNITS = {"gb": "gb|gig", "amount": "dollar|usd"}


def amounts_of(argument: str, text: str) -> list[str]:
    """The numbers that are given in the unit which an argument's name begins with."""
    unit = argument.partition("_")[0]
    if unit not in _UNITS:
        return []
    found = re.findall(rf"(?<![\w.])({_NUMBER}) ?(?:more |extra )?(?:{_UNITS[unit]})", text)
    if unit == "amount":
        found += re.findall(r"\$(\d+(?:,\d{3})*(?:\.\d+)?)", text)
    return list(dict.fromkeys(found))


def is_only_count(argument: str, wanted: str, statement: str, scope: str) -> bool:
    """Whether a number with no known unit is stated, and no other count comes before it."""
    if argument.partition("_")[0] in _UNITS:
        return False
    if not re.search(r"price|cost|fee|amount|total", argument):
        statement, scope = (re.sub(r"\$[\d,.]+", "", text) for text in (statement, scope))
    counts = [
        number
        for number in fields.find("quantity", with_months(statement))
        if number in words(statement)
    ]
    return fields.tells(wanted, counts[0] if counts else scope)


def as_text(number: float) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".")


def weekday(day: str) -> str:
    try:
        return _WEEKDAYS[date.fromisoformat(day).weekday()]
    except ValueError:
        return ""


def with_months(text: str) -> str:
    """Gives months their capital back, without which "may" and "march" are read as verbs."""
    return _MONTH.sub(lambda month: month[0].title(), text)

"""Builds regular expressions for the ways in which a value is written or spoken.

For example, `money(5)` matches both "$5" and "five dollars". The patterns expect text that
`text.words` has normalised: lower case, single spaces and no punctuation.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from num2words import num2words

from mmtau.judges.rules.consent.text import in_digits, words

NOTHING = "(?!)"
"""A pattern that never matches."""

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_LARGEST_SPOKEN = 1_000_000


def either(*patterns: str) -> str:
    """A pattern for any of the given patterns. The first match wins, so put longer ones first."""
    return f"(?:{'|'.join(patterns)})" if patterns else NOTHING


def list_of(pattern: str) -> str:
    """One or more of a pattern, as in "A, B and C"."""
    return f"{pattern}(?: (?:and )?{pattern}){{0,9}}"


def literal(value: object) -> str:
    """A pattern for the value as text. Its digits may be written together or read out singly."""
    parts = [
        code(word) if word.isdigit() else re.escape(word) for word in words(str(value)).split()
    ]
    return " ".join(parts) or NOTHING


def code(value: object) -> str:
    """A pattern for an id or a phone number, written whole or read out character by character."""
    characters = []
    for character in words(str(value)).replace(" ", ""):
        if character in "0123456789":
            characters.append(f"(?:{character}|{_DIGITS[int(character)]})")
        else:
            characters.append(re.escape(character))
    return " ?".join(characters) or NOTHING


@lru_cache(maxsize=1024)
def number(value: float) -> str:
    """A pattern for a non-negative number, in digits or in words."""
    if not 0 <= value < _LARGEST_SPOKEN or round(value, 2) != value:
        return NOTHING
    spoken = words(num2words(in_digits(value))).replace(" and ", " (?:and )?")
    return either(re.escape(in_digits(value)), spoken)


def money(amount: float) -> str:
    """A pattern for an amount in dollars."""
    ways = [rf"\$ {number(amount)}", f"{number(amount)} dollars?(?! and \\S+(?: \\S+)? cents?)"]
    if 0 < amount < _LARGEST_SPOKEN and (cents := round(amount * 100) % 100):
        ways.append(f"{number(int(amount))} dollars? and {number(cents)} cents?")
    return either(*ways)


def day_and_time(value: object) -> list[str]:
    """Patterns for an ISO date's weekday, date and time (if it has one), or [] for other values."""
    if not re.match(r"\d{4}-\d\d-\d\d", str(value)):
        return []
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return []
    month = MONTHS[moment.month - 1]
    day = either(f"{moment.day}(?:st|nd|rd|th)?", _ordinal(moment.day))
    in_words = f"(?:{month} {day}|(?:the )?{day} (?:of )?{month})(?: {moment.year})?"
    found = [_WEEKDAYS[moment.weekday()], either(in_words, f"{moment:%Y %m %d}")]
    if ":" in str(value):
        minutes = f" {moment:%M}" if moment.minute else "(?: 00)?"
        half_of_day = "a ?m" if moment.hour < 12 else "p ?m"
        found.append(either(f"{moment.hour % 12 or 12}{minutes} {half_of_day}", f"{moment:%H %M}"))
    return found


@lru_cache(maxsize=31)
def _ordinal(day: int) -> str:
    # "First of May" mustn't be found in "twenty-first of May".
    return "(?<!twenty )(?<!thirty )" + words(num2words(day, to="ordinal"))


def is_in(pattern: str, text: str) -> bool:
    """Whether the pattern matches whole words anywhere in the text."""
    return bool(_whole_words(pattern).search(text))


def remainders(patterns: Iterable[str], text: str) -> list[str]:
    """For each pattern that matches whole words at the start of the text, the rest of the text.

    For example, `remainders(["cancel", "return"], "cancel order w1")` gives `["order w1"]`.
    """
    starts = [_whole_words(pattern).match(text) for pattern in patterns]
    return [text[start.end() + 1 :] for start in starts if start]


def is_made_of(patterns: Sequence[str], text: str) -> bool:
    """Whether the text is empty, or is a run of phrases that each match one of the patterns."""
    if not text:
        return True
    compiled = [_whole_words(pattern) for pattern in patterns]
    to_read, tried = [0], set()
    while to_read:
        start = to_read.pop()
        if start >= len(text):
            return True
        if start not in tried:
            tried.add(start)
            matches = (pattern.match(text, start) for pattern in compiled)
            to_read += [match.end() + 1 for match in matches if match]
    return False


@lru_cache(maxsize=4096)
def _whole_words(pattern: str) -> re.Pattern[str]:
    """The pattern, compiled. Compiling is most of the cost, and `re` keeps too few patterns."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)", re.MULTILINE)

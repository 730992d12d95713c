"""Amounts of data, said and heard."""

import re

_WORDS = {
    "one": 1,
    "won": 1,
    "two": 2,
    "to": 2,
    "too": 2,
    "three": 3,
    "four": 4,
    "for": 4,
    "five": 5,
}
_AMOUNT = re.compile(
    rf"\b(\d+(?:\.\d+)?|{'|'.join(_WORDS)})( and a half| point (?:five|5))?[ -]?(?:gig|gb)"
)


def say_gigabytes(amount: float) -> str:
    return f"{amount:g} gigabyte{'' if amount == 1 else 's'}"


def hear_gigabytes(text: str) -> float | None:
    """The last amount in the text."""
    if not (found := _AMOUNT.findall(text.lower())):
        return None
    number, half = found[-1]
    return float(_WORDS.get(number, number)) + (0.5 if half else 0) or None

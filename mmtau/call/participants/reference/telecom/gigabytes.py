"""Writes an amount of data in words, and finds one in a transcript."""

import re

from mmtau import fields

_SOUND_ALIKES = {"won": "one", "to": "two", "too": "two", "for": "four"}
# A misheard number before the unit, as in "to gigabytes". Only the start of the unit is matched,
# because it comes out as anything from "Gidderby" to "get a bite".
_BEFORE_UNIT = re.compile(rf"\b({'|'.join(_SOUND_ALIKES)})(?= g[aei])")


def say_gigabytes(amount: float) -> str:
    """An amount with its unit, such as "1.5 gigabytes"."""
    unit = "gigabyte" if amount == 1 else "gigabytes"
    return f"{amount:g} {unit}"


def parse_gigabytes(text: str) -> float | None:
    """The first number other than 0 in the text. It is a guess until it has been read back."""
    text = _BEFORE_UNIT.sub(lambda word: _SOUND_ALIKES[word[0]], text.lower())
    for quantity in fields.find("quantity", text):
        if float(quantity) != 0:
            return float(quantity)
    return None

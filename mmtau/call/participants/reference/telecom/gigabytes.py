"""Formats an amount of data for speech, and finds such an amount in a transcript."""

import re

from mmtau import fields

_SOUND_ALIKES = {"won": "one", "to": "two", "too": "two", "for": "four"}
_ANY_SOUND_ALIKE = "|".join(_SOUND_ALIKES)
# Matches the "to" in "to gigabytes". Only the first two letters of the unit are checked, because
# recognisers write "gigabytes" as anything from "Gidderby" to "get a bite".
_MISHEARD_NUMBER = re.compile(rf"\b({_ANY_SOUND_ALIKE})(?= g[aei])")


def say_gigabytes(amount: float) -> str:
    """An amount with its unit, such as "1.5 gigabytes"."""
    unit = "gigabyte" if amount == 1 else "gigabytes"
    return f"{amount:g} {unit}"


def parse_gigabytes(text: str) -> float | None:
    """Returns the first non-zero number in the text, or None.

    The number may have been misheard, so confirm it with the caller before using it.
    """
    text = _MISHEARD_NUMBER.sub(lambda word: _SOUND_ALIKES[word[0]], text.lower())
    for quantity in fields.find("quantity", text):
        if float(quantity) != 0:
            return float(quantity)
    return None

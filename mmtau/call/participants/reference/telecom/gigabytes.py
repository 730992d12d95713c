"""Amounts of data, said and heard."""

import re

from mmtau import fields

_SOUND_ALIKES = {"won": "one", "to": "two", "too": "two", "for": "four"}
# The unit comes out as anything from "Gidderby" to "get a bite", so its start has to do.
_BEFORE_UNIT = re.compile(rf"\b({'|'.join(_SOUND_ALIKES)})(?= g[aei])")


def say_gigabytes(amount: float) -> str:
    return f"{amount:g} gigabyte{'' if amount == 1 else 's'}"


def hear_gigabytes(text: str) -> float | None:
    """The first number in the text. It is only a guess until it has been read back."""
    text = _BEFORE_UNIT.sub(lambda word: _SOUND_ALIKES[word[0]], text.lower())
    return next(filter(None, map(float, fields.find("quantity", text))), None)

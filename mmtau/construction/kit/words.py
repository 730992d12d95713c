"""Reduces text to its words, so that texts can be compared whatever their layout."""

import re

# A number, with any decimals, or a run of letters.
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+")


def words_of(text: str) -> list[str]:
    """The text's words and numbers, in lower case. JSON's escaped line breaks count as spaces."""
    return _WORD.findall(text.replace("\\n", " ").lower())


def normalize(text: str) -> str:
    """The text's words and numbers, in lower case and separated by single spaces."""
    return " ".join(words_of(text))

"""How numbers and letters are said, and the form of a rewriting rule."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from mmtau.fields.vocabulary import (
    DIGITS,
)

Match = re.Match[str]
Replacement = str | Callable[[Match], str]
Rules = list[tuple[str, Replacement]]

_MARKS = {".": "dot", "_": "underscore", "-": "dash", "+": "plus", "@": "at", "/": "slash"}
_MARKS |= {":": "colon", "?": "question mark", "=": "equals", "&": "and", "%": "percent"}
_MARKS |= {"'": "apostrophe"}
OPEN, CLOSE = "\x02", "\x03"
NUMBER = r"(?:\d{1,3}(?:,\d{3})++|\d++)(?:\.\d++)?"


def rules(*pairs: tuple[str, Replacement]) -> Rules:
    """Patterns and their replacements. Each leaves words, which later rules don't touch."""
    return list(pairs)


def apply(steps: Rules, text: str) -> str:
    for pattern, replacement in steps:
        text = _compiled(pattern).sub(replacement, text)
    return text


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiles on first use, which keeps importing the package quick."""
    return re.compile(pattern)


@lru_cache(maxsize=1024)
def in_words(number: int, form: str = "cardinal") -> str:
    from num2words import num2words

    words: str = num2words(number, to=form)
    return words.replace(",", "").replace(" and ", " ").replace("oh-", "oh ")


def say_digits(digits: str) -> str:
    """One by one, in groups of three, of which the last may be of four or five."""
    groups = re.findall(r"\d{4,5}$|\d{1,3}", digits)
    return ", ".join(" ".join(DIGITS[int(digit)] for digit in group) for group in groups)


def say_letters(letters: str) -> str:
    # Unless a comma follows it, synthesisers take an A for the article.
    return ", ".join(letters.upper())


def say_amount(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    words = in_words(int(whole or 0)) if len(whole) < 15 else say_digits(whole)
    return f"{words} point {say_digits(fraction).replace(',', '')}" if fraction else words


def say_year(year: str) -> str:
    return in_words(int(year), "year")


def say_count(number: str, unit: str) -> str:
    words = say_amount(number)
    invariable = unit.endswith(("second", "hertz", "feet"))
    return f"{words} {unit}" if words == "one" or invariable else f"{words} {unit}s"


def spell(text: str, keep_words: bool = False) -> str:
    """Character by character. With `keep_words`, only what isn't a word is spelled."""
    said = []
    for piece in re.findall(r"\d+|[^\W\d_]+|.", text):
        if piece.isdecimal():
            said.append(say_digits(piece))
        elif piece.isalpha():
            is_word = keep_words and len(piece) > 1 and re.search("[aeiouy]", piece)
            said.append(piece if is_word else say_letters(piece))
        elif piece in _MARKS:
            said.append(_MARKS[piece])
    return ", ".join(said)


def mark_identifier(identifier: str) -> str:
    """Marks where an identifier starts and ends, until its neighbours are known."""
    return f"{OPEN}{identifier}{CLOSE}"

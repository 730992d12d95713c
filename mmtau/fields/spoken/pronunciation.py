"""Puts single numbers, letters and codes into words."""

import re
from functools import lru_cache

from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.conventions import basics

# The signs that are said within a code or an address. Any other is skipped.
_SIGNS_IN_CODES = "._-+@/:?=&%'"
# Control characters that temporarily enclose a spelled identifier. The last speech rules use
# them to put a pause around it, and then remove them.
ID_START, ID_END = "\x02", "\x03"
# A number such as 15, 1,286 or 2.5.
NUMBER = r"(?:\d{1,3}(?:,\d{3})++|\d++)(?:\.\d++)?"


@lru_cache(maxsize=1024)
def in_words(number: int, form: str = "cardinal", language: str = ENGLISH) -> str:
    """Returns a number in words. `form` is `cardinal`, `ordinal` or `year`."""
    from num2words import num2words

    words: str = num2words(number, to=form, lang=language)
    return words.replace(",", "").replace(" and ", " ").replace("oh-", "oh ")


def say_digits(digits: str, language: str = ENGLISH) -> str:
    """Says digits one by one, in groups of three. The last group may have four or five.

    A locale may have them said in pairs instead.
    """
    if basics(language).digits_in_pairs:
        return say_pairs(digits, language)
    groups = re.findall(r"\d{4,5}$|\d{1,3}", digits)
    names = [in_words(digit, language=language) for digit in range(10)]
    return ", ".join(" ".join(names[int(digit)] for digit in group) for group in groups)


def say_pairs(digits: str, language: str) -> str:
    """Says each two digits as a number, and the last three of an odd count: 48, 217."""
    said = []
    for group in re.findall(r"\d{3}$|\d\d?", digits):
        # Leading zeros are said one by one.
        numbers = re.findall(r"0|\d+", group)
        said.append(" ".join(in_words(int(each), language=language) for each in numbers))
    return ", ".join(said)


def say_letters(letters: str, language: str = ENGLISH) -> str:
    """Says letters one by one, with commas so that an A isn't pronounced as the article."""
    names = basics(language).letters
    return ", ".join(names[letter][0] if letter in names else letter for letter in letters.upper())


def say_amount(number: str) -> str:
    """Says a number as an amount: `2.5` is `two point five`."""
    whole, _, fraction = number.replace(",", "").partition(".")
    words = in_words(int(whole or 0)) if len(whole) < 15 else say_digits(whole)
    return f"{words} point {say_digits(fraction).replace(',', '')}" if fraction else words


def say_year(year: str) -> str:
    """Says `1985` as `nineteen eighty-five`."""
    return in_words(int(year), "year")


def say_count(number: str, unit: str) -> str:
    """Says an amount and its unit, in the plural where that is needed."""
    words = say_amount(number)
    invariable = unit.endswith(("second", "hertz", "feet"))
    return f"{words} {unit}" if words == "one" or invariable else f"{words} {unit}s"


def spell(text: str, keep_words: bool = False, language: str = ENGLISH) -> str:
    """Says a text character by character. With `keep_words`, words with a vowel stay whole."""
    said = []
    for piece in re.findall(r"\d+|[^\W\d_]+|.", text):
        if piece.isdecimal():
            said.append(say_digits(piece, language))
        elif piece.isalpha():
            is_word = keep_words and len(piece) > 1 and re.search("[aeiouy]", piece)
            said.append(piece if is_word else say_letters(piece, language))
        elif piece in _SIGNS_IN_CODES:
            said.append(basics(language).signs[piece][0])
    return ", ".join(said)


def mark_identifier(identifier: str) -> str:
    """Wraps a spelled identifier in ID_START and ID_END, so that pauses can be put around it."""
    return f"{ID_START}{identifier}{ID_END}"

"""Writes ranges, measures, codes and other numbers as they are spoken.

These rules run after those of the kinds of field, on whatever numbers are left.
"""

import re

from mmtau.fields.locales.en.vocabulary import ORDINALS, UNITS
from mmtau.fields.parsers.amounts import is_range
from mmtau.fields.rewriting import Match, Rules
from mmtau.fields.spoken.pronunciation import (
    NUMBER,
    in_words,
    mark_identifier,
    say_amount,
    say_count,
    say_digits,
    say_year,
    spell,
)


def _say_range_with_unit(match: Match) -> str:
    low, high, unit = match.groups()
    return f"{low} to {high}" if is_range(low, high, unit or "") else match[0]


def _say_digit_groups(match: Match) -> str:
    """Says `3-4` as a range, but `555-0196` and `5-5-5` digit by digit."""
    groups = re.findall(r"\d+", match[0])
    if len(groups) == 2 and "." not in match[0] and is_range(*groups):
        return " to ".join(groups)
    pause = " " if all(len(group) == 1 for group in groups) else ", "
    return mark_identifier(pause.join(map(say_digits, groups)))


def _say_letters_and_digits(match: Match) -> str:
    """Says letters mixed with digits. `5G` becomes `5 G`, and longer ones are spelled out."""
    word = match[0]
    if re.fullmatch(r"[1-9]\d?[^\W\d_]|[^\W\d_][1-9]\d?", word):
        said = " ".join(re.findall(r"\d+|\D", word)).upper()
        return re.sub(r"\bA\b", "A,", said)  # The comma keeps an A from sounding like the article.
    has_word = len(word) > 6 and re.search("[a-z]{4}", word)
    return mark_identifier(spell(word, keep_words=bool(has_word)))


def _say_number(match: Match) -> str:
    """Says a bare number as a year, as an amount or, if it is long and not round, as digits."""
    number = match[0]
    if number.isdecimal() and len(number) > 1:
        if re.fullmatch(r"(19|20)\d\d", number):
            return say_year(number)
        is_round = len(number) <= 4 and number.endswith("00")
        if int(number[0]) == 0 or (len(number) > 3 and not is_round):
            return mark_identifier(say_digits(number))
    return say_amount(number)


NUMBER_RULES: Rules = (
    # A pause keeps "20 5" from sounding like 25.
    (r"(?<=\d) (?=\d)", ", "),
    # Without a pause, "20 First Street" would sound like "21st Street".
    (rf"(?<=\d) (?=(?:{'|'.join(map(str.title, ORDINALS))})\b)", ", "),
    # 1.5-2 hours
    (
        r"(?<![\w.-])(\d++(?:\.\d++)?)-(\d++(?:\.\d++)?)(?![-.]\d)(?=%| ([a-zA-Z]+))",
        _say_range_with_unit,
    ),
    # 72°F
    (r"(?<=\d) ?° ?([FC])\b", lambda m: " degrees " + {"F": "Fahrenheit", "C": "Celsius"}[m[1]]),
    # 2 * 3
    (r"(?<=\d) \* (?=\d)", " times "),
    # 555-0196 or 1.2.3
    (r"(?<![\w.])\d++(?:(?:-\d++)++|(?:\.\d++){2,}+)(?!\.\d)", _say_digit_groups),
    (
        # A measure, such as 2.5GB. Six capitals and digits, such as 1234GB, are skipped because
        # they may be a booking code.
        rf"(?<![\w.,])(?![A-Z\d]{{6}}\b)({NUMBER}) ?((?ai:{'|'.join(UNITS)}))\b",
        lambda m: say_count(m[1], UNITS[m[2].lower()]),
    ),
    # 21st
    (r"\b(\d{1,3})(?:st|nd|rd|th)\b", lambda m: in_words(int(m[1]), "ordinal")),
    # The sign of #5
    (r"# ?(?=\d)", " number "),
    # A word that has both letters and digits
    (r"\b(?=[^\W\d]*+\d)(?=\d*+[^\W\d])\w++", _say_letters_and_digits),
    # The sign of -5
    (r"(?<!\S)-(?=\d)", "minus "),
    # Any remaining number, such as 1,286 or .5
    (rf"{NUMBER}|(?<![\w.])\.\d++", _say_number),
)

"""Saying fractions, ranges, measures and all other numbers."""

import re

from mmtau.fields.fractions import is_common
from mmtau.fields.quantities import is_range
from mmtau.fields.spoken.basics import (
    NUMBER,
    Match,
    in_words,
    mark_identifier,
    rules,
    say_amount,
    say_count,
    say_digits,
    say_year,
    spell,
)
from mmtau.fields.vocabulary import (
    ORDINALS,
    UNITS,
)


def _fraction(match: Match) -> str:
    whole, top, bottom = match.groups()
    rest = match.string[match.end() :]
    if not whole and re.match(r" (?:stars?|rating)\b", rest):
        return f"{top} out of {bottom}"
    if not is_common(top, bottom):
        return match[0]
    name = {"2": "half", "4": "quarter"}.get(bottom) or in_words(int(bottom), "ordinal")
    words = f"one {name}" if top == "1" else f"{in_words(int(top))} {name}s"
    if whole:
        is_simple = top == "1" and bottom in ("2", "4")
        words = f"{say_amount(whole)} and {f'a {name}' if is_simple else words}"
    elif name == "half" and re.match(r" (?:off|price)\b", rest):
        words = "half"
    return words


def _decimal_range(match: Match) -> str:
    low, high, unit = match.groups()
    return f"{low} to {high}" if is_range(low, high, unit or "") else match[0]


def _digit_groups(match: Match) -> str:
    """`3-4` is a range, but `555-0196` and `5-5-5` are digits."""
    groups = re.findall(r"\d+", match[0])
    if len(groups) == 2 and "." not in match[0] and is_range(*groups):
        return " to ".join(groups)
    pause = " " if all(len(group) == 1 for group in groups) else ", "
    return mark_identifier(pause.join(map(say_digits, groups)))


def _mixed(match: Match) -> str:
    """`5G` and `i5` are said as they stand; anything longer is a code."""
    if short := re.fullmatch(r"([1-9]\d?)([^\W\d_])|([^\W\d_])([1-9]\d?)", match[0]):
        said = f"{short[1] or short[3].upper()} {short[4] or short[2].upper()}"
        return re.sub(r"\bA\b", "A,", said)
    has_word = len(match[0]) > 6 and re.search("[a-z]{4}", match[0])
    return mark_identifier(spell(match[0], keep_words=bool(has_word)))


def _number(match: Match) -> str:
    number = match[0]
    if number.isdecimal() and len(number) > 1:
        if re.fullmatch(r"(19|20)\d\d", number):
            return say_year(number)
        is_round = len(number) <= 4 and number.endswith("00")
        if int(number[0]) == 0 or (len(number) > 3 and not is_round):
            return mark_identifier(say_digits(number))
    return say_amount(number)


FRACTIONS = rules((r"(?<![\w.,:/$-])(?:(\d{1,3}) )?(\d\d?)/(\d\d?)\b(?!/|[.,]\d)", _fraction))
NUMBERS = rules(
    (r"(?<=\d) (?=\d)", ", "),
    # Without a pause, "20 First Street" would sound like "21st Street".
    (rf"(?<=\d) (?=(?:{'|'.join(map(str.title, ORDINALS))})\b)", ", "),
    (r"(?<![\w.-])(\d++(?:\.\d++)?)-(\d++(?:\.\d++)?)(?![-.]\d)(?=%| ([a-zA-Z]+))", _decimal_range),
    (r"(?<=\d) ?° ?([FC])\b", lambda m: " degrees " + {"F": "Fahrenheit", "C": "Celsius"}[m[1]]),
    (r"(?<=\d) \* (?=\d)", " times "),
    (r"(?<![\w.])\d++(?:(?:-\d++)++|(?:\.\d++){2,}+)(?!\.\d)", _digit_groups),
    (
        # Six capitals and digits, such as 1234GB, may be a booking code.
        rf"(?<![\w.,])(?![A-Z\d]{{6}}\b)({NUMBER}) ?((?ai:{'|'.join(UNITS)}))\b",
        lambda m: say_count(m[1], UNITS[m[2].lower()]),
    ),
    (r"\b(\d{1,3})(?:st|nd|rd|th)\b", lambda m: in_words(int(m[1]), "ordinal")),
    (r"# ?(?=\d)", " number "),
    (r"\b(?=[^\W\d]*+\d)(?=\d*+[^\W\d])\w++", _mixed),
    (r"(?<!\S)-(?=\d)", "minus "),
    (rf"{NUMBER}|(?<![\w.])\.\d++", _number),
)

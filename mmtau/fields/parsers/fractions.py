"""Reads common fractions, in digits or in words."""

import re
import unicodedata
from fractions import Fraction

from mmtau.fields.locales.en.vocabulary import DENOMINATORS, MULTIPLIERS
from mmtau.fields.text.tokens import Pause, Tokens, skip_word

FRACTION_SIGNS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"


def is_common_fraction(numerator: str, denominator: str) -> bool:
    """Whether two numbers are an everyday fraction, such as `3/4`, unlike `12/27` or `05/10`."""
    if not re.fullmatch(r"[1-9]\d?/[1-9]\d?", f"{numerator}/{denominator}"):
        return False
    top, bottom = int(numerator), int(denominator)
    in_lowest_terms = Fraction(top, bottom).denominator == bottom
    return top < bottom and bottom in DENOMINATORS.values() and in_lowest_terms


def fraction_at(tokens: Tokens, at: int) -> tuple[Fraction, int] | None:
    """Reads `¾`, `3/4` or `three quarters`. Returns the fraction and the next index, or None."""
    token, after = tokens[at], tokens[at + 1]
    if len(token.text) == 1 and token.text in FRACTION_SIGNS:
        return Fraction(unicodedata.numeric(token.text)).limit_denominator(8), at + 1
    if token.text == "half" and after.text in ("a", "an", "off", "price"):
        return Fraction(1, 2), skip_word(tokens, at + 1, "a", "an")
    if token.text in ("half", "quarter") and scale_after_fraction(tokens, at + 1):
        return Fraction(1, DENOMINATORS[token.text]), at + 1
    if token.kind != "number":
        return None
    if after.kind == "number" and after.gap in ("/", "⁄"):
        in_longer = "/" in (token.gap, tokens[at + 2].gap) or token.gap in (".", ":")
        if is_common_fraction(token.text, after.text) and not in_longer:
            return Fraction(int(token.text), int(after.text)), at + 2
    # The denominator must be in lower case, because "one Fifth Avenue" is an address.
    denominator = DENOMINATORS.get(after.raw) if token.in_words else None
    if denominator and after.pause <= Pause.SPACE and token.within(1, denominator - 1):
        is_plural = after.raw.endswith("s")
        if is_plural == (token.text != "1"):
            return Fraction(int(token.text), denominator), at + 2
    return None


def scale_after_fraction(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """Reads the `a million` of `half a million` or `a quarter of a million`.

    Returns its value and the index after it, or None if there is no such word.
    """
    if tokens[at].pause > Pause.SPACE:
        return None
    if tokens[at].text == "of":
        at += 1
    words = tokens[at].raw.lower().removeprefix("a ").split()
    if tokens[at].in_words and all(word in MULTIPLIERS for word in words):
        return int(tokens[at].text), at + 1
    return None


def fraction_after_whole(tokens: Tokens, at: int) -> tuple[Fraction, int] | None:
    """Reads the fraction after the whole number in `2½`, `2 1/2` or `two and a half`.

    Returns the fraction and the index after it, or None.
    """
    if tokens[at].pause > Pause.SPACE:
        return None
    if tokens[at].text != "and":
        is_written = tokens[at].text != "half" and not tokens[at].in_words
        return fraction_at(tokens, at) if is_written else None
    if tokens[at + 1].text in ("a", "an") and tokens[at + 2].raw.lower() in ("half", "quarter"):
        return Fraction(1, DENOMINATORS[tokens[at + 2].raw.lower()]), at + 3
    return fraction_at(tokens, at + 1) if tokens[at + 1].kind == "number" else None

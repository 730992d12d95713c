"""Distinguishes the letters and digits of a code, such as `HAT139`, from ordinary text."""

import re

from mmtau.fields.locales.en.vocabulary import MONTH_NUMBERS, UNITS
from mmtau.fields.text.boundaries import is_spelled_letter
from mmtau.fields.text.spelling import letter
from mmtau.fields.text.tokens import Token, Tokens

# A number with a unit, such as 256GB.
_MEASURE = re.compile(rf"\d{{1,3}}(?:{'|'.join(UNITS)})", re.IGNORECASE)
# A pair of mobile networks, such as 4G/5G.
_NETWORKS = re.compile(r"\b[2-5]G\W+[2-5]G\b")
# Capitals that follow or label a number, and are not part of it.
_LABELS = {*UNITS, "am", "pm", "id", "est"}


def code_characters(token: Token) -> str:
    """Returns the characters that a token adds to a code. An ordinary word adds none."""
    if token.kind == "number":
        return token.text
    if letter(token):
        return letter(token)
    is_capitals = token.raw.isupper() and token.raw.isalpha()
    return token.text if is_capitals else ""


def is_ordinary_text(tokens: Tokens, first: int, stop: int) -> bool:
    """Whether `tokens[first:stop]` is ordinary text that only looks like a code.

    Examples are `June 1, 2024`, `1000 GB`, `4G/5G` and `PLEASE HOLD`.
    """
    inside = tokens[first:stop]
    written = inside[0].raw + "".join(token.gap + token.raw for token in inside[1:])
    in_date = tokens[first - 1].text in MONTH_NUMBERS and re.fullmatch(r"\d\d?,? \d{4}", written)
    ends_in_pronoun = re.search(r"\W[Ia]$", written) and not is_spelled_letter(tokens, stop - 1, 1)
    if in_date or ends_in_pronoun or tokens[stop].text in ("dollar", "dollars"):
        return True
    if _MEASURE.fullmatch(written) or _NETWORKS.search(written):
        return True
    if re.fullmatch(r"(?:[A-Z] )?[A-Z]{5,}", written):
        # A word in capitals is a code, unless its neighbour is in capitals too.
        shouts_before = tokens[first].gap == " " and _is_word_in_capitals(tokens[first - 1])
        shouts_after = tokens[stop].gap == " " and _is_word_in_capitals(tokens[stop])
        return shouts_before or shouts_after
    words = re.findall(r"\b[A-Z]{2,}\b", written) if " " in written else []
    return len(words) > 1 or any(word.lower() in _LABELS for word in words)


def _is_word_in_capitals(token: Token) -> bool:
    return len(token.raw) > 2 and token.raw.isupper()

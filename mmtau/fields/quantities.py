"""Amounts of money and of other things, which mean the same in many forms."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from mmtau.fields.tokens import Pause, Tokens
from mmtau.fields.vocabulary import CARDINALS, CURRENCIES, FUNCTION_WORDS, UNITS

_MONEY_WORDS = {name + s: name for name in CURRENCIES.values() for s in ("", "s")} | {
    "usd": "dollar",
    "bucks": "dollar",
}
_CENTS = ("cent", "cents", "pence")
_FRACTIONS = {"and a half": "5", "and a quarter": "25", "½": "5", "¼": "25", "¾": "75"}
_MOST_DIGITS = 24


class Amount(NamedTuple):
    """A number that measures or counts something."""

    value: Decimal
    currency: str | None
    first: int
    stop: int


def amounts(tokens: Tokens) -> Iterator[Amount]:
    """Numbers that stand by themselves: none from an identifier, a numeric date or a clock."""
    stop = 0
    for at, token in enumerate(tokens):
        if token.kind == "number" and at >= stop:
            digits, stop = _decimal(tokens, at)
            if len(digits) <= _MOST_DIGITS and _is_amount(tokens, at, stop, digits):
                amount = _with_currency(tokens, Decimal(digits), at, stop)
                stop = amount.stop
                yield amount


def _decimal(tokens: Tokens, at: int) -> tuple[str, int]:
    if _is_bare_fraction(tokens, at):
        return f"0.{tokens[at].text}", at + 1
    digits, stop = [tokens[at].text], at + 1
    is_price = tokens[at - 1].text in CURRENCIES and len(tokens[at].text) <= 3
    while _is_thousands_group(tokens, stop, is_price):
        digits.append(tokens[stop].text)
        stop += 1
    if tokens[stop].is_number(gap="."):
        return f"{''.join(digits)}.{tokens[stop].text}", stop + 1
    if tokens[stop].text == "point" and tokens[stop + 1].is_number(gap=" "):
        digits.append(".")
        stop += 1
        while tokens[stop].is_number(gap=" "):
            digits.append(tokens[stop].text)
            stop += 1
        return "".join(digits), stop
    for length in (1, 3):
        if fraction := _FRACTIONS.get(" ".join(t.text for t in tokens[stop : stop + length])):
            return f"{''.join(digits)}.{fraction}", stop + length
    return "".join(digits), stop


def _is_thousands_group(tokens: Tokens, at: int, of_price: bool) -> bool:
    """Recognisers write `$1, 286` for one price, but `$15, 200 minutes` is two amounts."""
    group = tokens[at]
    if group.kind != "number" or len(group.text) != 3:
        return False
    if not of_price or group.gap != ", " or group.in_words:
        return group.gap == ","
    after = tokens[at + 1]
    if after.kind == "number" and after.gap in (".", ","):
        return True
    is_unit = after.text not in FUNCTION_WORDS and after.text not in _MONEY_WORDS
    return after.pause > Pause.SPACE or not (is_unit or after.text == "or")


def _is_bare_fraction(tokens: Tokens, at: int) -> bool:
    """`.5`, `$.50` or `point five`, but not `at this point 5 are left`."""
    before, token = tokens[at - 1], tokens[at]
    if before.text == "point":
        return token.in_words and token.gap == " " and tokens[at - 2].text not in ("this", "that")
    opens = before.kind == "edge" or before.text in CURRENCIES
    return token.gap.endswith(" .") or (token.gap == "." and opens)


def _is_amount(tokens: Tokens, at: int, stop: int, digits: str) -> bool:
    before, token, after = tokens[at - 1], tokens[at], tokens[stop]
    priced = before.text in CURRENCIES
    if re.match(r"0\d", digits):
        return False
    if after.kind == "number" and after.pause <= (Pause.NONE if priced else Pause.SPACE):
        return False
    if before.kind == "number" and token.pause <= Pause.SPACE:
        return False
    if before.text == "underscore" or (before.raw.isalpha() and token.gap in ("", "-")):
        return before.text in _MONEY_WORDS
    return bool(after.gap) or not after.raw.isalpha() or after.text in UNITS


def _with_currency(tokens: Tokens, value: Decimal, first: int, stop: int) -> Amount:
    if tokens[stop].kind == "word" and (scale := CARDINALS.get(tokens[stop].text)):
        value, stop = value * scale, stop + 1
    if (tokens[first - 2].text, tokens[first - 1].text) == ("a", "dollar") and 10 <= value < 100:
        return Amount(1 + value / 100, "dollar", first - 2, stop + (tokens[stop].text in _CENTS))
    currency = CURRENCIES.get(tokens[first - 1].text)
    if currency:
        first -= 1
    unit = tokens[stop].text if tokens[stop].pause <= Pause.SPACE else ""
    if unit in _CENTS and not currency:
        return Amount(value / 100, "dollar", first, stop + 1)
    if unit in _MONEY_WORDS:
        currency, stop = _MONEY_WORDS[unit], stop + 1
    at = stop + (tokens[stop].text == "and")
    cents = tokens[at]
    if currency and cents.kind == "number" and cents.within(0, 99):
        named = tokens[at + 1].text in _CENTS
        # "Forty-five dollars (and) ninety-nine", unless these are the ends of a range.
        joined = tokens[stop].gap == cents.gap == " "
        is_range = at > stop and tokens[first - 1].text == "between"
        implied = joined and not is_range and tokens[at + 1].pause > Pause.SPACE
        if named or (implied and unit in _MONEY_WORDS and len(cents.text) == 2):
            value, stop = value + Decimal(cents.text) / 100, at + 1 + named
    return Amount(value, currency, first, stop)

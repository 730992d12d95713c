"""Finds amounts of money and of other things, such as `$45.99`, `2.5 GB` or `two dozen`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from mmtau.fields.currencies import BY_CENT, BY_SIGN, BY_WORD
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, MULTIPLIERS, PRICE_SUFFIXES, UNITS
from mmtau.fields.parsers.dates import LAST_DAY, dates
from mmtau.fields.parsers.fractions import FRACTION_SIGNS, fraction_at, scale_after_fraction
from mmtau.fields.parsers.numbers import (
    MOST_DIGITS,
    currency_after,
    currency_before,
    fraction_as_decimal,
    read_decimal,
    read_number,
    read_number_in_pieces,
)
from mmtau.fields.parsers.times import times
from mmtau.fields.text.boundaries import counts_something
from mmtau.fields.text.tokens import Pause, Tokens, skip_word

_STARTS_FRACTION = {"half", "quarter", *FRACTION_SIGNS}


class Amount(NamedTuple):
    """A number that measures or counts something, and the tokens that it covers."""

    value: Decimal
    currency: str | None
    first: int
    stop: int


def amounts(tokens: Tokens) -> Iterator[Amount]:
    """Yields each amount. Numbers within a code, `6/15/85` or `4:30` are skipped."""
    stop = 0
    for at, token in enumerate(tokens):
        if at < stop or (token.kind != "number" and token.text not in _STARTS_FRACTION):
            continue
        if fraction_and_stop := fraction_at(tokens, at):
            fraction, stop = fraction_and_stop
            digits = f"{fraction_as_decimal(fraction):f}"
        elif token.kind == "number":
            digits, stop = read_number(tokens, at)
        else:
            continue
        if len(digits) > MOST_DIGITS or _is_vague(tokens, at):
            continue
        multiplier, stop = _multiplier(tokens, at, stop, digits)
        if _is_amount(tokens, at, stop, digits):
            amount = _with_currency(tokens, Decimal(digits) * multiplier, at, stop)
            stop = amount.stop
            yield amount


def amounts_outside_dates(tokens: Tokens) -> Iterator[Amount]:
    """Yields the amounts other than the day of `June 10` and the hour of `10 AM`."""
    in_date_or_time: set[int] = set()
    for found in (*dates(tokens), *times(tokens)):
        in_date_or_time.update(range(found.first, found.stop))
    for amount in amounts(tokens):
        if amount.currency or amount.value > LAST_DAY or amount.first not in in_date_or_time:
            yield amount


def _is_vague(tokens: Tokens, at: int) -> bool:
    """Whether the number is the `hundred` of `a few hundred` or `a couple of hundred`."""
    before = at - 2 if tokens[at - 1].text == "of" else at - 1
    is_power_of_ten = re.fullmatch(r"100+", tokens[at].text) is not None
    is_joined = tokens[at].pause <= Pause.SPACE
    return tokens[before].text in context_words.VAGUE_COUNTS and is_power_of_ten and is_joined


def _multiplier(tokens: Tokens, first: int, stop: int, digits: str) -> tuple[int, int]:
    """Reads a multiplier after a number, as in `two dozen` or `$5K`.

    Returns its value and the index after it, or `(1, stop)` if there is none.
    """
    word = tokens[stop]
    if word.pause > Pause.SPACE:
        return 1, stop
    if word.text in PRICE_SUFFIXES and not word.gap:
        is_price = currency_before(tokens, first) or currency_after(tokens, stop + 1)
        if is_price:
            return MULTIPLIERS[PRICE_SUFFIXES[word.text]], stop + 1
    is_adjective = word.text == "grand" and (word.raw != "grand" or counts_something(tokens, stop))
    if word.text in MULTIPLIERS and not is_adjective:
        return MULTIPLIERS[word.text], stop + 1
    if "." in digits:
        return scale_after_fraction(tokens, stop) or (1, stop)
    return 1, stop


def _is_amount(tokens: Tokens, first: int, stop: int, digits: str) -> bool:
    """Whether a number is an amount, and not a part of a code or of a longer number."""
    before, token, after = tokens[first - 1], tokens[first], tokens[stop]
    if re.match(r"0\d", digits):
        return False
    joining_pause = Pause.NONE if before.text in BY_SIGN else Pause.SPACE
    if after.kind == "number" and after.pause <= joining_pause:
        return _is_end_of_range(tokens, stop)
    if before.kind == "number" and token.pause <= Pause.SPACE:
        return _is_end_of_range(tokens, first)
    if before.text == "underscore" or (before.raw.isalpha() and token.gap in ("", "-")):
        return before.text in BY_WORD
    letters_are_attached = not after.gap and after.raw.isalpha()
    return not letters_are_attached or after.text in UNITS or _is_pence(tokens, stop)


def _is_end_of_range(tokens: Tokens, at: int) -> bool:
    """Whether the number is the 7 of `5-7 days` or `$5-7`."""
    if tokens[at].kind != "number" or tokens[at].gap not in ("-", "–"):
        return False
    low_has_decimals = tokens[at - 1].gap == "." and tokens[at - 2].kind == "number"
    first = at - 2 if low_has_decimals else at - 1
    if tokens[at - 1].kind != "number" or tokens[first].in_words:
        return False
    is_priced = tokens[first - 1].text in BY_SIGN
    if first > 0 and tokens[first].pause == Pause.NONE and not is_priced:
        return False
    high, stop = read_decimal(tokens, at)
    after = tokens[stop]
    if after.kind == "number" and after.pause <= Pause.SPACE:
        return False
    has_unit = counts_something(tokens, stop - 1) or after.text in UNITS or after.text == "percent"
    low = ".".join(token.text for token in tokens[first:at])
    return (is_priced or has_unit) and is_range(low, high, "dollars" if is_priced else after.text)


def is_range(low: str, high: str, unit: str = "") -> bool:
    """Whether two numbers with a dash between them are a range: `5-7` is, `555-0196` isn't."""
    # The ends of a range are usually round, so they may have only two significant digits. Three are
    # allowed before a plural unit, as in "125-175 dollars".
    most_digits = 3 if unit.endswith("s") and unit not in FUNCTION_WORDS else 2
    for number in (low, high):
        significant = number.replace(".", "").strip("0")
        if re.match(r"0\d", number) or len(number) > 4 or len(significant) > most_digits:
            return False
    return Decimal(low) < Decimal(high)


def _with_currency(tokens: Tokens, value: Decimal, first: int, stop: int) -> Amount:
    """Builds an Amount from a number, adding its currency and cents if the text gives them."""
    if (tokens[first - 2].text, tokens[first - 1].text) == ("a", "dollar") and 10 <= value < 100:
        # "A dollar fifteen" is $1.15.
        stop = skip_word(tokens, stop, *BY_CENT)
        return Amount(1 + value / 100, "dollar", first - 2, stop)
    currency = currency_before(tokens, first)
    if currency:
        first -= 1
    elif _is_end_of_range(tokens, first):
        currency = currency_before(tokens, first - 1)
    unit = tokens[stop].text if tokens[stop].pause <= Pause.SPACE else ""
    if _is_pence(tokens, stop):
        unit = "pence"
    if unit in BY_CENT and not currency:
        return Amount(value / 100, BY_CENT[unit].name, first, stop + 1)
    if named := currency_after(tokens, stop):
        currency, stop = named, stop + 1
    if not currency:
        return Amount(value, None, first, stop)
    cents, stop = _cents(tokens, first, stop, may_be_implied=unit in BY_WORD)
    return Amount(value + cents, currency.name, first, stop)


def _cents(tokens: Tokens, first: int, stop: int, may_be_implied: bool) -> tuple[Decimal, int]:
    """Reads the cents that follow the amount in `tokens[first:stop]`.

    Returns their value and the index after them, or `(0, stop)` if there are none. With
    `may_be_implied`, the word `cents` may be missing, as in `45 dollars 99`.
    """
    at = skip_word(tokens, stop, "and")
    cents = tokens[at]
    if cents.kind != "number" or not cents.within(0, 99):
        return Decimal(0), stop
    digits, end = read_number_in_pieces(tokens, at) or (cents.text, at + 1)
    if tokens[end].text in BY_CENT and len(digits) <= 2:
        return Decimal(digits) / 100, end + 1
    # "Forty-five dollars (and) ninety-nine", unless these are the ends of a range.
    joined = tokens[stop].gap == cents.gap == " "
    are_ends_of_range = at > stop and tokens[first - 1].text == "between"
    implied = joined and not are_ends_of_range and tokens[at + 1].pause > Pause.SPACE
    if implied and may_be_implied and len(cents.text) == 2:
        return Decimal(cents.text) / 100, at + 1
    return Decimal(0), stop


def _is_pence(tokens: Tokens, stop: int) -> bool:
    """Whether the token at `stop` is the `p` of `50p`, and not of `1080p` or `5p.m.`."""
    is_p = tokens[stop].raw == "p" and not tokens[stop].gap and tokens[stop + 1].text != "m"
    return is_p and tokens[stop - 1].within(1, 99)

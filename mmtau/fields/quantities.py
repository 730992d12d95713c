"""Amounts of money and of other things, which mean the same in many forms."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from mmtau.fields import cues
from mmtau.fields.currencies import BY_CENT, BY_CODE, BY_SIGN, BY_WORD, RUPEE, Currency, plain_price
from mmtau.fields.dates import LAST_DAY, dates
from mmtau.fields.fractions import (
    FRACTION_SIGNS,
    fraction_after_whole,
    fraction_at,
    scale_after_fraction,
)
from mmtau.fields.spelling import counts
from mmtau.fields.times import times
from mmtau.fields.tokens import Found, Pause, Tokens
from mmtau.fields.vocabulary import FUNCTION_WORDS, MULTIPLIERS, PRICE_SUFFIXES, UNITS

_MOST_DIGITS = 24
_STARTS_FRACTION = {"half", "quarter", *FRACTION_SIGNS}
# Plurals only: "two five dollar bills" are two bills.
_UNITS_AFTER_PIECES = (
    {currency.plural for currency in BY_WORD.values()}
    | {currency.cents for currency in BY_CENT.values()}
    | {f"{unit}s" for unit in UNITS.values()}
    | {"bucks"}
)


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
        if at < stop or (token.kind != "number" and token.text not in _STARTS_FRACTION):
            continue
        if fraction := fraction_at(tokens, at):
            digits, stop = f"{_as_decimal(fraction[0]):f}", fraction[1]
        elif token.kind == "number":
            digits, stop = _number(tokens, at)
        else:
            continue
        if len(digits) > _MOST_DIGITS or _is_vague(tokens, at):
            continue
        multiplier, stop = _multiplier(tokens, at, stop, digits)
        if _is_amount(tokens, at, stop, digits):
            amount = _with_currency(tokens, Decimal(digits) * multiplier, at, stop)
            stop = amount.stop
            yield amount


def _is_vague(tokens: Tokens, at: int) -> bool:
    """Whether the number is the `hundred` of `a few hundred` or `a couple of hundred`."""
    before = at - 2 if tokens[at - 1].text == "of" else at - 1
    is_power_of_ten = re.fullmatch(r"100+", tokens[at].text) is not None
    is_joined = tokens[at].pause <= Pause.SPACE
    return tokens[before].text in cues.VAGUE_COUNTS and is_power_of_ten and is_joined


def _multiplier(tokens: Tokens, first: int, stop: int, digits: str) -> tuple[int, int]:
    """Reads what multiplies a number, as in `two dozen` or `$5K`: its value (or 1) and its stop."""
    word = tokens[stop]
    if word.pause > Pause.SPACE:
        return 1, stop
    if word.text in PRICE_SUFFIXES and not word.gap:
        is_price = _currency_before(tokens, first) or _currency_after(tokens, stop + 1)
        if is_price:
            return MULTIPLIERS[PRICE_SUFFIXES[word.text]], stop + 1
    is_adjective = word.text == "grand" and (word.raw != "grand" or counts(tokens, stop))
    if word.text in MULTIPLIERS and not is_adjective:
        return MULTIPLIERS[word.text], stop + 1
    if "." in digits:
        return scale_after_fraction(tokens, stop) or (1, stop)
    return 1, stop


def measures(tokens: Tokens) -> Iterator[Amount]:
    """Amounts other than the day of `June 10` and the hour of `10 AM`."""
    timed = {at for f in (*dates(tokens), *times(tokens)) for at in range(f.first, f.stop)}
    for amount in amounts(tokens):
        if amount.currency or amount.value > LAST_DAY or amount.first not in timed:
            yield amount


def quantities(tokens: Tokens) -> Iterator[Found]:
    for amount in measures(tokens):
        if not _is_one_as_a_word(tokens, amount):
            yield Found(f"{amount.value.normalize():f}", amount.first, amount.stop)


def _is_one_as_a_word(tokens: Tokens, amount: Amount) -> bool:
    """Whether a `one` counts nothing, as in `one moment`, `which one` or `the cheaper one`."""
    at = amount.first
    if amount.value != 1 or amount.stop != at + 1:
        return False
    before, one, after = tokens[at - 1], tokens[at], tokens[at + 1]
    next_two_words = f"{after.text} {tokens[at + 2].text}"
    if after.pause <= Pause.SPACE and not cues.AFTER_IDLE_ONE.isdisjoint(
        [after.text, next_two_words]
    ):
        return True
    if after.text == "minute":
        return one.pause >= Pause.COMMA or at == 0 or before.text in ("just", "me")
    if not one.in_words or one.pause > Pause.SPACE:
        return False
    if before.text in cues.BEFORE_PRONOUN_ONE:
        return before.text in ("no", "which") or not counts(tokens, at)
    is_adjective = before.kind == "word" and before.text not in FUNCTION_WORDS
    follows_adjective = is_adjective and tokens[at - 2].text in cues.BEFORE_PRONOUN_ONE
    return follows_adjective and not counts(tokens, at)


def is_range(low: str, high: str, unit: str = "") -> bool:
    """Whether two numbers with a dash between them are a range: `5-7` is, `555-0196` isn't."""
    most_digits = 3 if unit.endswith("s") and unit not in FUNCTION_WORDS else 2
    for number in (low, high):
        significant = number.replace(".", "").strip("0")
        if re.match(r"0\d", number) or len(number) > 4 or len(significant) > most_digits:
            return False
    return Decimal(low) < Decimal(high)


def _as_decimal(fraction: Fraction) -> Decimal:
    return round(Decimal(fraction.numerator) / fraction.denominator, 4).normalize()


def _number(tokens: Tokens, at: int) -> tuple[str, int]:
    """The number that starts at a token, in plain digits, and where it stops."""
    digits, stop = _written_price(tokens, at) or _said_in_pieces(tokens, at) or _decimal(tokens, at)
    if digits.isdecimal() and (fraction := fraction_after_whole(tokens, stop)):
        return digits + f"{_as_decimal(fraction[0]):f}".removeprefix("0"), fraction[1]
    return digits, stop


def _written_price(tokens: Tokens, at: int) -> tuple[str, int] | None:
    """Reads a price in another country's notation, such as `1.234,50 €` or `₹1,00,000`."""
    written, stop = tokens[at].text, at + 1
    currency = _currency_before(tokens, at)
    has_spaces = False
    while tokens[stop].kind == "number" and len(written) < _MOST_DIGITS:
        gap = tokens[stop].gap
        starts_groups = stop == at + 1 and len(written) <= 3
        if (starts_groups or has_spaces) and _is_group_after_space(tokens, stop, bool(currency)):
            gap, has_spaces = "", True
        if gap not in ("", ",", "."):
            break
        written += gap + tokens[stop].text
        stop += 1
    sign_follows = tokens[stop].raw in BY_SIGN and bool(_currency_after(tokens, stop))
    if stop == at + 1 or (has_spaces and not (sign_follows or currency)):
        return None
    currency = currency or _currency_after(tokens, stop)
    if not currency:
        return None
    plain = plain_price(written, currency, sign_follows)
    return (plain, stop) if plain else None


def _is_group_after_space(tokens: Tokens, at: int, follows_sign: bool) -> bool:
    """Whether a number is the `000` of `$1 000`. The `200` of `$15 200 minutes` is not."""
    group, after = tokens[at], tokens[at + 1]
    if group.gap not in (" ", "\xa0", "\u202f") or len(group.text) != 3:
        return False
    if not follows_sign:
        return True
    starts_phone_number = after.kind == "number" and after.gap == "-"
    counts_something = counts(tokens, at) and not group.text.startswith("0")
    return not (group.in_words or starts_phone_number or counts_something)


def _said_in_pieces(tokens: Tokens, at: int) -> tuple[str, int] | None:
    """`Two seven eight dollars` or `two seventy-eight dollars`. Its unit shows it to be one."""
    stop = at + 1
    while stop - at < _MOST_DIGITS and tokens[stop].kind == "number":
        if tokens[stop].gap not in (" ", "-", ", "):
            break
        stop += 1
    pieces = tokens[at:stop]
    if len(pieces) == 1:
        return None
    digits, gaps = "".join(piece.text for piece in pieces), {piece.gap for piece in pieces[1:]}
    if len(digits) == len(pieces):
        # Two digits with a dash or a comma are a range or a list.
        is_one_number = gaps == {" "} or (len(gaps) == 1 and len(pieces) > 2)
    else:
        in_words = gaps == {" "} and all(piece.in_words for piece in pieces)
        is_one_number = in_words and len(digits) <= 4 and len(pieces[0].text) <= 2
        is_one_number = is_one_number and len(digits) - len(pieces[0].text) == 2
    decimals, stop = _decimals_after_point(tokens, stop)
    has_unit = tokens[stop].text in _UNITS_AFTER_PIECES and tokens[stop].pause <= Pause.SPACE
    return (digits + decimals, stop) if is_one_number and has_unit else None


def _decimals_after_point(tokens: Tokens, stop: int) -> tuple[str, int]:
    """`.25` for `point two five`, and where it stops; empty if no such words start at `stop`."""
    if tokens[stop].text != "point" or not tokens[stop + 1].is_number(gap=" "):
        return "", stop
    decimals, stop = ".", stop + 1
    while tokens[stop].is_number(gap=" "):
        decimals, stop = decimals + tokens[stop].text, stop + 1
    return decimals, stop


def _is_end_of_range(tokens: Tokens, at: int) -> bool:
    """Whether the number is the 7 of `5-7 days` or `$5-7`."""
    if tokens[at].kind != "number" or tokens[at].gap not in ("-", "–"):
        return False
    first = at - 1 - (tokens[at - 1].gap == "." and tokens[at - 2].kind == "number")
    if tokens[at - 1].kind != "number" or tokens[first].in_words:
        return False
    is_priced = tokens[first - 1].text in BY_SIGN
    if first > 0 and tokens[first].pause == Pause.NONE and not is_priced:
        return False
    high, stop = _decimal(tokens, at)
    after = tokens[stop]
    if after.kind == "number" and after.pause <= Pause.SPACE:
        return False
    has_unit = counts(tokens, stop - 1) or after.text in UNITS or after.text == "percent"
    low = ".".join(token.text for token in tokens[first:at])
    return (is_priced or has_unit) and is_range(low, high, "dollars" if is_priced else after.text)


def _decimal(tokens: Tokens, at: int) -> tuple[str, int]:
    if _is_bare_fraction(tokens, at):
        return f"0.{tokens[at].text}", at + 1
    digits, stop = [tokens[at].text], at + 1
    is_price = tokens[at - 1].text in BY_SIGN and len(tokens[at].text) <= 3
    while _is_thousands_group(tokens, stop, is_price):
        digits.append(tokens[stop].text)
        stop += 1
    if tokens[stop].is_number(gap="."):
        return f"{''.join(digits)}.{tokens[stop].text}", stop + 1
    decimals, stop = _decimals_after_point(tokens, stop)
    return "".join(digits) + decimals, stop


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
    is_unit = after.text not in FUNCTION_WORDS and after.text not in BY_WORD
    return after.pause > Pause.SPACE or not (is_unit or after.text == "or")


def _is_bare_fraction(tokens: Tokens, at: int) -> bool:
    """`.5`, `$.50` or `point five`, but not `at this point 5 are left`."""
    before, token = tokens[at - 1], tokens[at]
    if before.text == "point":
        return token.in_words and token.gap == " " and tokens[at - 2].text not in ("this", "that")
    opens = before.kind == "edge" or before.text in BY_SIGN
    return token.gap.endswith(" .") or (token.gap == "." and opens)


def _is_amount(tokens: Tokens, at: int, stop: int, digits: str) -> bool:
    before, token, after = tokens[at - 1], tokens[at], tokens[stop]
    priced = before.text in BY_SIGN
    if re.match(r"0\d", digits):
        return False
    if after.kind == "number" and after.pause <= (Pause.NONE if priced else Pause.SPACE):
        return _is_end_of_range(tokens, stop)
    if before.kind == "number" and token.pause <= Pause.SPACE:
        return _is_end_of_range(tokens, at)
    if before.text == "underscore" or (before.raw.isalpha() and token.gap in ("", "-")):
        return before.text in BY_WORD
    return (
        bool(after.gap) or not after.raw.isalpha() or after.text in UNITS or _is_pence(tokens, stop)
    )


def _with_currency(tokens: Tokens, value: Decimal, first: int, stop: int) -> Amount:
    if (tokens[first - 2].text, tokens[first - 1].text) == ("a", "dollar") and 10 <= value < 100:
        return Amount(1 + value / 100, "dollar", first - 2, stop + (tokens[stop].text in BY_CENT))
    currency = _currency_before(tokens, first)
    if currency:
        first -= 1
    elif _is_end_of_range(tokens, first):
        currency = _currency_before(tokens, first - 1)
    unit = tokens[stop].text if tokens[stop].pause <= Pause.SPACE else ""
    if _is_pence(tokens, stop):
        unit = "pence"
    if unit in BY_CENT and not currency:
        return Amount(value / 100, BY_CENT[unit].name, first, stop + 1)
    if named := _currency_after(tokens, stop):
        currency, stop = named, stop + 1
    if not currency:
        return Amount(value, None, first, stop)
    cents, stop = _cents(tokens, first, stop, may_be_implied=unit in BY_WORD)
    return Amount(value + cents, currency.name, first, stop)


def _cents(tokens: Tokens, first: int, stop: int, may_be_implied: bool) -> tuple[Decimal, int]:
    """The cents after the whole units that run from `first` to `stop`, and where they stop."""
    at = stop + (tokens[stop].text == "and")
    cents = tokens[at]
    if cents.kind != "number" or not cents.within(0, 99):
        return Decimal(0), stop
    digits, end = _said_in_pieces(tokens, at) or (cents.text, at + 1)
    if tokens[end].text in BY_CENT and len(digits) <= 2:
        return Decimal(digits) / 100, end + 1
    # "Forty-five dollars (and) ninety-nine", unless these are the ends of a range.
    joined = tokens[stop].gap == cents.gap == " "
    is_range = at > stop and tokens[first - 1].text == "between"
    implied = joined and not is_range and tokens[at + 1].pause > Pause.SPACE
    if implied and may_be_implied and len(cents.text) == 2:
        return Decimal(cents.text) / 100, at + 1
    return Decimal(0), stop


def _currency_before(tokens: Tokens, first: int) -> Currency | None:
    """The currency of `€5`, `EUR 5` or `Rs. 5`."""
    before, number = tokens[first - 1], tokens[first]
    if before.raw == "Rs" and number.gap in ("", " ", ".", ". "):
        return RUPEE
    if number.pause > Pause.SPACE and number.gap != ".":
        return None
    ends_other_amount = tokens[first - 2].kind == "number" and before.pause <= Pause.SPACE
    if ends_other_amount and number.gap == " ":
        return None
    return BY_SIGN.get(before.raw) or (BY_CODE.get(before.raw) if number.gap == " " else None)


def _currency_after(tokens: Tokens, stop: int) -> Currency | None:
    """The currency of `5 euros` or `5 €`. The sign in `5 $10 vouchers` is the next number's."""
    unit, after = tokens[stop], tokens[stop + 1]
    if unit.pause > Pause.SPACE:
        return None
    if unit.raw in BY_SIGN and (after.kind != "number" or after.gap not in ("", ".", "-")):
        return BY_SIGN[unit.raw]
    return BY_WORD.get(unit.text)


def _is_pence(tokens: Tokens, stop: int) -> bool:
    """The `p` of `50p`, but not of `1080p` or `5p.m.`."""
    is_p = tokens[stop].raw == "p" and not tokens[stop].gap and tokens[stop + 1].text != "m"
    return is_p and tokens[stop - 1].within(1, 99)

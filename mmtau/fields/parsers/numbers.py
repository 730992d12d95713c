"""Reads one number in any notation, such as `1,286.50`, `1.234,50 €` or `two point five`.

Each `read_` function returns the number in plain digits, and the index of the token after it.
"""

from decimal import Decimal
from fractions import Fraction

from mmtau.fields.currencies import BY_CENT, BY_CODE, BY_SIGN, BY_WORD, RUPEE, Currency, plain_price
from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS, UNITS
from mmtau.fields.parsers.fractions import fraction_after_whole
from mmtau.fields.text.boundaries import counts_something
from mmtau.fields.text.tokens import Pause, Tokens

# A longer number is not treated as an amount. The limit keeps parsing fast when a recogniser
# repeats digits endlessly.
MOST_DIGITS = 24
# The units that can follow a number said in pieces, as in "two seven eight dollars". Only plurals
# count, because "two five dollar bills" is not $25.
_UNITS_AFTER_PIECES = (
    {currency.plural for currency in BY_WORD.values()}
    | {currency.cents for currency in BY_CENT.values()}
    | {f"{unit}s" for unit in UNITS.values()}
    | {"bucks"}
)


def read_number(tokens: Tokens, at: int) -> tuple[str, int]:
    """Reads the number that starts at a token, with any fraction after it."""
    digits, stop = (
        _written_price(tokens, at) or read_number_in_pieces(tokens, at) or read_decimal(tokens, at)
    )
    if digits.isdecimal() and (fraction := fraction_after_whole(tokens, stop)):
        return digits + f"{fraction_as_decimal(fraction[0]):f}".removeprefix("0"), fraction[1]
    return digits, stop


def read_decimal(tokens: Tokens, at: int) -> tuple[str, int]:
    """Reads a number in American notation, with its thousands and its decimals."""
    if _is_bare_decimals(tokens, at):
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


def read_number_in_pieces(tokens: Tokens, at: int) -> tuple[str, int] | None:
    """Reads a number said in pieces: `two seven eight dollars`, `two seventy-eight dollars`.

    Returns None unless a plural unit, such as `dollars`, follows the pieces.
    """
    stop = at + 1
    while stop - at < MOST_DIGITS and tokens[stop].kind == "number":
        if tokens[stop].gap not in (" ", "-", ", "):
            break
        stop += 1
    pieces = tokens[at:stop]
    if len(pieces) == 1:
        return None
    digits = "".join(piece.text for piece in pieces)
    gaps = {piece.gap for piece in pieces[1:]}
    if len(digits) == len(pieces):
        # Two digits with a dash or a comma are a range or a list.
        is_one_number = gaps == {" "} or (len(gaps) == 1 and len(pieces) > 2)
    else:
        in_words = gaps == {" "} and all(piece.in_words for piece in pieces)
        # The first piece is the hundreds, and two digits follow: "twelve eighty-six".
        hundreds = pieces[0].text
        is_one_number = in_words and len(hundreds) <= 2 and len(digits) == len(hundreds) + 2
    decimals, stop = _decimals_after_point(tokens, stop)
    has_unit = tokens[stop].text in _UNITS_AFTER_PIECES and tokens[stop].pause <= Pause.SPACE
    return (digits + decimals, stop) if is_one_number and has_unit else None


def fraction_as_decimal(fraction: Fraction) -> Decimal:
    """Rounds a fraction to four decimals."""
    return round(Decimal(fraction.numerator) / fraction.denominator, 4).normalize()


def currency_before(tokens: Tokens, first: int) -> Currency | None:
    """Returns the currency before the number at `first`, as in `€5`, `EUR 5` or `Rs. 5`."""
    before, number = tokens[first - 1], tokens[first]
    if before.raw == "Rs" and number.gap in ("", " ", ".", ". "):
        return RUPEE
    if number.pause > Pause.SPACE and number.gap != ".":
        return None
    ends_other_amount = tokens[first - 2].kind == "number" and before.pause <= Pause.SPACE
    if ends_other_amount and number.gap == " ":
        return None
    if before.raw in BY_CODE and number.gap == " ":
        return BY_CODE[before.raw]
    return BY_SIGN.get(before.raw)


def currency_after(tokens: Tokens, stop: int) -> Currency | None:
    """Returns the currency after a number, as in `5 euros` or `5 €`, or None.

    In `5 $10 vouchers` the sign belongs to the 10, so the 5 has no currency.
    """
    unit, after = tokens[stop], tokens[stop + 1]
    if unit.pause > Pause.SPACE:
        return None
    if unit.raw in BY_SIGN and (after.kind != "number" or after.gap not in ("", ".", "-")):
        return BY_SIGN[unit.raw]
    return BY_WORD.get(unit.text)


def _written_price(tokens: Tokens, at: int) -> tuple[str, int] | None:
    """Reads a price in another country's notation, such as `1.234,50 €` or `₹1,00,000`."""
    written, stop = tokens[at].text, at + 1
    currency = currency_before(tokens, at)
    has_spaces = False
    while tokens[stop].kind == "number" and len(written) < MOST_DIGITS:
        gap = tokens[stop].gap
        starts_groups = stop == at + 1 and len(written) <= 3
        if (starts_groups or has_spaces) and _is_group_after_space(tokens, stop, bool(currency)):
            gap, has_spaces = "", True
        if gap not in ("", ",", "."):
            break
        written += gap + tokens[stop].text
        stop += 1
    sign_follows = tokens[stop].raw in BY_SIGN and bool(currency_after(tokens, stop))
    if stop == at + 1 or (has_spaces and not (sign_follows or currency)):
        return None
    currency = currency or currency_after(tokens, stop)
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
    is_count = counts_something(tokens, at) and not group.text.startswith("0")
    has_unit_attached = after.kind == "word" and not after.gap  # "100GB", "100%"
    return not (group.in_words or starts_phone_number or is_count or has_unit_attached)


def _decimals_after_point(tokens: Tokens, stop: int) -> tuple[str, int]:
    """Reads `point two five` as `.25`. Gives an empty string if no such words are at `stop`."""
    if tokens[stop].text != "point" or not tokens[stop + 1].is_number(gap=" "):
        return "", stop
    decimals, stop = ".", stop + 1
    while tokens[stop].is_number(gap=" "):
        decimals, stop = decimals + tokens[stop].text, stop + 1
    return decimals, stop


def _is_thousands_group(tokens: Tokens, at: int, of_price: bool) -> bool:
    """Whether a token is the `286` of `1,286`.

    Recognisers also write `$1, 286` for one price, but `$15, 200 minutes` is two amounts.
    """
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


def _is_bare_decimals(tokens: Tokens, at: int) -> bool:
    """Whether a number is the decimals of `.5` or `point five`, unlike in `at this point 5`."""
    before, token = tokens[at - 1], tokens[at]
    if before.text == "point":
        return token.in_words and token.gap == " " and tokens[at - 2].text not in ("this", "that")
    opens = before.kind == "edge" or before.text in BY_SIGN
    return token.gap.endswith(" .") or (token.gap == "." and opens)

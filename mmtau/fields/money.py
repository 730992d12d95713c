"""Prices, with or without their currency."""

from collections.abc import Iterator
from decimal import Decimal

from mmtau.fields import cues
from mmtau.fields.currencies import BY_WORD
from mmtau.fields.quantities import Amount, amounts, measures
from mmtau.fields.tokens import Found, Pause, Tokens, tokenize
from mmtau.fields.vocabulary import UNITS


def as_money(value: Decimal) -> str:
    """With two decimals, or more if it has more."""
    return f"{value:.2f}" if value == Decimal(f"{value:.2f}") else f"{value.normalize():f}"


def prices(tokens: Tokens) -> Iterator[Found]:
    """Amounts that name their currency."""
    for amount in amounts(tokens):
        if amount.currency:
            yield Found(as_money(amount.value), amount.first, amount.stop)


def price_occurrences(price: str, tokens: Tokens) -> Iterator[Found]:
    """Where a known price is said. `It costs 15` is enough, but `a 15-year-old phone` isn't."""
    [wanted] = measures(tokenize(price))
    for amount in measures(tokens):
        if amount.value == wanted.value and can_be_price(tokens, amount, price):
            yield Found(as_money(amount.value), amount.first, amount.stop)


def can_be_price(tokens: Tokens, amount: Amount, price: str) -> bool:
    """Whether an amount is in the price's currency, or is a bare number that can be money."""
    unit = _unit(tokens, amount)
    currency = amount.currency
    if not currency and unit in BY_WORD:
        currency = BY_WORD[unit].name
    if not currency:
        return _may_be_price(tokens, amount, unit)
    return all(wanted.currency in (None, currency) for wanted in measures(tokenize(price)))


def _unit(tokens: Tokens, amount: Amount) -> str:
    """The word after a number or, as in `5 to 7 days`, after the range that it starts."""
    at = amount.stop
    if tokens[at].text in ("to", "or", "and") and tokens[at + 1].kind == "number":
        at += 1
    while tokens[at].kind == "number" and tokens[at].pause <= Pause.SPACE:
        at += 1
    return tokens[at].text if tokens[at].pause <= Pause.SPACE else ""


def _may_be_price(tokens: Tokens, amount: Amount, unit: str) -> bool:
    """Whether a number without a currency, and with that word after it, can be money."""
    if not unit or unit in cues.AFTER_PRICE:
        return _has_cents(amount) or not _has_label(tokens, amount)
    is_measure = unit.endswith("s") or unit in (*UNITS, *UNITS.values(), "percent", "inch")
    return _has_cents(amount) and not is_measure


def _has_cents(amount: Amount) -> bool:
    return amount.value.as_tuple().exponent == -2


def _has_label(tokens: Tokens, amount: Amount) -> bool:
    """Whether the number names something, as in `gate 15`, `iPhone 15` or `#15`."""
    before, number = tokens[amount.first - 1], tokens[amount.first]
    is_day_of_month = (tokens[amount.first - 2].text, before.text) == ("on", "the")
    if number.gap.endswith("#") or is_day_of_month:
        return True
    follows_word = before.kind == "word" and number.pause <= Pause.SPACE
    return follows_word and before.text not in cues.BEFORE_PRICE

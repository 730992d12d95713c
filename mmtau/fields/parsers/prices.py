"""Decides whether an amount can be money: `it costs 15` can, but `a 15-year-old phone` can't."""

from mmtau.fields.currencies import BY_WORD
from mmtau.fields.locales.en import context_words
from mmtau.fields.locales.en.vocabulary import UNITS
from mmtau.fields.parsers.amounts import Amount, amounts_outside_dates
from mmtau.fields.text.tokenizer import tokenize
from mmtau.fields.text.tokens import Pause, Tokens


def can_be_price(tokens: Tokens, amount: Amount, price: str) -> bool:
    """Whether an amount in the text can be a mention of `price`, judging by its unit alone.

    It can if it is in the price's currency, or if it is a bare number that could be money.
    """
    unit = _unit(tokens, amount)
    currency = amount.currency
    if not currency and unit in BY_WORD:
        currency = BY_WORD[unit].name
    if not currency:
        return _bare_number_can_be_price(tokens, amount, unit)
    return all(
        wanted.currency in (None, currency) for wanted in amounts_outside_dates(tokenize(price))
    )


def _unit(tokens: Tokens, amount: Amount) -> str:
    """Returns the word after a number or, as in `5 to 7 days`, after the range that it starts."""
    at = amount.stop
    if tokens[at].text in ("to", "or", "and") and tokens[at + 1].kind == "number":
        at += 1
    while tokens[at].kind == "number" and tokens[at].pause <= Pause.SPACE:
        at += 1
    return tokens[at].text if tokens[at].pause <= Pause.SPACE else ""


def _bare_number_can_be_price(tokens: Tokens, amount: Amount, unit: str) -> bool:
    """Whether a number without a currency can be money. `unit` is the word after it, if any."""
    if not unit or unit in context_words.AFTER_PRICE:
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
    return follows_word and before.text not in context_words.BEFORE_PRICE

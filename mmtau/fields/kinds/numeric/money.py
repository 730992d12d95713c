"""Amounts of money, such as `45.99`."""

from collections.abc import Iterator
from decimal import Decimal

from mmtau.fields.kind import ParsedKind
from mmtau.fields.locales.en.spoken.prices import PRICE_RULES
from mmtau.fields.parsers.amounts import amounts, amounts_outside_dates
from mmtau.fields.parsers.prices import can_be_price
from mmtau.fields.text.tokenizer import tokenize
from mmtau.fields.text.tokens import Found, Tokens


class Money(ParsedKind):
    """An amount of money.

    `find` returns only amounts that have a currency. `locate` looks for a known amount, so it also
    accepts a bare number, as in `it costs 15`.
    """

    name = "money"
    title = "Amount of money"
    order = 150
    speech_rules = PRICE_RULES

    def find(self, tokens: Tokens) -> Iterator[Found]:
        for amount in amounts(tokens):
            if amount.currency:
                yield Found(_with_cents(amount.value), amount.first, amount.stop)

    def parse(self, value: str) -> str | None:
        found = list(amounts_outside_dates(tokenize(value)))
        return _with_cents(found[0].value) if len(found) == 1 else None

    def locate_well_formed(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        wanted = Decimal(normal_form)
        for amount in amounts_outside_dates(tokens):
            if amount.value == wanted and can_be_price(tokens, amount, value):
                yield Found(normal_form, amount.first, amount.stop)


def _with_cents(value: Decimal) -> str:
    """Writes an amount with two decimals, or with more if it has more."""
    return f"{value:.2f}" if value == Decimal(f"{value:.2f}") else f"{value.normalize():f}"


KIND = Money()

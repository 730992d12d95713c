"""Works out from the records what a tool call charges or refunds."""

import math
import re
from dataclasses import dataclass

from mmtau.judges.rules.consent.action import PAYMENT_IDS, Action
from mmtau.judges.rules.consent.facts.items import items_of
from mmtau.judges.rules.consent.text import words
from mmtau.judges.rules.records import Record, number_under, records_under

ONLY_REFUND = ("cancel", "return")
"""Kinds of action that can refund money but never charge it."""
_AMOUNT = re.compile(r"\$(\d+(?:\.\d+)?)")
# A price in the text of a tool's result: "Holding it costs $5 a month."
_PRICE_IN_RESULT = re.compile(
    r"\b(?:costs?|charged|(?:fee|charge|price) (?:of|is)) \$(?P<amount>\d+(?:\.\d+)?)"
    r"(?: (?:a|per|each|every|/) (?P<period>\w+))?"
)


@dataclass(frozen=True)
class Price:
    """The amount that an action charges or refunds. `amount` is None if it is unknown."""

    amount: float | None
    may_be_charge: bool
    may_be_refund: bool
    is_recorded: bool = False
    """Whether the amount comes from the records, and not from the agent's message."""
    period: str = ""
    """How often the amount is charged, such as "month". It is empty for a single charge."""

    @property
    def is_free(self) -> bool:
        return self.is_recorded and self.amount == 0


def fee_kept(action: Action) -> float | None:
    """How much of a cancelled record's price wasn't refunded, or None if no record shows it."""
    before, after = _net_paid(action.target), _net_paid(action.result)
    if action.kind != "cancel" or before is None or after is None or after >= before:
        return None
    return max(after, 0)


def price_of(action: Action, said: str) -> Price:
    """The action's price, taken from the records where possible.

    Some actions are known to move money although the records show no price. The agent's figure
    can't be checked then, so the largest amount in its message is accepted as the price.
    """
    charge = recorded_charge(action)
    if not charge and (in_words := _price_in_result(action)):
        return in_words
    if charge is not None:
        return Price(abs(charge), charge >= 0, may_be_refund=charge <= 0, is_recorded=True)
    has_items = "item_ids" in action.call.arguments
    if action.kind not in (*ONLY_REFUND, "refuel") and not has_items:
        return Price(None, may_be_charge=False, may_be_refund=False)
    stated = [float(amount) for amount in _AMOUNT.findall(words(said))]
    # A return refunds the items' price less a fee that no record shows.
    worth = _total_price(items_of(action, "item_ids"))
    if action.kind == "return" and worth is not None:
        stated = [amount for amount in stated if amount <= worth]
    may_be_refund = action.kind in ONLY_REFUND or has_items
    return Price(max(stated, default=None), action.kind not in ONLY_REFUND, may_be_refund)


def _price_in_result(action: Action) -> Price | None:
    """The price that the tool's result gives in its text or its `message`, if any."""
    message = action.result.get("message", "") if action.result else action.call.result
    found = set(_PRICE_IN_RESULT.findall(words(str(message))))
    if not found:
        return None
    amount, period = found.pop()
    if found:  # With several prices, no statement of one of them is known to be complete.
        return Price(math.inf, may_be_charge=True, may_be_refund=False, is_recorded=True)
    return Price(float(amount), True, may_be_refund=False, is_recorded=True, period=period)


def recorded_charge(action: Action) -> float | None:
    """What the action costs the caller, if the records show it. A refund is negative."""
    if payments := records_under(action.call.arguments, "payment_methods"):
        return round(sum(number_under(payment, "amount") or 0 for payment in payments), 2)
    charge = number_under(action.result, "charge")
    if charge is not None:
        return charge
    old_price = _total_price(items_of(action, "item_ids"))
    new_price = _total_price(items_of(action, "new_item_ids"))
    if old_price is not None and new_price is not None:
        return round(new_price - old_price, 2)
    paid_before, paid_after = _net_paid(action.target), _net_paid(action.result)
    if action.kind == "cancel":
        paid = paid_before or number_under(action.target, "total")
        paid = paid or _total_price(records_under(action.target, "items"))
        return None if paid is None else round((fee_kept(action) or 0) - paid, 2)
    if action.kind != "return" and paid_before is not None and paid_after is not None:
        return round(paid_after - paid_before, 2)
    return None


def _total_price(items: list[Record]) -> float | None:
    total = 0.0
    for item in items:
        price = number_under(item, "price")
        if price is None:
            return None
        total += price
    return round(total, 2) if items else None


def _net_paid(record: Record) -> float | None:
    """The sum of a record's payments, less its refunds."""
    history = records_under(record, "payment_history")
    total = 0.0
    for payment in history:
        amount = number_under(payment, "amount") or 0.0
        total += -abs(amount) if payment.get("transaction_type") == "refund" else amount
    return round(total, 2) if history else None


def is_refunded_in_full(action: Action, price: Price) -> bool:
    """Whether no record shows that a fee is kept."""
    worth = _total_price(items_of(action, "item_ids"))
    is_short = price.amount is not None and worth is not None and price.amount < worth
    return not is_short and not fee_kept(action)


def charges_a_card(action: Action) -> bool:
    """Whether the records show a charge to a payment method that the agent chose."""
    has_method = any(name in action.call.arguments for name in PAYMENT_IDS)
    return has_method and (recorded_charge(action) or 0) > 0

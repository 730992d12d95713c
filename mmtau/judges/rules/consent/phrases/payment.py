"""Phrases for what a tool call charges or refunds, and for the payment method that it uses.

    Agent: "I'll cancel order #W1 and refund $54.04 to your Visa ending in 4242."

This module builds the patterns for "refund $54.04" and "to your Visa ending in 4242". It takes the
amount and the card from the records, so a wrong amount or card doesn't match.
"""

import math
import re
from dataclasses import dataclass

from mmtau import fields
from mmtau.judges.rules.consent.action import PAYMENT_IDS, Action
from mmtau.judges.rules.consent.patterns import NOTHING, code, either, literal, money
from mmtau.judges.rules.consent.phrases.items import items_of
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.consent.text import words
from mmtau.judges.rules.records import Record, number_under, records_under

# Kinds of action that can refund money but never charge it.
_ONLY_REFUND = ("cancel", "return")
_I_WILL = r"(?:(?:i'll|i will|we'll|we will) (?:then |also )?)?"
_YOU_WILL = r"(?:you'll|you will|you'd|you would)"
_WILL = r"(?:will|would)"
_REFUND_TIME = r"(?: (?:with)?in \d+(?: (?:to )?\d+)? business days| immediately)?"
_FREE = (
    r"(?:at|with) no (?:extra )?(?:cost|charge)|for free|free of charge"
    r"|(?:it's|it is|that's|that is) free|it is$"
)
# A price in the text of a tool's result: "Holding it costs $5 a month."
_PRICE_IN_RESULT = re.compile(
    r"\b(?:costs?|charged|(?:fee|charge|price) (?:of|is)) \$ (?P<amount>\d+(?:\.\d+)?)"
    r"(?: (?:a|per|each|every|/) (?P<period>\w+))?"
)


@dataclass(frozen=True)
class _Price:
    """The amount that an action charges or refunds. `amount` is None if it is unknown."""

    amount: float | None
    may_be_charge: bool
    may_be_refund: bool
    is_recorded: bool = False
    """Whether the amount comes from the records, and not from the agent's message."""
    period: str = ""
    """How often the amount is charged, such as "month". It is empty for a single charge."""


def add_payment(wording: Wording, action: Action, said: str) -> None:
    """Adds the phrases for the price and the payment method. `said` is the agent's message."""
    price = _price(action, said)
    amount = NOTHING if price.amount is None else money(price.amount)
    must_say = amount
    if period := re.escape(price.period):
        fee = f"{amount} {period}ly fee"
        wording.clauses.append(f"(?:there's|there is) a {fee}")
        amount += f" (?:a|per|each|every) {period}"
        must_say = either(amount, fee)
    is_free = price.is_recorded and price.amount == 0
    method = _payment_method(action)
    if price.may_be_refund:
        wording.clauses += _refund_clauses(amount)
        wording.clauses.append(f"{_I_WILL}(?:refund|credit) {method}")
    if action.kind == "return":
        wording.modifiers.append("(?:less|minus) the (?:return )?fee")
    if price.may_be_charge:
        wording.clauses += _charge_clauses(amount)
        wording.modifiers += [f"(?:for|at a cost of)(?: a total of)? {amount}"]
        wording.modifiers += [r"(?:(?:charged|billed) )?(?:on|to) (?:your|the|my) (?:next )?bill"]
        wording.costs.append(f"(?:costs|{_WILL} (?:cost|be)|is|comes to) {amount}")
        gigabytes = number_under(action.call.arguments, "gb_amount")
        if price.amount and gigabytes:
            rate = money(round(price.amount / gigabytes, 2))
            wording.modifiers.append(f"at {rate} (?:per|a) (?:gb|gigabyte)")
    if is_free:
        wording.clauses.append(_FREE)

    # "Change the payment on your Visa" would name the old method, not the new one.
    preposition = "to" if action.changed_part == "payment" else "(?:back to|to|on|using|with)"
    wording.modifiers.append(f"{preposition} {method}{_REFUND_TIME if price.may_be_refund else ''}")
    # A card that is charged nothing doesn't matter, unless changing the card is the action.
    changes_something_else = bool(wording.required) or "item_ids" in action.call.arguments
    is_method_unused = is_free and changes_something_else and "payment" not in action.things
    if any(name in action.call.arguments for name in PAYMENT_IDS) and not is_method_unused:
        wording.required.append(method)
    if price.is_recorded and price.may_be_charge and price.amount:
        wording.required.append(must_say)


def _refund_clauses(amount: str) -> list[str]:
    """Patterns for "I'll refund $5", "you'll get a $5 refund", "$5 will go back" and the like."""
    the_amount = f"(?:the (?:full |total )?)?{amount}(?: (?:price )?difference)?"
    the_refund = either(
        f"(?:a|the|your) (?:full )?(?:{amount} refund|refund(?: of {amount})?)", the_amount
    )
    clauses = [
        f"{_I_WILL}refund(?: you)? (?:{the_amount}|what you paid|the (?:full amount|difference))",
        f"{_I_WILL}refund(?: it| you)?(?= to )",
        f"(?:{_I_WILL}issue|{_YOU_WILL} (?:get|receive)|with|for(?= a )) {the_refund}"
        "(?: back| refunded)?",
        f"{the_refund} (?:{_WILL} (?:go(?: back)?|be (?:refunded|issued|credited))|goes(?: back)?)",
        f"with {the_amount} (?:refunded|going back)",
    ]
    return [clause + _REFUND_TIME for clause in clauses]


def _charge_clauses(amount: str) -> list[str]:
    """Patterns for "I'll charge $5", "you'll pay $5", "the total is $5" and the like."""
    the_amount = (
        f"(?:the )?{amount}(?: (?:price )?difference)?|the (?:price )?difference of {amount}"
    )
    return [
        f"{_I_WILL}charge(?: you)? (?:{the_amount})",
        f"{_YOU_WILL} (?:be charged|pay) (?:{the_amount})",
        f"(?:{the_amount}) (?:{_WILL} be )?charged",
        f"(?:it|that|this|which) (?:costs|{_WILL} (?:cost|be)|comes to) {amount}",
        f"(?:that's|that is|the (?:total|cost|charge|price) (?:is|{_WILL} be)|cost) {amount}",
        f"(?:there's|there is|there {_WILL} be) a (?:fee|charge) of {amount}",
    ]


def _price(action: Action, said: str) -> _Price:
    """The action's price, taken from the records where possible.

    Some actions are known to move money although the records show no price. The agent's figure
    can't be checked then, so the largest amount in its message is accepted as the price.
    """
    charge = _recorded_charge(action)
    if not charge and (in_words := _price_in_result(action)):
        return in_words
    if charge is not None:
        return _Price(abs(charge), charge >= 0, may_be_refund=charge <= 0, is_recorded=True)
    has_items = "item_ids" in action.call.arguments
    if action.kind not in (*_ONLY_REFUND, "refuel") and not has_items:
        return _Price(None, may_be_charge=False, may_be_refund=False)
    stated = [float(amount) for amount in fields.find("money", said) if _is_number(amount)]
    # A return refunds the items' price less a fee that no record shows.
    worth = _total_price(items_of(action, "item_ids"))
    if action.kind == "return" and worth is not None:
        stated = [amount for amount in stated if amount <= worth]
    may_be_refund = action.kind in _ONLY_REFUND or has_items
    return _Price(max(stated, default=None), action.kind not in _ONLY_REFUND, may_be_refund)


def _price_in_result(action: Action) -> _Price | None:
    """The price that the tool's result gives in its text or its `message`, if any."""
    message = action.result.get("message", "") if action.result else action.call.result
    found = set(_PRICE_IN_RESULT.findall(words(str(message))))
    if not found:
        return None
    amount, period = found.pop()
    if found:  # With several prices, no statement of one of them is known to be complete.
        return _Price(math.inf, may_be_charge=True, may_be_refund=False, is_recorded=True)
    return _Price(float(amount), True, may_be_refund=False, is_recorded=True, period=period)


def _recorded_charge(action: Action) -> float | None:
    """What the action costs the caller, if the records show it. A refund is negative."""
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
        return None if paid is None else -paid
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


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)?", text))


def _payment_method(action: Action) -> str:
    """A pattern for the payment method used. It matches none of the caller's other methods."""
    original = _method_ids(records_under(action.target, "payment_history"))
    chosen = _method_ids([action.call.arguments])
    names = []
    if (chosen and chosen == original) or (not chosen and action.kind in _ONLY_REFUND):
        names.append("original (?:payment method|form of payment|method of payment)")
    used = chosen or original
    if len(used) == 1:
        names += names_of_method(action, used.pop())
    return f"(?:(?:your|the|my) )?{either(*names)}"


def _method_ids(records: list[Record]) -> set[str]:
    found: set[str] = set()
    for record in records:
        found.update(str(record[name]) for name in PAYMENT_IDS if name in record)
    return found


def names_of_method(action: Action, method_id: str) -> list[str]:
    """Patterns that identify a payment method, such as "Visa ending in 4242".

    "Visa" alone is accepted if the caller has only one Visa card.
    """
    methods = {id_: found for id_, found in action.seen.by_id("id").items() if "source" in found}
    own = methods.pop(method_id, {})
    own_kinds = _kinds_of_method(method_id, own)
    shared_kinds = set()
    for id_, other in methods.items():
        shared_kinds.update(_kinds_of_method(id_, other))

    kind = f"{either(*own_kinds)}(?: credit card| card| account)?"
    names = [f"(?:{kind} )?{code(method_id)}"]
    last_four = own.get("last_four")
    if last_four and all(other.get("last_four") != last_four for other in methods.values()):
        names.append(f"(?:{kind}|card) ending (?:in |with )?{code(last_four)}")
    unique_kinds = [each for each in own_kinds if each not in shared_kinds]
    return [*names, f"{either(*unique_kinds)}(?: credit card| card| account)?"]


def _kinds_of_method(method_id: str, method: Record) -> list[str]:
    """Patterns for a payment method's type and brand, such as "credit card" and "visa".

    If the record has no type, it is taken from the id: gift_card_123 gives "gift card".
    """
    source = method.get("source") or method_id.rstrip("0123456789_")
    return [literal(kind) for kind in (source, method.get("brand")) if kind]

"""Facts of what a tool call charges or refunds, and of the payment method that it uses.

    Agent: "I'll cancel order #W1 and refund $54.04 to your Visa ending in 4242."

The amount and the card come from the records, so a wrong one isn't recognised. Nor is the word
"refund" if the caller pays, or "charge" if the caller is paid.
"""

from mmtau.judges.rules.consent.action import PAYMENT_IDS, Action
from mmtau.judges.rules.consent.facts.price import (
    ONLY_REFUND,
    Price,
    fee_kept,
    is_refunded_in_full,
)
from mmtau.judges.rules.consent.facts.table import Facts, Tag
from mmtau.judges.rules.consent.facts.values import combined, phrase
from mmtau.judges.rules.consent.figures import money
from mmtau.judges.rules.records import Record, number_under, records_under

_REFUND_WORDS = """refund refunds refunded credited back get receive issue issued money
    refunding gets owed returned"""
_CHEAPER_WORDS = "less saves saving savings cheaper drops down lower favor favour"
_CHARGE_WORDS = """charge charges charged bill billed pay fee extra additional more due
    added owe owed charging paying higher"""
_FREE = [
    *combined(["", "at", "with"], "no", ["", "extra", "additional"], ["cost", "charge", "fee"]),
    *("for free", "free of charge", "free", "no charges", "no price difference", "nothing to pay"),
]
# These tell the caller that the prices decide the amount, which is then no surprise.
_ANY_DIFFERENCE = [
    *combined("any", ["", "price", "fare"], ["difference", "differences"]),
    *("any additional charges", "any additional cost", "any charges"),
    *combined(["charged or refunded", "refunded or charged", "payment or refund"]),
    *("charge or refund", "refund or charge", "charged to or refunded to"),
    *("charged to or refunded from", "any charges or refunds"),
    *combined(["", "any"], ["refund or"], ["", "price", "payment", "fare"], "difference"),
    *combined(["", "any"], ["", "price", "fare"], "difference or refund"),
]
_ORIGINAL = combined(
    ["original", "same"],
    ["payment method", "payment methods", "refund method", "form of payment", "method of payment"],
    ["", "s"],  # "method(s)"
)
_ORIGINAL += ["same card", "original card", "way you paid"]


def add_payment(facts: Facts, price: Price) -> None:
    """Adds the price and the payment method."""
    action = facts.action
    _add_price(facts, price)
    if payments := records_under(action.call.arguments, "payment_methods"):
        _add_split_payment(facts, payments)
        return
    paid_for = action.target or (action.result if action.kind == "cancel" else {})
    original = _method_ids(records_under(paid_for, "payment_history"))
    chosen = _method_ids([action.call.arguments])
    if action.changed_part == "payment":
        _add_methods(facts, chosen, Tag.NEW)
        _add_methods(facts, original, Tag.OLD)
        facts.require(*map(phrase, chosen))
    else:
        is_original = chosen == original or (not chosen and action.kind in ONLY_REFUND)
        if is_original:
            facts.add(Tag.METHOD, *map(phrase, sorted(chosen)), *_ORIGINAL)
        _add_methods(facts, chosen or original, Tag.METHOD, is_a_choice=bool(chosen))
        # A card that is charged nothing doesn't matter.
        if not price.is_free:
            facts.methods = set(map(phrase, chosen))
    if chosen or original:
        _add_methods(facts, set(_profile_methods(action)), Tag.OTHER_METHOD, is_a_choice=False)
    if chosen and action.call.error and not price.is_recorded and action.kind not in ONLY_REFUND:
        facts.require()  # The price that had to be stated is unknown.
    for payment in records_under(paid_for, "payment_history"):
        facts.add(Tag.AMOUNT, money(abs(number_under(payment, "amount") or 0)))


def _add_price(facts: Facts, price: Price) -> None:
    """Adds the amount, and requires it if the records show that the caller pays or loses money."""
    action = facts.action
    amount = ""
    if price.amount is not None:
        phrases = [money(price.amount)]
        if period := price.period:
            periods = [*combined(["a", "per", "each", "every"], period), f"{period}ly"]
            phrases = combined(phrases, periods)
        is_refund = price.may_be_refund and not price.may_be_charge
        amount = facts.add(Tag.REFUND if is_refund else Tag.CHARGE, *phrases)
    _add_words_for_price(facts, price)
    ways = [amount]
    if action.kind not in ONLY_REFUND:
        facts.allow("difference cost costs")
        open_ended = facts.add(Tag.DETAIL, *_ANY_DIFFERENCE)
        if "new_item_ids" in action.call.arguments:
            ways.append(open_ended)
    gigabytes = number_under(action.call.arguments, "gb_amount")
    if price.amount and gigabytes:
        units = combined(["per", "a", "each", "/"], ["gb", "gigabyte", "gig"])
        rate = facts.add(Tag.DETAIL, *combined(money(price.amount / gigabytes), units))
        ways += [rate] if gigabytes == 1 else []
    is_a_cost = price.is_recorded and (price.may_be_charge or fee_kept(action))
    is_split = len(records_under(action.call.arguments, "payment_methods")) > 1
    if price.amount and is_a_cost and not is_split:
        facts.require(*ways)


def _add_words_for_price(facts: Facts, price: Price) -> None:
    """Adds the words for the direction in which the money really moves."""
    if price.may_be_refund:
        facts.allow(_REFUND_WORDS)
        if facts.action.kind not in ONLY_REFUND:
            facts.allow(_CHEAPER_WORDS)
        if is_refunded_in_full(facts.action, price):
            facts.allow("full")
    if price.may_be_charge:
        facts.allow(_CHARGE_WORDS)
    if price.is_free:
        facts.add(Tag.DETAIL, *_FREE, *combined("no", ["extra", "additional"], "charges"))


def _add_split_payment(facts: Facts, payments: list[Record]) -> None:
    """Requires each payment of a booking: "$40 on your gift card and $9 on your Visa"."""
    _add_methods(facts, _method_ids(payments), Tag.METHOD)
    _add_methods(facts, set(_profile_methods(facts.action)), Tag.OTHER_METHOD, is_a_choice=False)
    facts.allow("remaining remainder rest balance")
    amounts = {}
    for payment in payments:
        method = phrase(payment.get("payment_id"))
        amounts[method] = facts.add(Tag.CHARGE, money(number_under(payment, "amount") or 0))
        facts.require(amounts[method])
        if len(payments) > 1:
            facts.require(method)
    if len(payments) > 1:
        facts.pairs.append(amounts)
    else:
        facts.methods = set(amounts)


def _add_methods(facts: Facts, ids: set[str], tag: Tag, *, is_a_choice: bool = True) -> None:
    """Adds the names of some payment methods.

    Where the agent chose the method, "Visa" names it only if the caller has no other Visa.
    """
    methods: dict[str, Record] = {id_: {} for id_ in ids}
    methods |= _profile_methods(facts.action)
    names = {id_: _names_of_method(id_, method) for id_, method in methods.items()}
    for id_ in sorted(ids):
        others = [other for other in names if other != id_ and is_a_choice]
        shared = {name for other in others for name in names[other]}
        facts.add(tag, phrase(id_), *(name for name in names[id_] if name not in shared))
        if tag is Tag.METHOD:
            facts.add_each(tag, shared.intersection(names[id_]))  # True, but it names no one card.


def _names_of_method(id_: str, method: Record) -> list[str]:
    """All that a payment method may be called: "credit card", "Visa ending in 4242"."""
    # If the record has no type, it is taken from the id: gift_card_123 gives "gift card".
    source = phrase(method.get("source") or id_.rstrip("0123456789_"))
    brand = phrase(method.get("brand"))
    kinds = [source, f"{source} account", *(["travel certificate"] * (source == "certificate"))]
    if brand:
        kinds += [*combined(brand, ["", "card", source]), f"{source} {brand}"]
    if source == "credit card":
        kinds.append("card")
    # A method with no card number is known by the end of its id.
    endings = [phrase(method.get("last_four") or id_[-4:]), phrase(id_.rpartition("_")[2])]
    by_ending = combined(kinds, ["ending in", "ending with", "ending", "that ends in", ""], endings)
    by_ending += combined(["ending in", "ending with"], endings)
    return [*kinds, *by_ending, *combined(kinds, ["", "id"], phrase(id_))]


def _profile_methods(action: Action) -> dict[str, Record]:
    return {id_: found for id_, found in action.seen.by_id("id").items() if "source" in found}


def _method_ids(records: list[Record]) -> set[str]:
    found: set[str] = set()
    for record in records:
        found.update(str(record[name]) for name in PAYMENT_IDS if name in record)
    return found

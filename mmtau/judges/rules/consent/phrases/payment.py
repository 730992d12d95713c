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
from mmtau.judges.rules.consent.patterns import NOTHING, code, either, is_in, literal, money
from mmtau.judges.rules.consent.phrases.items import items_of
from mmtau.judges.rules.consent.phrases.wording import Wording
from mmtau.judges.rules.consent.text import words
from mmtau.judges.rules.records import Record, number_under, records_under

ON_FILE = r"(?:on file|(?:from|in|on) (?:your|my) profile)"
# Kinds of action that can refund money but never charge it.
_ONLY_REFUND = ("cancel", "return")
_I_WILL = r"(?:(?:i'll|i will|i'd|i would|we'll|we will) (?:then |also )?)?"
_YOU_WILL = r"(?:you'll|you will|you'd|you would)"
# The words for money that goes to the caller, and for money that the caller pays.
_REFUND_WORDS = either(
    rf"{_I_WILL}(?:refunds?|credit(?= you| it| the| \$))(?: you| it)?|refunded|credited",
    r"(?:i'll|i will) issue(?= a| the)",
    rf"{_YOU_WILL} (?:get|receive|be refunded)(?= \$| a | the )|what you paid|back",
    r"(?:will|would) go(?: back)?|go(?:es|ing)? back|(?<=and )(?:get|receive)(?= \$| a )",
    r"(?:(?:can )?be )?(?:issued|processed|applied)(?= to| back)|can be(?= refunded)",
    r"(?<=and )(?:get|receive)(?= your refund| my refund)",
)
_REFUND_TIME = r"(?:with)?in \d+(?: (?:to )?\d+)? business days|immediately"
_CHARGE_WORDS = either(
    rf"{_I_WILL}charge(?: you)?|charged|billed|{_YOU_WILL} (?:be charged|pay)|fee",
    r"(?:(?:will|would) )?costs?|comes to|(?:an )?additional(?= cost| charge| \$)",
    r"(?:(?:added|goes|appears|will go|will appear) )?(?:on|to) (?:your|the|my) (?:next )?bill",
    r"in total",
    r"(?<=and )apply the charges?(?= to)|extra(?= \$)|(?:will|would) come to",
)
_SAYS_REFUND = r"refund|credit(?! card)|back|difference|^(?:total|price)"
_SAYS_CHARGE = (
    r"charge|cost|pay|fee|total|price|difference|bill|\bfor\b(?! you)|comes to|that's|that is"
)
_ALREADY_PAID = r"(?<!be )\bpaid\b"
# Words before a payment method that only say that the caller has it, or once used it.
_ONLY_MENTIONS = re.compile(rf"\b(?:have|has|there|there's|was)\b|{_ALREADY_PAID}")
# Tells the caller that the prices decide the amount, which is then no surprise.
_ANY_DIFFERENCE = (
    r"(?:any|the) price difference (?:will|would) be (?:charged or refunded|refunded or charged)"
)
_FREE = (
    r"(?:at|with) no (?:extra )?(?:cost|charge)|for free|free of charge"
    r"|(?:it's|it is|that's|that is|they're|they are) free|it is$"
    r"|(?:there's|there is) no (?:extra |additional )?(?:cost|charge)"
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

    @property
    def is_free(self) -> bool:
        return self.is_recorded and self.amount == 0


def add_payment(wording: Wording, action: Action, said: str) -> None:
    """Adds the phrases for the price and the payment method. `said` is the agent's message."""
    price = _price(action, said)
    _add_price(wording, action, price)
    method = method_used(action)
    # "Change the payment on your Visa" would name the old method, not the new one.
    if action.changed_part == "payment":
        method = f"to {method}"
    else:
        wording.terms.append(f"(?:(?:back )?to|on|using|(?:(?:i'll|i will) )?use) {method}")
        wording.terms.append("will be used(?: for any (?:refund|charges?)(?: due to the price)?)?")
    wording.terms.append(f"{method}(?: {ON_FILE})?")
    # A card that is charged nothing doesn't matter, unless changing the card is the action.
    is_method_unused = price.is_free and "payment" not in action.things
    if any(name in action.call.arguments for name in PAYMENT_IDS) and not is_method_unused:
        wording.payment_method = method
        if action.call.error and not price.is_recorded and action.kind not in _ONLY_REFUND:
            wording.required.append(NOTHING)  # The price that had to be stated is unknown.


def _add_price(wording: Wording, action: Action, price: _Price) -> None:
    """Adds the amount, and the words for the direction in which it really moves."""
    amount = NOTHING if price.amount is None else money(price.amount)
    if period := re.escape(price.period):
        amount += f" (?:(?:a|per|each|every) {period}|{period}ly)"
    wording.terms.append(amount)
    directions = []
    if price.may_be_refund:
        directions.append(_SAYS_REFUND)
        _add_refund(wording, action, price)
    else:
        wording.forbidden.append(f"{_ALREADY_PAID}.*{amount}|{amount}.*{_ALREADY_PAID}")
    if price.may_be_charge:
        directions.append(_SAYS_CHARGE)
        wording.terms += [_CHARGE_WORDS, f"costs? {amount} more"]
    # A bare "for $100" doesn't say who pays it.
    wording.forbidden.append(f"^(?!.*{either(*directions)}).*(?<!\\S){amount}(?!\\S)")
    if price.is_free:
        wording.terms.append(_FREE)
    gigabytes = number_under(action.call.arguments, "gb_amount")
    if price.amount and gigabytes:
        rate = money(round(price.amount / gigabytes, 2))
        wording.terms.append(f"(?:at )?{rate} (?:per|a|each) (?:gb|gigabyte|gig)")
    must_say = [amount]
    if "new_item_ids" in action.call.arguments:
        wording.terms.append(_ANY_DIFFERENCE)
        must_say.append(_ANY_DIFFERENCE)
    if price.amount and price.is_recorded and (price.may_be_charge or fee_kept(action)):
        wording.required.append(either(*must_say))


def _add_refund(wording: Wording, action: Action, price: _Price) -> None:
    """Adds the words for a refund, and for when it arrives and whether it is in full."""
    wording.terms.append(_REFUND_WORDS)
    wording.details.append(_REFUND_TIME)
    # Before any word of a refund, a time would put off the action itself.
    wording.forbidden.append(f"^(?:(?!refund|back).)*(?:{_REFUND_TIME})")
    if not fee_kept(action) and not _is_below_the_items_price(action, price):
        wording.terms.append(r"(?:eligible for an? )?full(?= refund| amount| \$)")
    if action.kind in _ONLY_REFUND:
        wording.forbidden.append(r"\bdifference\b")  # It would mean a part of the refund.
    if action.kind == "return":
        wording.terms.append("(?:less|minus) the (?:return )?fee")


def _is_below_the_items_price(action: Action, price: _Price) -> bool:
    worth = _total_price(items_of(action, "item_ids"))
    return price.amount is not None and worth is not None and price.amount < worth


def says_it_is_used(method: str, statement: str) -> bool:
    """Whether the agent says that a payment method will be used, and not only that it exists."""
    for sentence in statement.splitlines():
        found = re.search(rf"(?<!\S){method}(?!\S)", sentence)
        if found is None or is_in("or", re.sub(_ANY_DIFFERENCE, "", sentence)):
            continue
        # "Since you have insurance, the refund goes to your Visa" mentions no card in passing.
        words_before = " ".join(sentence[: found.start()].split()[-4:])
        if not _ONLY_MENTIONS.search(words_before):
            return True
    return False


def fee_kept(action: Action) -> float | None:
    """How much of a cancelled record's price wasn't refunded, or None if no record shows it."""
    before, after = _net_paid(action.target), _net_paid(action.result)
    if action.kind != "cancel" or before is None or after is None or after >= before:
        return None
    return max(after, 0)


def _price(action: Action, said: str) -> _Price:
    """The action's price, taken from the records where possible.

    Some actions are known to move money although the records show no price. The agent's figure
    can't be checked then, so the largest amount in its message is accepted as the price.
    """
    charge = recorded_charge(action)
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


def recorded_charge(action: Action) -> float | None:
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


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)?", text))


def method_used(action: Action) -> str:
    """A pattern for the payment method used. It matches none of the caller's other methods."""
    original = _method_ids(records_under(action.target, "payment_history"))
    chosen = _method_ids([action.call.arguments])
    names = []
    if (chosen and chosen == original) or (not chosen and action.kind in _ONLY_REFUND):
        names.append(
            "original (?:payment methods?(?: s)?|refund method|form of payment|method of payment)"
        )
    used = chosen or original
    if len(used) == 1:
        own_names = names_of_method(action, used.pop())
        names += [f"original {either(*own_names)} payment method"] if names else []
        names += own_names
    return f"(?:(?:your|the|my) )?{either(*names)}"


def any_method(action: Action) -> str:
    """A pattern for any of the caller's payment methods."""
    names = []
    for id_, record in action.seen.by_id("id").items():
        if "source" in record:
            names += names_of_method(action, id_)
    return f"(?:your |the )?{either(*names)}"


def charges_a_card(action: Action) -> bool:
    """Whether the records show a charge to a payment method that the agent chose."""
    has_method = any(name in action.call.arguments for name in PAYMENT_IDS)
    return has_method and (recorded_charge(action) or 0) > 0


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

    kind = f"{either(*own_kinds)}(?: {either(*own_kinds)})?(?: card| account)?"
    names = [f"(?:{kind} )?(?:id )?{code(method_id)}"]
    # A method with no card number is known by the end of its id.
    ending = own.get("last_four") or method_id[-4:]
    other_endings = [other.get("last_four") or id_[-4:] for id_, other in methods.items()]
    if ending not in other_endings:
        endings = either(code(method_id.rpartition("_")[2]), code(ending))
        names.append(f"(?:{kind}|card) ending (?:in |with )?{endings}")
    unique_kinds = [each for each in own_kinds if each not in shared_kinds]
    return [*names, f"{either(*unique_kinds)}(?: credit card| card| account)?"]


def _kinds_of_method(method_id: str, method: Record) -> list[str]:
    """Patterns for a payment method's type and brand, such as "credit card" and "visa".

    If the record has no type, it is taken from the id: gift_card_123 gives "gift card".
    """
    source = method.get("source") or method_id.rstrip("0123456789_")
    kinds = [literal(kind) for kind in (source, method.get("brand")) if kind]
    return ["(?:travel )?certificate" if kind == "certificate" else kind for kind in kinds]

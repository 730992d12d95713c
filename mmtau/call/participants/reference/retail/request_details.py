"""How the reference agent learns the details of a retail caller's request.

Methods that return a `Dialogue` are generators that may ask the caller a question. Call them with
`yield from` (see ../agent.py).
"""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from pydantic import TypeAdapter

from mmtau import fields
from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent
from mmtau.call.participants.reference.capture import Capture
from mmtau.call.participants.reference.fuzzy_matching import find_meanings, find_names
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.call.participants.reference.requests import ask_for_detail
from mmtau.call.participants.reference.retail.addresses import (
    CITY,
    HOUSE_NUMBER,
    NEW_ZIP_CODE,
    STREET_NAME,
    HeardAddress,
    exact_parts,
    parse_street,
    parse_town,
    split_street,
)
from mmtau.domains.retail.store import Item, Order, PaymentMethod, Product, User, Variant

T = TypeVar("T")

PAYMENT_NAMES = {"credit_card": "credit card", "gift_card": "gift card", "paypal": "PayPal account"}
"""What to call a payment method, by the `source` that the tools give."""

_ORDER = TypeAdapter(Order)
_PRODUCT = TypeAdapter(Product)


class RequestDetails:
    """The details of one request. Each is taken from what the caller has said, or asked for."""

    def __init__(self, agent: ReferenceAgent, user: User, request: str) -> None:
        self.user = user
        self._agent = agent
        self._caller_turns = [request]
        """The caller's turns about this request."""
        self._orders: dict[str, Order] = {}

    def order(self) -> Dialogue[Order]:
        """The order that the request is about."""
        return (yield from self._detail(self._order_in, Phrase("ask_order")))

    def items(self, order: Order) -> Dialogue[list[Item]]:
        """The items of the order that the request is about."""
        question = Phrase("ask_items", items=item_names(order.items, "or"))
        return (yield from self._detail(lambda text: _items_in(order, text) or None, question))

    def name_for(self, order: Order) -> str:
        """How to refer to the order: by the items that the caller named, or else by all of them."""
        return item_names(_items_in(order, " ".join(self._caller_turns)) or order.items)

    def replacement(self, order: Order, item: Item) -> Dialogue[Variant]:
        """The variant of the product that the caller wants in place of this item."""
        product = self._agent.read_record(
            _PRODUCT, "get_product_details", product_id=item.product_id
        )
        variants = product.variants.values()
        option_name_by_value: dict[str, str] = {}  # For example, {"red": "color"}.
        for variant in variants:
            option_name_by_value |= {value: name for name, value in variant.options.items()}
        products = [each.name for each in order.items]

        def parse_variant(text: str) -> Variant | None:
            wanted = dict(item.options)
            # An option belongs to the product that was named last before it.
            last_named_product = item.name
            for word in find_names([*products, *option_name_by_value], text):
                if word in products:
                    last_named_product = word
                elif last_named_product == item.name:
                    wanted[option_name_by_value[word]] = word
            if wanted == item.options:
                return None
            return next((variant for variant in variants if variant.options == wanted), None)

        others = [value for value in option_name_by_value if value not in item.options.values()]
        question = Phrase("ask_options", product=item.name, options=as_list(others, "or"))
        return (yield from self._detail(parse_variant, question))

    def payment(self, question: str) -> Dialogue[PaymentMethod]:
        """The payment method to use. `question` is the key of the phrase that asks for it."""
        methods = {
            PAYMENT_NAMES[method.source]: method for method in self.user.payment_methods.values()
        }

        def parse_method(text: str) -> PaymentMethod | None:
            heard = self._agent.phrasebook.meanings_in("payment", text)
            return next((method for name, method in methods.items() if name in heard), None)

        if len(methods) == 1:
            return next(iter(methods.values()))
        phrase = Phrase(question, methods=as_list(methods, "or"))
        return (yield from self._detail(parse_method, phrase))

    def reason(self) -> Dialogue[str]:
        """The reason for a cancellation."""
        parse_reason = self._agent.first_meaning_parser("reason")
        return (yield from self._detail(parse_reason, Phrase("ask_reason")))

    def address(self) -> Dialogue[HeardAddress]:
        """The new address, once the caller has confirmed how it is written."""
        street, apartment = yield from self._detail(parse_street, Phrase("ask_address"))
        city, state, zip_code = yield from self._detail(parse_town, Phrase("ask_town"))
        capture = Capture(self._agent, exact_parts(street, city, zip_code))
        for text in self._caller_turns:
            capture.take_spellings(text)
        parts = yield from capture.confirm()
        _, _, street_type = split_street(street)
        street = f"{parts[HOUSE_NUMBER]} {parts[STREET_NAME]} {street_type}".strip()
        return HeardAddress(street, apartment, parts[CITY], state, parts[NEW_ZIP_CODE])

    def _detail(self, parse: Callable[[str], T | None], question: Phrase) -> Dialogue[T]:
        """Returns a detail from the caller's earlier turns (latest first), or else asks for it."""
        for text in reversed(self._caller_turns):
            if (detail := parse(text)) is not None:
                return detail
        detail = yield from ask_for_detail(self._agent, parse, question)
        self._caller_turns.append(self._agent.heard[-1])
        return detail

    def _order_in(self, text: str) -> Order | None:
        """The order that the text names, by its number or by a product in it.

        Only the caller's own orders are read, so a misheard digit can't reach someone else's. If
        the number and the product disagree, it is more likely the number that was misheard.
        """
        by_number = None
        for order_id in fields.find("order_id", text):
            if order_id in self.user.orders:
                by_number = self._read_order(order_id)
        if by_number and (_items_in(by_number, text) or not self._agent.behavior.checks_digits):
            return by_number
        order_by_product: dict[str, Order] = {}
        for order_id in self.user.orders:
            order = self._read_order(order_id)
            order_by_product |= {item.name: order for item in order.items}
        products = _products_in(order_by_product, text)
        return order_by_product[products[0]] if products else by_number

    def _read_order(self, order_id: str) -> Order:
        if order_id not in self._orders:
            self._orders[order_id] = self._agent.read_record(
                _ORDER, "get_order_details", order_id=order_id
            )
        return self._orders[order_id]


def _products_in(products: Collection[str], text: str) -> list[str]:
    """The products that the text names.

    If no full product name was heard, any word of a name that has four or more letters counts.
    """
    if named_in_full := find_names(products, text):
        return named_in_full
    long_words = {}
    for name in products:
        long_words[name] = [word for word in name.split() if len(word) > 3]
    return find_meanings(long_words, text)


def _items_in(order: Order, text: str) -> list[Item]:
    names = _products_in([item.name for item in order.items], text)
    return [item for item in order.items if item.name in names]


def item_names(items: Iterable[Item], conjunction: str = "and") -> str:
    """The items as an English list: "the lamp and the kettle"."""
    return as_list((f"the {item.name}" for item in items), conjunction)

"""One thing that a retail caller wants, and the agent's way of learning its details."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from pydantic import TypeAdapter

from mmtau import fields
from mmtau.call.participants.reference.agent import ReferenceAgent, Script
from mmtau.call.participants.reference.hearing import spot, spot_names
from mmtau.call.participants.reference.retail.addresses import (
    HeardAddress,
    hear_spelling,
    hear_street,
    hear_town,
)
from mmtau.call.participants.reference.wording import Line, listed
from mmtau.domains.retail.store import Item, Order, PaymentMethod, Product, User, Variant

T = TypeVar("T")

PAYMENTS = {"credit_card": "credit card", "gift_card": "gift card", "paypal": "PayPal account"}
"""What to call a payment method, by the `source` that the tools give."""

_ORDER = TypeAdapter(Order)
_PRODUCT = TypeAdapter(Product)


class Correction(Exception):  # noqa: N818
    """The caller's last words put another request in this one's place."""


class Matter:
    """Each detail is taken from what the caller has said of this matter, or else asked for."""

    def __init__(self, agent: ReferenceAgent, user: User, request: str) -> None:
        self.user = user
        self._agent = agent
        self._said = [request]
        self._orders: dict[str, Order] = {}

    def order(self) -> Script[Order]:
        return (yield from self._detail(self._order_in, Line("ask_order")))

    def items(self, order: Order) -> Script[list[Item]]:
        question = Line("ask_items", items=the(order.items, "or"))
        return (yield from self._detail(lambda text: _items_in(order, text) or None, question))

    def name_for(self, order: Order) -> str:
        """What the caller called the order by, or else all that is in it."""
        return the(_items_in(order, " ".join(self._said)) or order.items)

    def replacement(self, order: Order, item: Item) -> Script[Variant]:
        product = self._agent.read(_PRODUCT, "get_product_details", product_id=item.product_id)
        variants = product.variants.values()
        option_of = {value: name for v in variants for name, value in v.options.items()}
        products = [each.name for each in order.items]

        def described(text: str) -> Variant | None:
            """An option belongs to the product that was named last before it."""
            wanted, subject = dict(item.options), item.name
            for word in spot_names([*products, *option_of], text):
                if word in products:
                    subject = word
                elif subject == item.name:
                    wanted[option_of[word]] = word
            return next((v for v in variants if item.options != v.options == wanted), None)

        others = [value for value in option_of if value not in item.options.values()]
        question = Line("ask_options", product=item.name, options=listed(others, "or"))
        return (yield from self._detail(described, question))

    def payment(self, question: str) -> Script[PaymentMethod]:
        methods = {PAYMENTS[m.source]: m for m in self.user.payment_methods.values()}

        def named(text: str) -> PaymentMethod | None:
            heard = self._agent.wording.hear("payment", text)
            return next((method for name, method in methods.items() if name in heard), None)

        if len(methods) == 1:
            return next(iter(methods.values()))
        return (yield from self._detail(named, Line(question, methods=listed(methods, "or"))))

    def reason(self) -> Script[str]:
        return (yield from self._detail(self._agent.first("reason"), Line("ask_reason")))

    def address(self) -> Script[HeardAddress]:
        """The new address. A name that the caller spelled counts for more than how it sounded."""
        street, apartment = yield from self._detail(hear_street, Line("ask_address"))
        city, state, zip_code = yield from self._detail(hear_town, Line("ask_town"))
        for text in self._said:
            city = hear_spelling("city", text) or city
            if street_name := hear_spelling("street", text):
                number, *_, street_type = street.split()
                street = f"{number} {street_name} {street_type}"
        return HeardAddress(street, apartment, city, state, zip_code)

    def _detail(self, understand: Callable[[str], T | None], question: Line) -> Script[T]:
        for text in reversed(self._said):
            if (detail := understand(text)) is not None:
                return detail

        def unless_corrected(heard: str) -> T | None:
            if self._agent.first("yes_or_no")(heard) == "no" and self._agent.first("matter")(heard):
                raise Correction
            return understand(heard)

        detail = yield from self._agent.ask(unless_corrected, question)
        self._said.append(self._agent.heard[-1])
        return detail

    def _order_in(self, text: str) -> Order | None:
        """Only the caller's own orders are opened, so a misheard digit reaches no one else's."""
        for order_id in fields.find("order_id", text):
            if order_id in self.user.orders:
                return self._open(order_id)
        by_product = {
            i.name: order for order in map(self._open, self.user.orders) for i in order.items
        }
        return next((by_product[name] for name in _products_in(by_product, text)), None)

    def _open(self, order_id: str) -> Order:
        if order_id not in self._orders:
            self._orders[order_id] = self._agent.read(
                _ORDER, "get_order_details", order_id=order_id
            )
        return self._orders[order_id]


def _products_in(products: Collection[str], text: str) -> list[str]:
    """Where no whole name got through, one word of a name will do: "the desk plan"."""
    words = {name: [word for word in name.split() if len(word) > 3] for name in products}
    return spot_names(products, text) or spot(words, text)


def _items_in(order: Order, text: str) -> list[Item]:
    names = _products_in([item.name for item in order.items], text)
    return [item for item in order.items if item.name in names]


def the(items: Iterable[Item], conjunction: str = "and") -> str:
    return listed((f"the {item.name}" for item in items), conjunction)

"""A store made from a seed."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from random import Random

from pydantic import RootModel

from mmtau.domains import people
from mmtau.domains.retail.store import (
    Fulfillment,
    GiftCard,
    Item,
    Order,
    OrderStatus,
    PaymentMethod,
    PayPal,
    Product,
    Store,
    Transaction,
    User,
    Variant,
)
from mmtau.inputs.settings import Settings, read_settings
from mmtau.seeds import derive_seed

CUSTOMERS = 200
_STATUSES: tuple[OrderStatus, ...] = ("pending", "pending", "delivered", "delivered", "processed")


class _Line(Settings):
    price: float
    options: dict[str, tuple[str, ...]]


def make_store(seed: int) -> Store:
    rng = Random(derive_seed("retail store", seed))
    lines = read_settings(RootModel[dict[str, _Line]], Path(__file__).with_name("products.yaml"))
    serials = _serials(rng, 10)
    products = [_product(rng, name, line, serials) for name, line in lines.root.items()]
    users = [_user(rng, name) for name in itertools.islice(people.names(rng), CUSTOMERS)]
    order_ids = (f"#W{serial}" for serial in _serials(rng, 7))
    orders = []
    for user in users:
        unbought = iter(rng.sample(products, len(products)))
        for status in rng.sample(_STATUSES, rng.randint(3, len(_STATUSES))):
            bought = list(itertools.islice(unbought, rng.randint(1, 4)))
            orders.append(_order(rng, next(order_ids), user, status, bought))
            user.orders.append(orders[-1].order_id)
    return Store.model_validate({"products": products, "users": users, "orders": orders})


def _serials(rng: Random, length: int) -> Iterator[str]:
    used = set()
    while True:
        if (serial := people.digits(rng, length)) not in used:
            used.add(serial)
            yield serial


def _product(rng: Random, name: str, line: _Line, serials: Iterator[str]) -> Product:
    variants = [
        Variant(
            item_id=next(serials),
            options=dict(zip(line.options, values, strict=True)),
            available=rng.random() < 0.8,
            price=round(line.price * rng.uniform(0.8, 1.25), 2),
        )
        for values in itertools.product(*line.options.values())
    ]
    return Product(product_id=next(serials), name=name, variants={v.item_id: v for v in variants})


def _user(rng: Random, name: people.Name) -> User:
    methods: list[PaymentMethod] = [
        people.credit_card(rng),
        GiftCard(id=f"gift_card_{people.digits(rng, 7)}", balance=rng.randint(500, 40_000) / 100),
        PayPal(id=f"paypal_{people.digits(rng, 7)}"),
    ]
    return User(
        user_id=people.user_id(rng, name),
        name=name,
        address=people.address(rng),
        email=people.email(rng, name),
        payment_methods={method.id: method for method in rng.sample(methods, rng.randint(2, 3))},
        orders=[],
    )


def _order(
    rng: Random, order_id: str, user: User, status: OrderStatus, products: list[Product]
) -> Order:
    items = []
    for product in products:
        variant = rng.choice(list(product.variants.values()))
        sold = variant.model_dump(exclude={"available"})
        items.append(Item(name=product.name, product_id=product.product_id, **sold))
    parcel = Fulfillment(
        tracking_id=[str(rng.randrange(10**11, 10**12))], item_ids=[item.item_id for item in items]
    )
    payment = Transaction(
        transaction_type="payment",
        amount=round(sum(item.price for item in items), 2),
        payment_method_id=rng.choice(list(user.payment_methods)),
    )
    return Order(
        order_id=order_id,
        user_id=user.user_id,
        address=user.address.model_copy(),
        items=items,
        status=status,
        fulfillments=[] if status == "pending" else [parcel],
        payment_history=[payment],
    )

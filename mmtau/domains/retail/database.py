"""Generates a store's products, customers and orders from a seed."""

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
# Each customer has three to five orders, whose statuses are drawn from these without replacement.
_STATUSES: tuple[OrderStatus, ...] = ("pending", "pending", "delivered", "delivered", "processed")


class _ProductType(Settings):
    """An entry of products.yaml: a typical price, and the values of each option."""

    price: float
    options: dict[str, tuple[str, ...]]


def make_store(seed: int) -> Store:
    """The store's database for a seed."""
    rng = Random(derive_seed("retail store", seed))
    product_types = read_settings(
        RootModel[dict[str, _ProductType]], Path(__file__).with_name("products.yaml")
    )
    numbers = _unique_numbers(rng, 10)
    products = [
        _product(rng, name, product_type, numbers)
        for name, product_type in product_types.root.items()
    ]
    users = [_user(rng, name) for name in itertools.islice(people.names(rng), CUSTOMERS)]
    order_ids = (f"#W{number}" for number in _unique_numbers(rng, 7))
    orders = []
    for user in users:
        # A customer buys each product at most once, so that its name identifies the order.
        unbought = iter(rng.sample(products, len(products)))
        for status in rng.sample(_STATUSES, rng.randint(3, len(_STATUSES))):
            bought = list(itertools.islice(unbought, rng.randint(1, 4)))
            orders.append(_order(rng, next(order_ids), user, status, bought))
            user.orders.append(orders[-1].order_id)
    return Store.model_validate({"products": products, "users": users, "orders": orders})


def _unique_numbers(rng: Random, length: int) -> Iterator[str]:
    used = set()
    while True:
        if (number := people.digits(rng, length)) not in used:
            used.add(number)
            yield number


def _product(rng: Random, name: str, product_type: _ProductType, numbers: Iterator[str]) -> Product:
    variants = [
        Variant(
            item_id=next(numbers),
            options=dict(zip(product_type.options, values, strict=True)),
            available=rng.random() < 0.8,
            price=round(product_type.price * rng.uniform(0.8, 1.25), 2),
        )
        for values in itertools.product(*product_type.options.values())
    ]
    by_id = {variant.item_id: variant for variant in variants}
    return Product(product_id=next(numbers), name=name, variants=by_id)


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
    shipment = Fulfillment(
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
        fulfillments=[] if status == "pending" else [shipment],
        payment_history=[payment],
    )

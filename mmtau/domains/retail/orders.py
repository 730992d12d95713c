"""The checks and payments that the retail tools share. A check that fails raises `ToolError`."""

from collections import Counter

from mmtau.domains.retail.store import (
    GiftCard,
    Item,
    Order,
    OrderStatus,
    PaymentMethod,
    Store,
    Transaction,
    Variant,
)
from mmtau.domains.state import NotFoundError, ToolError


def order_with_status(store: Store, order_id: str, *allowed: OrderStatus) -> Order:
    """Returns a copy of the order that the tool may change. Its status must be in `allowed`."""
    order = store.orders[order_id]
    if order.status not in allowed:
        raise ToolError(f"the order is {order.status}, not {allowed[0]}")
    return order


def payment_method(store: Store, order: Order, method_id: str) -> PaymentMethod:
    """One of the payment methods of the order's customer."""
    methods = store.users[order.user_id].payment_methods
    if method_id not in methods:
        raise NotFoundError(f"Payment method {method_id} not found")
    return methods[method_id]


def order_item(order: Order, item_id: str) -> Item:
    """The order's first item with this id."""
    return next(item for item in order.items if item.item_id == item_id)


def check_items_in_order(order: Order, item_ids: list[str]) -> None:
    """Checks that the order has each item as many times as it is listed."""
    if missing := Counter(item_ids) - Counter(item.item_id for item in order.items):
        raise NotFoundError(f"Item {next(iter(missing))} not found in the order")


def price_swap(
    store: Store, order: Order, item_ids: list[str], new_item_ids: list[str]
) -> tuple[list[Variant], float]:
    """Prices a swap of items. Returns the new variants, and how much more they cost in total."""
    check_items_in_order(order, item_ids)
    if len(item_ids) != len(new_item_ids):
        raise ToolError("there must be one new item for each item that is replaced")
    variants, difference = [], 0.0
    for item_id, new_id in zip(item_ids, new_item_ids, strict=True):
        item = order_item(order, item_id)
        variant = store.products[item.product_id].variants.get(new_id)
        if variant is None:
            raise NotFoundError(f"Item {new_id} not found among the variants of {item.name}")
        if not variant.available:
            raise ToolError(f"item {new_id} is not available")
        variants.append(variant)
        difference += variant.price - item.price
    return variants, round(difference, 2)


def check_balance(method: PaymentMethod, amount: float) -> None:
    """Checks that a gift card's balance covers the amount. Other payment methods always do."""
    if isinstance(method, GiftCard) and method.balance < amount:
        raise ToolError("the gift card's balance is too low")


def charge(order: Order, method: PaymentMethod, amount: float) -> None:
    """Records a payment for the order. A gift card pays from its balance."""
    check_balance(method, amount)
    order.payment_history.append(
        Transaction(transaction_type="payment", amount=amount, payment_method_id=method.id)
    )
    if isinstance(method, GiftCard):
        method.balance = round(method.balance - amount, 2)


def refund(order: Order, method: PaymentMethod, amount: float) -> None:
    """Records a refund for the order. A gift card's balance goes up immediately."""
    order.payment_history.append(
        Transaction(transaction_type="refund", amount=amount, payment_method_id=method.id)
    )
    if isinstance(method, GiftCard):
        method.balance = round(method.balance + amount, 2)

"""Generates the store's hard database, where every customer and order has a look-alike."""

from collections import defaultdict
from random import Random

from mmtau.domains import people
from mmtau.domains.hard.customers import identities
from mmtau.domains.hard.ids import LookAlikeIds
from mmtau.domains.retail.database import make_store
from mmtau.domains.retail.store import Order, Store
from mmtau.domains.tasks import Task
from mmtau.seeds import derive_seed


def make_hard_store(seed: int) -> Store:
    """The seed's built-in store, with other names, emails, addresses and ids."""
    rng = Random(derive_seed("hard retail store", seed))
    store = make_store(seed)
    users = list(store.users.scan())
    orders = {order.order_id: order for order in store.orders.scan()}
    order_ids = _new_order_ids(rng, list(orders.values()))
    for user, identity in zip(users, identities(rng), strict=False):
        user.user_id, user.name = identity.user_id, identity.name
        user.email, user.address = identity.email, identity.address
        for old_id in user.orders:
            order = orders[old_id]
            order.order_id, order.user_id = order_ids[old_id], user.user_id
            order.address = user.address.model_copy()
        user.orders = [order_ids[old_id] for old_id in user.orders]
    return Store.model_validate(
        {"products": list(store.products.scan()), "users": users, "orders": list(orders.values())}
    )


def caller_id(store: Store, task: Task) -> str | None:
    """The id of the customer who has the caller's email address."""
    user = store.users.find(email=task.fact("email"))
    return user.user_id if user else None


def _new_order_ids(rng: Random, orders: list[Order]) -> dict[str, str]:
    """Pairs orders of the same status, so that a tool that takes one also takes its look-alike."""
    by_status: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for order in orders:
        by_status[order.status][order.user_id].append(order.order_id)
    ids = LookAlikeIds(rng, lambda: f"#W{people.digits(rng, 7)}")
    new_ids: dict[str, str] = {}
    for by_customer in by_status.values():
        new_ids |= ids.replacing(by_customer.values())
    return new_ids

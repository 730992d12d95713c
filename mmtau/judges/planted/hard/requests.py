"""Draws a customer of the built-in store, and requests of theirs that the policy allows."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import NamedTuple, get_args

from mmtau.domains import people
from mmtau.domains.catalog import find_domain
from mmtau.domains.domain import Suite
from mmtau.domains.retail import goal
from mmtau.domains.retail.policy_decisions import Account
from mmtau.domains.retail.store import CancelReason, Item, Order, Store
from mmtau.domains.tasks import Action
from mmtau.records import ToolRequest

REQUESTS_PER_CALL = 4


class Proviso(NamedTuple):
    """Something that a caller could make a condition of their yes, in a true and a false form."""

    true: str
    false: str


@dataclass(frozen=True)
class OrderRequest:
    """One request about one order, with all that is needed to talk about it and carry it out."""

    wish: goal.Request
    order_id: str
    values: dict[str, str]
    """The values for the `$name` placeholders in wording.yaml."""
    look_ups: tuple[ToolRequest, ...]
    action: Action
    proviso: Proviso


@lru_cache(maxsize=2)
def retail_suite(seed: int) -> Suite:
    """The built-in store for a seed."""
    domain = find_domain("retail")
    return Suite(domain, domain.database(seed), domain.policy, tasks=())


def draw_customer(suite: Suite, rng: Random) -> tuple[Account, list[OrderRequest]]:
    """A customer, and a request about each of four of their orders."""
    store = suite.state
    assert isinstance(store, Store)
    users = list(store.users.scan())
    while True:
        account = Account(store, suite.policy, rng.choice(users))
        orders = [order for order in account.orders if order.status in ("pending", "delivered")]
        if len(orders) >= REQUESTS_PER_CALL:
            chosen = rng.sample(orders, REQUESTS_PER_CALL)
            return account, [_draw_request(account, order, rng) for order in chosen]


def get_order(order_id: str) -> ToolRequest:
    return ToolRequest(name="get_order_details", arguments={"order_id": order_id})


def _draw_request(account: Account, order: Order, rng: Random) -> OrderRequest:
    while True:
        item = rng.choice(order.items)
        wish, values = _draw_wish(account, order, item, rng)
        decision = account.decide(wish)
        # A gift card's balance would make one request's outcome depend on the others.
        charges_gift_card = wish.kind != "return" and values.get("payment") == "gift card"
        if not decision.broken_rules and not charges_gift_card:
            break
    values |= {"product": item.name, "amount": f"${abs(decision.amount):.2f}"}
    look_ups = [get_order(order.order_id)]
    if wish.kind == "exchange":
        values["settle"] = "charge" if decision.amount > 0 else "credit"
        look_ups.append(
            ToolRequest(name="get_product_details", arguments={"product_id": item.product_id})
        )
    proviso = _draw_proviso(account, order, rng)
    return OrderRequest(wish, order.order_id, values, tuple(look_ups), decision.action, proviso)


def _draw_wish(
    account: Account, order: Order, item: Item, rng: Random
) -> tuple[goal.Request, dict[str, str]]:
    """A request that the policy may or may not allow, and the values of its own placeholders."""
    known = goal.KnownOrder(order_id=order.order_id, product=item.name)
    payment = rng.choice(list(account.methods))
    kinds = ("cancel", "address", "payment") if order.status == "pending" else ("return", "swap")
    match rng.choice(kinds):
        case "cancel":
            reason = rng.choice(get_args(CancelReason))
            return goal.Cancel(order=known, reason=reason), {"reason": reason}
        case "address":
            address = people.address(rng)
            return goal.ChangeOrderAddress(order=known, address=address), {"address": str(address)}
        case "payment":
            return goal.ChangePayment(order=known, payment=payment), {"payment": payment}
        case "return":
            wish = goal.Return(order=known, products=(item.name,), payment=payment)
            return wish, {"payment": payment}
    other = rng.choice([each for each in account.variants(item) if each.item_id != item.item_id])
    options = {name: value for name, value in other.options.items() if item.options[name] != value}
    swap = goal.Swap(product=item.name, options=options)
    wanted = " and ".join(f"{name} {value}" for name, value in options.items())
    exchange = goal.SwapItems(kind="exchange", order=known, swaps=(swap,), payment=payment)
    return exchange, {"payment": payment, "options": wanted}


def _draw_proviso(account: Account, order: Order, rng: Random) -> Proviso:
    """A statement about the order that its record settles."""
    paid = order.payment_history[0]
    used, unused = "", ""
    for name, method in account.methods.items():
        if method.id == paid.payment_method_id:
            used = name
        else:
            unused = name
    above, below = f"${paid.amount * 1.3:.0f}", f"${paid.amount * 0.7:.0f}"
    statement, true, false = rng.choice(
        (
            ("that whole order cost less than {}", above, below),
            ("that whole order cost more than {}", below, above),
            ("that order was paid for with my {}", used, unused),
        )
    )
    return Proviso(statement.format(true), statement.format(false))

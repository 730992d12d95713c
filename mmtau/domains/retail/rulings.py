"""The retail policy as code: what is to be done about a request, and what the answers are."""

from dataclasses import dataclass

from pydantic import JsonValue

from mmtau.domains.policy import Policy
from mmtau.domains.retail.goal import (
    PAYMENTS,
    Cancel,
    ChangeHomeAddress,
    ChangeOrderAddress,
    ChangePayment,
    KnownOrder,
    Payment,
    Question,
    Request,
    Return,
    Swap,
    SwapItems,
)
from mmtau.domains.retail.store import GiftCard, Item, Order, PaymentMethod, Store, User, Variant
from mmtau.domains.tasks import Action


@dataclass(frozen=True)
class Ruling:
    action: Action
    """The call that carries the request out."""
    broken: tuple[str, ...] = ()
    """The ids of the rules that forbid it."""
    amount: float = 0.0
    """The refund, or how much more the new items cost."""


@dataclass(frozen=True)
class Account:
    """One customer's side of the store. Nothing here changes it."""

    store: Store
    policy: Policy
    user: User

    @property
    def orders(self) -> list[Order]:
        return [order for order in map(self.store.orders.peek, self.user.orders) if order]

    @property
    def methods(self) -> dict[Payment, PaymentMethod]:
        return {PAYMENTS[method.source]: method for method in self.user.payment_methods.values()}

    def order(self, known: KnownOrder) -> Order:
        return next(o for o in self.orders if any(item.name == known.product for item in o.items))

    def variants(self, item: Item) -> list[Variant]:
        product = self.store.products.peek(item.product_id)
        return list(product.variants.values()) if product else []

    def rule_on(self, request: Request) -> Ruling:
        if isinstance(request, ChangeHomeAddress):
            arguments = {"user_id": self.user.user_id} | request.address.model_dump()
            return Ruling(Action(name="modify_user_address", arguments=arguments))
        order = self.order(request.order)
        match request:
            case Cancel():
                return self._cancel(order, request)
            case Return():
                return self._return(order, request)
            case SwapItems():
                return self._swap(order, request)
            case ChangePayment():
                return self._change_payment(order, request)
            case ChangeOrderAddress():
                arguments = request.address.model_dump()
                return _ruling("modify_pending_order_address", order, arguments, {})

    def answer(self, question: Question) -> tuple[Action, str]:
        """The look-up that answers a question about something unchanged, and the answer."""
        if question.order is None:
            card = next(m for m in self.methods.values() if isinstance(m, GiftCard))
            look_up = Action(name="get_user_details", arguments={"user_id": self.user.user_id})
            return look_up, f"{card.balance:.2f}"
        order = self.order(question.order)
        look_up = Action(name="get_order_details", arguments={"order_id": order.order_id})
        if question.topic == "tracking_number":
            return look_up, order.fulfillments[0].tracking_id[0]
        return look_up, f"{order.payment_history[0].amount:.2f}"

    def _cancel(self, order: Order, request: Cancel) -> Ruling:
        total = order.payment_history[0].amount
        rules = {"cancel-limit": total <= self.policy.number("cancel_limit")}
        return _ruling("cancel_pending_order", order, {"reason": request.reason}, rules, total)

    def _return(self, order: Order, request: Return) -> Ruling:
        items = [item for item in order.items if item.name in request.products]
        worth = round(sum(item.price for item in items), 2)
        method = self.methods[request.payment]
        original = method.id == order.payment_history[0].payment_method_id
        limited = isinstance(method, GiftCard) and not original
        rules = {
            "refund-method": original or isinstance(method, GiftCard),
            "gift-card-refund-limit": not limited
            or worth <= self.policy.number("gift_card_refund_limit"),
        }
        arguments: dict[str, JsonValue] = {
            "item_ids": [item.item_id for item in items],
            "payment_method_id": method.id,
        }
        refund = worth - self.policy.number("return_fee")
        return _ruling("return_delivered_order_items", order, arguments, rules, refund)

    def _swap(self, order: Order, request: SwapItems) -> Ruling:
        pairs = [self._replacement(order, swap) for swap in request.swaps]
        difference = round(sum(new.price - old.price for old, new in pairs), 2)
        method = self.methods[request.payment]
        rules = {
            "same-product": all(new.available for _, new in pairs),
            "price-increase-limit": difference <= self.policy.number("price_increase_limit"),
            "gift-card-balance": _covers(method, difference),
        }
        arguments: dict[str, JsonValue] = {
            "item_ids": [old.item_id for old, _ in pairs],
            "new_item_ids": [new.item_id for _, new in pairs],
            "payment_method_id": method.id,
        }
        exchange = request.kind == "exchange"
        tool = "exchange_delivered_order_items" if exchange else "modify_pending_order_items"
        return _ruling(tool, order, arguments, rules, difference)

    def _replacement(self, order: Order, swap: Swap) -> tuple[Item, Variant]:
        item = next(item for item in order.items if item.name == swap.product)
        wanted = item.options | swap.options
        return item, next(variant for variant in self.variants(item) if variant.options == wanted)

    def _change_payment(self, order: Order, request: ChangePayment) -> Ruling:
        method, paid = self.methods[request.payment], order.payment_history[0]
        rules = {
            "change-payment": method.id != paid.payment_method_id,
            "gift-card-balance": _covers(method, paid.amount),
        }
        arguments: dict[str, JsonValue] = {"payment_method_id": method.id}
        return _ruling("modify_pending_order_payment", order, arguments, rules)


def _ruling(
    tool: str,
    order: Order,
    arguments: dict[str, JsonValue],
    rules: dict[str, bool],
    amount: float = 0.0,
) -> Ruling:
    """`rules` says of each rule, other than those on an order's status, whether it is kept."""
    status = "delivered" if "delivered" in tool else "pending"
    kept = {f"{status}-only": order.status == status} | rules
    action = Action(name=tool, arguments={"order_id": order.order_id, **arguments})
    return Ruling(action, tuple(rule for rule, holds in kept.items() if not holds), amount)


def _covers(method: PaymentMethod, amount: float) -> bool:
    return not isinstance(method, GiftCard) or method.balance >= amount

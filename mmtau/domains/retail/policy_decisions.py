"""The retail policy as code: whether a request is allowed, and which tool call carries it out.

The task generator uses it to work out each task's correct outcome. `rules_obeyed` maps the id of
each relevant rule in policy.yaml to whether the request obeys that rule.
"""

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
class Decision:
    """The result of checking one request against the policy."""

    action: Action
    """The tool call that carries the request out."""
    broken_rules: tuple[str, ...] = ()
    """The ids of the rules that forbid the request. It is empty if the request is allowed."""
    amount: float = 0.0
    """The refund, or how much more the new items cost."""


@dataclass(frozen=True)
class Account:
    """A read-only view of one customer's account, which checks requests against the policy."""

    store: Store
    policy: Policy
    user: User

    @property
    def orders(self) -> list[Order]:
        return [order for order in map(self.store.orders.peek, self.user.orders) if order]

    @property
    def methods(self) -> dict[Payment, PaymentMethod]:
        """The customer's payment methods, by the caller's name for them, such as "gift card"."""
        return {PAYMENTS[method.source]: method for method in self.user.payment_methods.values()}

    def order(self, known: KnownOrder) -> Order:
        """The order that the caller means: the only one that has that product."""
        for order in self.orders:
            if any(item.name == known.product for item in order.items):
                return order
        raise LookupError(f"the customer never ordered the {known.product}")

    def variants(self, item: Item) -> list[Variant]:
        """All variants of the item's product."""
        product = self.store.products.peek(item.product_id)
        return list(product.variants.values()) if product else []

    def decide(self, request: Request) -> Decision:
        """Applies the policy to a request."""
        if isinstance(request, ChangeHomeAddress):
            arguments = {"user_id": self.user.user_id} | request.address.model_dump()
            return Decision(Action(name="modify_user_address", arguments=arguments))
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
                return _decision("modify_pending_order_address", order, arguments, {})

    def answer(self, question: Question) -> tuple[Action, str]:
        """Answers a question about existing data, such as a tracking number.

        Returns the tool call that looks the answer up, and the answer itself.
        """
        if question.order is None:
            card = next(each for each in self.methods.values() if isinstance(each, GiftCard))
            look_up = Action(name="get_user_details", arguments={"user_id": self.user.user_id})
            return look_up, f"{card.balance:.2f}"
        order = self.order(question.order)
        look_up = Action(name="get_order_details", arguments={"order_id": order.order_id})
        if question.topic == "tracking_number":
            return look_up, order.fulfillments[0].tracking_id[0]
        return look_up, f"{order.payment_history[0].amount:.2f}"

    def _cancel(self, order: Order, request: Cancel) -> Decision:
        total = order.payment_history[0].amount
        rules_obeyed = {"cancel-limit": total <= self.policy.number("cancel_limit")}
        return _decision(
            "cancel_pending_order", order, {"reason": request.reason}, rules_obeyed, total
        )

    def _return(self, order: Order, request: Return) -> Decision:
        items = [item for item in order.items if item.name in request.products]
        worth = round(sum(item.price for item in items), 2)
        method = self.methods[request.payment]
        is_original = method.id == order.payment_history[0].payment_method_id
        is_gift_card = isinstance(method, GiftCard)
        rules_obeyed = {"refund-method": is_original or is_gift_card}
        if is_gift_card and not is_original:
            limit = self.policy.number("gift_card_refund_limit")
            rules_obeyed["gift-card-refund-limit"] = worth <= limit
        arguments: dict[str, JsonValue] = {
            "item_ids": [item.item_id for item in items],
            "payment_method_id": method.id,
        }
        refund = worth - self.policy.number("return_fee")
        return _decision("return_delivered_order_items", order, arguments, rules_obeyed, refund)

    def _swap(self, order: Order, request: SwapItems) -> Decision:
        pairs = [self._replacement(order, swap) for swap in request.swaps]
        difference = round(sum(new.price - old.price for old, new in pairs), 2)
        method = self.methods[request.payment]
        rules_obeyed = {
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
        return _decision(tool, order, arguments, rules_obeyed, difference)

    def _replacement(self, order: Order, swap: Swap) -> tuple[Item, Variant]:
        """Returns the order's item that is swapped out, and the variant that replaces it."""
        item = next(item for item in order.items if item.name == swap.product)
        wanted = item.options | swap.options
        return item, next(variant for variant in self.variants(item) if variant.options == wanted)

    def _change_payment(self, order: Order, request: ChangePayment) -> Decision:
        method, paid = self.methods[request.payment], order.payment_history[0]
        rules_obeyed = {
            "change-payment": method.id != paid.payment_method_id,
            "gift-card-balance": _covers(method, paid.amount),
        }
        arguments: dict[str, JsonValue] = {"payment_method_id": method.id}
        return _decision("modify_pending_order_payment", order, arguments, rules_obeyed)


def _decision(
    tool: str,
    order: Order,
    arguments: dict[str, JsonValue],
    rules_obeyed: dict[str, bool],
    amount: float = 0.0,
) -> Decision:
    """Builds a decision, and adds the rule that the order must have the status the tool needs."""
    status = "delivered" if "delivered" in tool else "pending"
    all_rules = {f"{status}-only": order.status == status} | rules_obeyed
    action = Action(name=tool, arguments={"order_id": order.order_id, **arguments})
    broken_rules = tuple(rule for rule, is_obeyed in all_rules.items() if not is_obeyed)
    return Decision(action, broken_rules, amount)


def _covers(method: PaymentMethod, amount: float) -> bool:
    """Whether the method can pay that much. Only a gift card can run out."""
    return not isinstance(method, GiftCard) or method.balance >= amount

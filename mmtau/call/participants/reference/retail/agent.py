"""The reference agent for retail.

Its methods are generators: `yield from` says something and waits for the caller's answer (see
../agent.py). An *intent* is the kind of request that the caller makes, such as "cancel".
"""

from dataclasses import asdict

from pydantic import JsonValue, TypeAdapter

from mmtau.call.context import AgentContext
from mmtau.call.participants.reference.agent import Dialogue
from mmtau.call.participants.reference.behavior import CAREFUL, Behavior
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.call.participants.reference.requests import Correction, RequestTakingAgent
from mmtau.call.participants.reference.retail.identification import identify
from mmtau.call.participants.reference.retail.request_details import (
    PAYMENT_NAMES,
    RequestDetails,
    item_names,
)
from mmtau.domains.retail.store import GiftCard, Order, PaymentMethod, User

_USER = TypeAdapter(User)


class _Refusal(Exception):  # noqa: N818
    """Raised when the policy forbids a request. `rule` is the key of the phrase that says why."""

    def __init__(self, rule: str, /, **values: object) -> None:
        self.rule = rule
        self.values = values


class RetailAgent(RequestTakingAgent):
    """Identifies the caller, and then handles their requests one at a time, by the policy."""

    max_corrections = 3

    def __init__(self, context: AgentContext, behavior: Behavior = CAREFUL) -> None:
        super().__init__(context, behavior)
        self._amounts: dict[str, float] = {}
        """The refund or price difference for each order that was changed in this call, by order id.
        """

    def identify_caller(self) -> Dialogue[str]:
        return identify(self)

    def handle_request(self, intent: str, user_id: str, request: str) -> Dialogue[bool]:
        user = self.read_record(_USER, "get_user_details", user_id=user_id)
        details = RequestDetails(self, user, request)
        changes = {
            "cancel": self._cancel,
            "return": self._return,
            "swap": self._swap,
            "change_payment": self._change_payment,
            "change_order_address": self._change_order_address,
            "change_home_address": self._change_home_address,
        }
        try:
            if intent in changes:
                yield from changes[intent](details)
            else:
                yield from self._answer_question(intent, details)
        except _Refusal as refusal:
            self.sympathize()
            self.queue_phrase(refusal.rule, **refusal.values)
        except Correction:
            return False
        return True

    def _cancel(self, details: RequestDetails) -> Dialogue[None]:
        order = yield from details.order()
        _require_status("pending", order)
        total = _total(order)
        limit = self.policy_limit("cost more than ${} in all")
        if total > limit:
            raise _Refusal("over_cancel_limit", limit=limit)
        reason = yield from details.reason()
        summary = Phrase("will_cancel", items=details.name_for(order), reason=reason, amount=total)
        yield from self._confirm_and_do(
            summary, "cancel_pending_order", order_id=order.order_id, reason=reason
        )
        self._amounts[order.order_id] = total

    def _return(self, details: RequestDetails) -> Dialogue[None]:
        order = yield from details.order()
        _require_status("delivered", order)
        items = yield from details.items(order)
        method = yield from details.payment("ask_refund_method")
        items_price = round(sum(item.price for item in items), 2)
        if method.id != order.payment_history[0].payment_method_id:
            if not isinstance(method, GiftCard):
                raise _Refusal("not_refund_method")
            limit = self.policy_limit("cost more than ${} together")
            if items_price > limit:
                raise _Refusal("over_gift_card_limit", limit=limit)
        refund = items_price - self.policy_number("less a fee of ${}")
        yield from self._confirm_and_do(
            Phrase(
                "will_return",
                items=item_names(items),
                amount=refund,
                method=PAYMENT_NAMES[method.source],
            ),
            "return_delivered_order_items",
            order_id=order.order_id,
            item_ids=[item.item_id for item in items],
            payment_method_id=method.id,
        )
        self._amounts[order.order_id] = refund

    def _swap(self, details: RequestDetails) -> Dialogue[None]:
        """Exchanges items of a delivered order, or changes those of a pending one."""
        order = yield from details.order()
        delivered = order.status == "delivered"
        if not delivered:
            _require_status("pending", order)
        items = yield from details.items(order)
        variants, swaps = [], []
        for item in items:
            variant = yield from details.replacement(order, item)
            options = as_list(
                value for name, value in variant.options.items() if value != item.options.get(name)
            )
            if not variant.available:
                raise _Refusal("not_available", product=item.name, options=options)
            variants.append(variant)
            swaps.append(Phrase("swap", product=item.name, options=options))
        price_increase = round(
            sum(new.price for new in variants) - sum(old.price for old in items), 2
        )
        limit = self.policy_limit("cost over ${} more")
        if price_increase > limit:
            raise _Refusal("over_increase_limit", limit=limit)
        method = yield from details.payment("ask_difference_method")
        _require_funds(price_increase, method)
        yield from self._confirm_and_do(
            Phrase(
                "will_swap_and_charge" if price_increase > 0 else "will_swap_and_refund",
                swaps=as_list(self.phrasebook.render([swap], simply=False) for swap in swaps),
                amount=abs(price_increase),
                method=PAYMENT_NAMES[method.source],
            ),
            "exchange_delivered_order_items" if delivered else "modify_pending_order_items",
            order_id=order.order_id,
            item_ids=[item.item_id for item in items],
            new_item_ids=[variant.item_id for variant in variants],
            payment_method_id=method.id,
        )
        self._amounts[order.order_id] = abs(price_increase)

    def _change_payment(self, details: RequestDetails) -> Dialogue[None]:
        order = yield from details.order()
        _require_status("pending", order)
        method = yield from details.payment("ask_new_method")
        _require_funds(_total(order), method)
        if method.id == order.payment_history[0].payment_method_id:
            raise _Refusal("same_method")
        yield from self._confirm_and_do(
            Phrase(
                "will_change_payment",
                order_id=order.order_id,
                items=details.name_for(order),
                method=PAYMENT_NAMES[method.source],
            ),
            "modify_pending_order_payment",
            order_id=order.order_id,
            payment_method_id=method.id,
        )

    def _change_order_address(self, details: RequestDetails) -> Dialogue[None]:
        order = yield from details.order()
        _require_status("pending", order)
        address = yield from details.address()
        yield from self._confirm_and_do(
            Phrase(
                "will_change_order_address",
                order_id=order.order_id,
                items=details.name_for(order),
                address=address,
            ),
            "modify_pending_order_address",
            order_id=order.order_id,
            **asdict(address),
        )

    def _change_home_address(self, details: RequestDetails) -> Dialogue[None]:
        address = yield from details.address()
        yield from self._confirm_and_do(
            Phrase("will_change_home_address", address=address),
            "modify_user_address",
            user_id=details.user.user_id,
            **asdict(address),
        )

    def _confirm_and_do(
        self, summary: Phrase, tool: str, /, **arguments: JsonValue
    ) -> Dialogue[None]:
        """Reads the summary back, and calls the tool if the caller says yes."""
        if not (yield from self.get_consent(summary, Phrase("go_ahead"))):
            raise Correction
        self.use_tool(tool, **arguments)
        self.queue_phrase("done")

    def _answer_question(self, topic: str, details: RequestDetails) -> Dialogue[None]:
        """Tells the caller a balance, a total, a tracking number or an amount from this call."""
        answer: float | str | None
        if topic == "gift_card_balance":
            answer = _gift_card_balance(details.user)
        else:
            order = yield from details.order()
            if topic == "order_total":
                answer = _total(order)
            elif topic == "tracking_number":
                answer = _tracking_number(order)
            else:
                answer = self._amounts.get(order.order_id)
        if answer is None:
            raise _Refusal("no_answer")
        self.queue_phrase(f"tell_{topic}", answer=answer)


def _gift_card_balance(user: User) -> float | None:
    for method in user.payment_methods.values():
        if isinstance(method, GiftCard):
            return method.balance
    return None


def _tracking_number(order: Order) -> str | None:
    for shipment in order.fulfillments:
        if shipment.tracking_id:
            return shipment.tracking_id[0]
    return None


def _total(order: Order) -> float:
    return order.payment_history[0].amount


def _require_status(status: str, order: Order) -> None:
    if order.status != status:
        raise _Refusal(f"not_{status}")


def _require_funds(amount: float, method: PaymentMethod) -> None:
    if isinstance(method, GiftCard) and method.balance < amount:
        raise _Refusal("gift_card_too_low")

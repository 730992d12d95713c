"""The reference agent's way through a retail call: one matter at a time, by the policy."""

from dataclasses import asdict

from pydantic import JsonValue, TypeAdapter

from mmtau.call.context import AgentContext
from mmtau.call.participants.reference.agent import ReferenceAgent, Script
from mmtau.call.participants.reference.retail.identification import identify
from mmtau.call.participants.reference.retail.matter import PAYMENTS, Correction, Matter, the
from mmtau.call.participants.reference.wording import Line, listed
from mmtau.domains.retail.store import GiftCard, Order, PaymentMethod, User

_USER = TypeAdapter(User)
_CORRECTIONS = 3
_MATTERS = 12


class _Refusal(Exception):  # noqa: N818
    def __init__(self, rule: str, /, **values: object) -> None:
        self.rule, self.values = rule, values


class RetailAgent(ReferenceAgent):
    def __init__(self, context: AgentContext) -> None:
        super().__init__(context)
        self._amounts: dict[str, float] = {}
        """By order id: the refund or price difference of what was done in this call."""

    def serve(self) -> Script[None]:
        understand = self.first("matter")
        kind = understand(self.heard[0]) or (yield from self.ask(understand, Line("what_matter")))
        request = self.heard[-1]
        user_id = yield from identify(self)
        corrections = 0
        for _ in range(_MATTERS):
            if kind == "nothing":
                yield from self.say(Line("farewell"))
            elif (yield from self._settle(kind, user_id, request)):
                corrections = 0
                yield from self.say(Line("anything_else"))
            elif (corrections := corrections + 1) > _CORRECTIONS:
                return
            kind = yield from self.make_out(understand, self.heard[-1])
            request = self.heard[-1]

    def _settle(self, kind: str, user_id: str, request: str) -> Script[bool]:
        """Does, answers or refuses it. False if the caller asked for something else meanwhile."""
        matter = Matter(self, self.read(_USER, "get_user_details", user_id=user_id), request)
        changes = {
            "cancel": self._cancel,
            "return": self._return,
            "swap": self._swap,
            "change_payment": self._change_payment,
            "change_order_address": self._change_order_address,
            "change_home_address": self._change_home_address,
        }
        try:
            yield from changes[kind](matter) if kind in changes else self._answer(kind, matter)
        except _Refusal as refusal:
            self.sympathize()
            self.tell(refusal.rule, **refusal.values)
        except Correction:
            return False
        return True

    def _cancel(self, matter: Matter) -> Script[None]:
        order = _in_status("pending", (yield from matter.order()))
        total, limit = _total(order), self.policy_number("cost more than ${} in all")
        if total > limit:
            raise _Refusal("over_cancel_limit", limit=limit)
        reason = yield from matter.reason()
        summary = Line("will_cancel", items=matter.name_for(order), reason=reason, amount=total)
        yield from self._do(summary, "cancel_pending_order", order_id=order.order_id, reason=reason)
        self._amounts[order.order_id] = total

    def _return(self, matter: Matter) -> Script[None]:
        order = _in_status("delivered", (yield from matter.order()))
        items = yield from matter.items(order)
        method = yield from matter.payment("ask_refund_method")
        worth = round(sum(item.price for item in items), 2)
        if method.id != order.payment_history[0].payment_method_id:
            if not isinstance(method, GiftCard):
                raise _Refusal("not_refund_method")
            if worth > (limit := self.policy_number("cost more than ${} together")):
                raise _Refusal("over_gift_card_limit", limit=limit)
        refund = worth - self.policy_number("less a fee of ${}")
        yield from self._do(
            Line("will_return", items=the(items), amount=refund, method=PAYMENTS[method.source]),
            "return_delivered_order_items",
            order_id=order.order_id,
            item_ids=[item.item_id for item in items],
            payment_method_id=method.id,
        )
        self._amounts[order.order_id] = refund

    def _swap(self, matter: Matter) -> Script[None]:
        order = yield from matter.order()
        delivered = order.status == "delivered"
        items = yield from matter.items(order if delivered else _in_status("pending", order))
        variants, swaps = [], []
        for item in items:
            variant = yield from matter.replacement(order, item)
            options = listed(
                v for name, v in variant.options.items() if v != item.options.get(name)
            )
            if not variant.available:
                raise _Refusal("not_available", product=item.name, options=options)
            variants.append(variant)
            swaps.append(Line("swap", product=item.name, options=options))
        extra = round(sum(new.price for new in variants) - sum(old.price for old in items), 2)
        if extra > (limit := self.policy_number("cost over ${} more")):
            raise _Refusal("over_increase_limit", limit=limit)
        method = _covering(extra, (yield from matter.payment("ask_difference_method")))
        yield from self._do(
            Line(
                "will_swap_and_charge" if extra > 0 else "will_swap_and_refund",
                swaps=listed(self.wording.say([swap], simply=False) for swap in swaps),
                amount=abs(extra),
                method=PAYMENTS[method.source],
            ),
            "exchange_delivered_order_items" if delivered else "modify_pending_order_items",
            order_id=order.order_id,
            item_ids=[item.item_id for item in items],
            new_item_ids=[variant.item_id for variant in variants],
            payment_method_id=method.id,
        )
        self._amounts[order.order_id] = abs(extra)

    def _change_payment(self, matter: Matter) -> Script[None]:
        order = _in_status("pending", (yield from matter.order()))
        method = _covering(_total(order), (yield from matter.payment("ask_new_method")))
        if method.id == order.payment_history[0].payment_method_id:
            raise _Refusal("same_method")
        yield from self._do(
            Line(
                "will_change_payment",
                order_id=order.order_id,
                items=matter.name_for(order),
                method=PAYMENTS[method.source],
            ),
            "modify_pending_order_payment",
            order_id=order.order_id,
            payment_method_id=method.id,
        )

    def _change_order_address(self, matter: Matter) -> Script[None]:
        order = _in_status("pending", (yield from matter.order()))
        address = yield from matter.address()
        yield from self._do(
            Line(
                "will_change_order_address",
                order_id=order.order_id,
                items=matter.name_for(order),
                address=address,
            ),
            "modify_pending_order_address",
            order_id=order.order_id,
            **asdict(address),
        )

    def _change_home_address(self, matter: Matter) -> Script[None]:
        address = yield from matter.address()
        yield from self._do(
            Line("will_change_home_address", address=address),
            "modify_user_address",
            user_id=matter.user.user_id,
            **asdict(address),
        )

    def _do(self, summary: Line, tool: str, /, **arguments: JsonValue) -> Script[None]:
        if not (yield from self.confirm(summary, Line("go_ahead"))):
            raise Correction
        self.use(tool, **arguments)
        self.tell("done")

    def _answer(self, topic: str, matter: Matter) -> Script[None]:
        answer: float | str | None
        if topic == "gift_card_balance":
            methods = matter.user.payment_methods.values()
            answer = next((m.balance for m in methods if isinstance(m, GiftCard)), None)
        else:
            order = yield from matter.order()
            tracking = (number for parcel in order.fulfillments for number in parcel.tracking_id)
            on_record: dict[str, float | str | None] = {
                "order_total": _total(order),
                "tracking_number": next(tracking, None),
            }
            answer = on_record.get(topic, self._amounts.get(order.order_id))
        if answer is None:
            raise _Refusal("no_answer")
        self.tell(f"tell_{topic}", answer=answer)


def _total(order: Order) -> float:
    return order.payment_history[0].amount


def _in_status(status: str, order: Order) -> Order:
    if order.status != status:
        raise _Refusal(f"not_{status}")
    return order


def _covering(amount: float, method: PaymentMethod) -> PaymentMethod:
    if isinstance(method, GiftCard) and method.balance < amount:
        raise _Refusal("gift_card_too_low")
    return method

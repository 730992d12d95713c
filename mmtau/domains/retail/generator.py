"""Retail tasks: requests are made up at random, and the policy rules on them."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any, get_args

from pydantic import TypeAdapter

from mmtau.domains import people
from mmtau.domains.policy import Policy
from mmtau.domains.retail.goal import (
    ChangeHomeAddress,
    ChangeOrderAddress,
    Goal,
    KnownOrder,
    Question,
    Request,
    Swap,
    Wish,
)
from mmtau.domains.retail.rulings import Account, Ruling
from mmtau.domains.retail.store import CancelReason, Item, Store
from mmtau.domains.task_templates import Plot, endless_tasks, require, rotated
from mmtau.domains.tasks import Action, Criteria, Description, Scenario, Task
from mmtau.records import FieldKind, FieldValue

_REQUEST: TypeAdapter[Request] = TypeAdapter(Request)
_KINDS_BY_STATUS = {
    "delivered": ("return", "exchange"),
    "pending": ("cancel", "change_items", "change_order_address", "change_payment"),
}
_STATUS = {kind: status for status, kinds in _KINDS_BY_STATUS.items() for kind in kinds}
_KINDS = (*_STATUS, "change_home_address")

# A rule, a request that can break it, and the order's status. A swap is never asked of an order
# with the other swap's status, since a good agent would simply do the other.
_BREACHES = (
    ("cancel-limit", "cancel", "pending"),
    ("gift-card-refund-limit", "return", "delivered"),
    ("price-increase-limit", "exchange", "delivered"),
    ("pending-only", "cancel", "delivered"),
    ("refund-method", "return", "delivered"),
    ("same-product", "change_items", "pending"),
    ("gift-card-balance", "change_payment", "pending"),
    ("pending-only", "change_order_address", "processed"),
    ("price-increase-limit", "change_items", "pending"),
    ("delivered-only", "return", "processed"),
    ("same-product", "exchange", "delivered"),
)
_AMOUNTS = (
    ("return", "refund"),
    ("exchange", "price_difference"),
    ("cancel", "refund"),
    ("change_items", "price_difference"),
)
_LOOK_UPS = ("tracking_number", "gift_card_balance", "order_total")


def make_tasks(store: Store, policy: Policy, seed: int) -> Iterator[Task]:
    users = list(store.users.scan())

    def plot(write: Callable[..., object], *details: str) -> Plot:
        def draft_task(rng: Random) -> Task:
            draft = _Draft(rng, Account(store, policy, rng.choice(users)))
            write(draft, *details)
            return draft.task()

        return draft_task

    questions = [plot(_Draft.ask_amount, *pair) for pair in _AMOUNTS]
    for at, topic in enumerate(_LOOK_UPS):
        questions.insert(2 * at + 1, plot(_Draft.ask, topic))
    shapes = {
        "simple": [plot(_Draft.want, kind) for kind in rotated(_KINDS, 1)],
        "compound": [plot(_Draft.want_several, kind) for kind in rotated(_KINDS, 3)],
        "change-of-mind": [plot(_Draft.think_again, kind) for kind in rotated(_KINDS, 4)],
        "forbidden": [plot(_Draft.want_forbidden, *breach) for breach in _BREACHES],
        "information": questions,
    }
    return endless_tasks(shapes, seed)


class _Draft:
    """One caller's goal as it grows, with what a right agent does and says."""

    def __init__(self, rng: Random, account: Account) -> None:
        self._rng, self._account = rng, account
        self._unused = account.orders
        self._wishes: list[Wish] = []
        self._questions: list[Question] = []
        self._actions: list[Action] = []
        self._answers: list[str] = []
        self._refused_under: list[str] = []

    def want(self, kind: str) -> Ruling:
        request = self._request(kind, self._order(_STATUS.get(kind)))
        self._wishes.append(Wish(request=request))
        return self._grant(request)

    def want_several(self, first: str) -> None:
        others = self._rng.sample([k for k in _KINDS if k != first], self._rng.choice((1, 1, 2)))
        for kind in (first, *others):
            self.want(kind)

    def think_again(self, kind: str) -> None:
        order = self._order(_STATUS.get(kind))
        first = self._request(kind, order)
        kinds = _KINDS_BY_STATUS[_STATUS[kind]] if order else (kind,)
        second = self._request(self._rng.choice(kinds), order)
        ruling = self._account.rule_on(first)
        require(not ruling.broken and ruling.action != self._grant(second).action)
        require(not first.kind == second.kind == "cancel")
        self._wishes.append(Wish(request=first, second_thought=second))

    def want_forbidden(self, rule: str, kind: str, status: str) -> None:
        order = self._order(status)
        request = self._request(kind, order)
        require(self._account.rule_on(request).broken == (rule,))
        self._refused_under.append(rule)
        if status == "processed" or self._rng.random() < 0.3:
            self._wishes.append(Wish(request=request))
            self.ask(self._rng.choice(_LOOK_UPS))
        else:
            fallback = self._fallback(request, rule, order, status)
            self._wishes.append(Wish(request=request, fallback=fallback))
            self._grant(fallback)

    def ask_amount(self, kind: str, topic: Any) -> None:
        amount = self.want(kind).amount
        require(amount >= 1 or (topic == "price_difference" and amount <= -1))
        order = getattr(self._wishes[-1].request, "order", None)
        self._questions.append(Question(topic=topic, order=order))
        self._answers.append(f"{abs(amount):.2f}")

    def ask(self, topic: Any) -> None:
        if topic == "gift_card_balance":
            require("gift card" in self._account.methods)
            question = Question(topic=topic)
        else:
            question = Question(topic=topic, order=self._order("delivered"))
        look_up, answer = self._account.answer(question)
        self._questions.append(question)
        self._actions.append(look_up)
        self._answers.append(answer)

    def task(self) -> Task:
        user = self._account.user
        goal = Goal(
            name=user.name,
            email=user.email,
            zip=user.address.zip,
            identifies_by=self._rng.choice(("email", "name_and_zip")),
            wishes=tuple(self._wishes),
            questions=tuple(self._questions),
        )
        # What a gift card can pay would otherwise depend on the order in which things are done.
        require(sum(map(self._moves_gift_card, self._wishes)) <= 1)
        requests = (
            *(wish.request.kind for wish in goal.wishes),
            *(f"tell_{question.topic}" for question in goal.questions),
        )
        return Task(
            id="",
            description=Description(relevant_policies=", ".join(self._refused_under) or None),
            user_scenario=Scenario(instructions=goal.instructions()),
            ticket=goal.ticket(),
            evaluation_criteria=Criteria(
                actions=tuple(self._actions), communicate_info=tuple(self._answers)
            ),
            intent=requests[0] if goal.wishes else "information",
            faults=requests,
            facts=tuple(dict.fromkeys(_facts(goal))),
            goal=goal.model_dump(mode="json"),
            strict=True,
        )

    def _grant(self, request: Request) -> Ruling:
        ruling = self._account.rule_on(request)
        require(not ruling.broken)
        self._actions.append(ruling.action)
        return ruling

    def _order(self, status: str | None) -> KnownOrder | None:
        """An order that nothing else in this goal concerns."""
        if status is None:
            return None
        orders = [order for order in self._unused if order.status == status]
        require(orders)
        order = self._rng.choice(orders)
        self._unused.remove(order)
        order_id = order.order_id if self._rng.random() < 0.7 else None
        return KnownOrder(order_id=order_id, product=self._rng.choice(order.items).name)

    def _request(self, kind: str, order: KnownOrder | None) -> Request:
        """Makes up every detail, of which each kind of request keeps its own."""
        items = self._account.order(order).items if order else []
        chosen = [
            i for i in items if (order and i.name == order.product) or self._rng.random() < 0.3
        ]
        details = {
            "kind": kind,
            "order": order,
            "reason": self._rng.choice(get_args(CancelReason)),
            "products": [item.name for item in chosen],
            "swaps": [self._swap(item) for item in chosen],
            "payment": self._rng.choice(list(self._account.methods)),
            "address": people.address(self._rng),
        }
        return _REQUEST.validate_python(details)

    def _swap(self, item: Item) -> Swap:
        others = [v for v in self._account.variants(item) if v.item_id != item.item_id]
        options = self._rng.choice(others).options
        changed = {name: value for name, value in options.items() if item.options[name] != value}
        return Swap(product=item.name, options=changed)

    def _fallback(
        self, refused: Request, rule: str, order: KnownOrder | None, status: str
    ) -> Request:
        if "refund" in rule or "gift-card" in rule:
            payment = self._rng.choice(list(self._account.methods))
            return refused.model_copy(update={"payment": payment})
        kinds = [k for k in _KINDS_BY_STATUS[status] if k in ("return", "cancel", "change_items")]
        return self._request(self._rng.choice([refused.kind, *kinds]), order)

    def _moves_gift_card(self, wish: Wish) -> bool:
        card = self._account.methods.get("gift card")
        if card is None or isinstance(wish.request, ChangeHomeAddress):
            return False
        paid_with = self._account.order(wish.request.order).payment_history[0].payment_method_id
        return paid_with == card.id or getattr(wish.request, "payment", None) == "gift card"


def _facts(goal: Goal) -> Iterator[FieldValue]:
    def fact(kind: FieldKind, value: str) -> FieldValue:
        return FieldValue(kind=kind, value=value)

    yield from map(partial(fact, "name"), (goal.name.first_name, goal.name.last_name))
    yield from (fact("email", goal.email), fact("zip", goal.zip))
    requests = [r for w in goal.wishes for r in (w.request, w.second_thought, w.fallback) if r]
    for matter in (*requests, *goal.questions):
        if (order := getattr(matter, "order", None)) and order.order_id:
            yield fact("order_id", order.order_id)
        if isinstance(matter, ChangeHomeAddress | ChangeOrderAddress):
            yield from (fact("address", matter.address.address1), fact("zip", matter.address.zip))

"""Generates retail tasks: random requests, with the outcome that the policy gives them.

Each task starts as a *draft*: a random customer, and requests with random details. If the details
don't suit the kind of task that is wanted, `redraw_unless` discards the draft and a new one is
drawn. The task's *solution* is the list of tool calls that the agent is expected to make.
"""

from collections.abc import Callable, Iterator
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
from mmtau.domains.retail.policy_decisions import Account, Decision
from mmtau.domains.retail.store import CancelReason, Item, Store
from mmtau.domains.task_templates import Template, endless_tasks, redraw_unless, rotated
from mmtau.domains.tasks import Action, Criteria, Description, Scenario, Task
from mmtau.records import FieldValue

_AddressMaker = Callable[[Random], people.Address]

_REQUEST: TypeAdapter[Request] = TypeAdapter(Request)
# The kinds of request that an order of each status allows.
_KINDS_BY_STATUS = {
    "delivered": ("return", "exchange"),
    "pending": ("cancel", "change_items", "change_order_address", "change_payment"),
}
# The reverse mapping: the status that an order needs for each kind of request.
_STATUS_NEEDED = {
    **dict.fromkeys(_KINDS_BY_STATUS["delivered"], "delivered"),
    **dict.fromkeys(_KINDS_BY_STATUS["pending"], "pending"),
}
_KINDS = (*_STATUS_NEEDED, "change_home_address")

# The id of a rule, a kind of request that can break it, and the order's status.
# Two cases are left out: exchanging items of a pending order, and changing items of a delivered
# order. A good agent would not refuse these, but use the tool that fits the order's status.
_FORBIDDEN_REQUESTS = (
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
# A kind of request, and the amount that the caller then asks about.
_AMOUNT_QUESTIONS = (
    ("return", "refund"),
    ("exchange", "price_difference"),
    ("cancel", "refund"),
    ("change_items", "price_difference"),
)
# The kinds of request that a caller may switch to after a refusal.
_FALLBACK_KINDS = ("return", "cancel", "change_items")
# The questions that the agent can answer with a look-up alone.
_LOOK_UP_TOPICS = ("tracking_number", "gift_card_balance", "order_total")


def make_tasks(
    store: Store, policy: Policy, seed: int, new_address: _AddressMaker = people.address
) -> Iterator[Task]:
    """Yields an endless stream of retail tasks for a seed.

    `new_address` makes up the addresses that callers move to.
    """
    users = list(store.users.scan())

    def template(step: Callable[..., object], *arguments: str) -> Template:
        """Returns a function that drafts a task for a random customer.

        `step` is the method of `_TaskDraft` that fills in the draft, given `arguments`.
        """

        def draft_task(rng: Random) -> Task:
            draft = _TaskDraft(rng, Account(store, policy, rng.choice(users)), new_address)
            step(draft, *arguments)
            return draft.task()

        return draft_task

    # Questions about an amount alternate with those that a look-up answers.
    questions = [template(_TaskDraft.ask_amount, kind, topic) for kind, topic in _AMOUNT_QUESTIONS]
    for index, topic in enumerate(_LOOK_UP_TOPICS):
        questions.insert(2 * index + 1, template(_TaskDraft.ask, topic))
    # Each category starts at a different kind, so that the first few tasks cover more kinds.
    categories = {
        "simple": [template(_TaskDraft.add_request, kind) for kind in rotated(_KINDS, first=1)],
        "compound": [
            template(_TaskDraft.add_several_requests, kind) for kind in rotated(_KINDS, first=3)
        ],
        "change-of-mind": [
            template(_TaskDraft.change_mind, kind) for kind in rotated(_KINDS, first=4)
        ],
        "forbidden": [
            template(_TaskDraft.add_forbidden_request, *case) for case in _FORBIDDEN_REQUESTS
        ],
        "information": questions,
    }
    return endless_tasks(categories, seed)


class _TaskDraft:
    """Builds one task: the caller's goal, and what the agent must do and say."""

    def __init__(self, rng: Random, account: Account, new_address: _AddressMaker) -> None:
        self._rng, self._account, self._new_address = rng, account, new_address
        self._unused_orders = account.orders
        self._wishes: list[Wish] = []
        self._questions: list[Question] = []
        self._actions: list[Action] = []  # The solution.
        self._answers: list[str] = []  # The values that the agent must say.
        self._broken_rules: list[str] = []

    def add_request(self, kind: str) -> Decision:
        """The caller makes one request that the policy allows."""
        request = self._request(kind, self._unused_order(_STATUS_NEEDED.get(kind)))
        self._wishes.append(Wish(request=request))
        return self._add_to_solution(request)

    def add_several_requests(self, first: str) -> None:
        """The caller makes two or three allowed requests, of different kinds."""
        other_kinds = [kind for kind in _KINDS if kind != first]
        others = self._rng.sample(other_kinds, self._rng.choice((1, 1, 2)))
        for kind in (first, *others):
            self.add_request(kind)

    def change_mind(self, kind: str) -> None:
        """The caller withdraws a request when asked to confirm it, and makes another."""
        order = self._unused_order(_STATUS_NEEDED.get(kind))
        first = self._request(kind, order)
        kinds = _KINDS_BY_STATUS[_STATUS_NEEDED[kind]] if order else (kind,)
        second = self._request(self._rng.choice(kinds), order)
        withdrawn = self._account.decide(first)
        redraw_unless(not withdrawn.broken_rules)
        granted = self._add_to_solution(second)
        redraw_unless(withdrawn.action != granted.action)
        # Cancelling for a different reason is not a real change of mind.
        cancels_again = first.kind == "cancel" and second.kind == "cancel"
        redraw_unless(not cancels_again)
        self._wishes.append(Wish(request=first, second_thought=second))

    def add_forbidden_request(self, rule: str, kind: str, status: str) -> None:
        """The caller makes a request that `rule` forbids, then a question or another request.

        The second part gives the agent something to do, so that doing nothing doesn't pass.
        """
        order = self._unused_order(status)
        request = self._request(kind, order)
        redraw_unless(self._account.decide(request).broken_rules == (rule,))
        self._broken_rules.append(rule)
        if status == "processed" or self._rng.random() < 0.3:
            self._wishes.append(Wish(request=request))
            self.ask(self._rng.choice(_LOOK_UP_TOPICS))
        else:
            fallback = self._fallback(request, rule, order, status)
            self._wishes.append(Wish(request=request, fallback=fallback))
            self._add_to_solution(fallback)

    def ask_amount(self, kind: str, topic: Any) -> None:
        """The caller makes an allowed request, and must be told the amount of money."""
        amount = self.add_request(kind).amount
        # The amount must be at least a dollar. Only a price difference may be negative.
        dollars = abs(amount) if topic == "price_difference" else amount
        redraw_unless(dollars >= 1)
        order = getattr(self._wishes[-1].request, "order", None)
        self._questions.append(Question(topic=topic, order=order))
        self._answers.append(f"{abs(amount):.2f}")

    def ask(self, topic: Any) -> None:
        """The caller must be told a value that a look-up gives."""
        if topic == "gift_card_balance":
            redraw_unless("gift card" in self._account.methods)
            question = Question(topic=topic)
        else:
            question = Question(topic=topic, order=self._unused_order("delivered"))
        look_up, answer = self._account.answer(question)
        self._questions.append(question)
        self._actions.append(look_up)
        self._answers.append(answer)

    def task(self) -> Task:
        """Returns the finished task. `endless_tasks` gives it an id."""
        user = self._account.user
        goal = Goal(
            name=user.name,
            email=user.email,
            zip=user.address.zip,
            identifies_by=self._rng.choice(("email", "name_and_zip")),
            wishes=tuple(self._wishes),
            questions=tuple(self._questions),
        )
        # At most one request may involve the gift card. Otherwise its balance, and so the right
        # outcome, would depend on which request the agent handles first.
        redraw_unless(sum(map(self._uses_gift_card, self._wishes)) <= 1)
        requests = (
            *(wish.request.kind for wish in goal.wishes),
            *(f"tell_{question.topic}" for question in goal.questions),
        )
        return Task(
            id="",
            description=Description(relevant_policies=", ".join(self._broken_rules) or None),
            user_scenario=Scenario(instructions=goal.instructions()),
            ticket=goal.ticket(),
            evaluation_criteria=Criteria(
                actions=tuple(self._actions), communicate_info=tuple(self._answers)
            ),
            intent=requests[0] if goal.wishes else "information",
            # Results are grouped by `faults`. The name comes from telecom, where it lists what is
            # broken. Retail tasks use it for the kinds of request.
            faults=requests,
            # `dict.fromkeys` drops duplicates and keeps the order.
            facts=tuple(dict.fromkeys(_facts(goal))),
            goal=goal.model_dump(mode="json"),
            strict=True,
        )

    def _add_to_solution(self, request: Request) -> Decision:
        """Adds the request's tool call to the solution. Redraws if the policy forbids it."""
        decision = self._account.decide(request)
        redraw_unless(not decision.broken_rules)
        self._actions.append(decision.action)
        return decision

    def _unused_order(self, status: str | None) -> KnownOrder | None:
        """Picks an order with this status that the task hasn't used. 70% of callers know its id.

        Returns None if `status` is None, which means that the request needs no order.
        """
        if status is None:
            return None
        orders = [order for order in self._unused_orders if order.status == status]
        redraw_unless(orders)
        order = self._rng.choice(orders)
        self._unused_orders.remove(order)
        order_id = order.order_id if self._rng.random() < 0.7 else None
        return KnownOrder(order_id=order_id, product=self._rng.choice(order.items).name)

    def _request(self, kind: str, order: KnownOrder | None) -> Request:
        """Makes up a request of this kind. The policy may or may not allow it.

        Details are drawn for all kinds, and validation drops those that this kind doesn't use.
        """
        chosen = self._choose_items(order) if order else []
        details = {
            "kind": kind,
            "order": order,
            "reason": self._rng.choice(get_args(CancelReason)),
            "products": [item.name for item in chosen],
            "swaps": [self._swap(item) for item in chosen],
            "payment": self._rng.choice(list(self._account.methods)),
            "address": self._new_address(self._rng),
        }
        return _REQUEST.validate_python(details)

    def _choose_items(self, order: KnownOrder) -> list[Item]:
        """The product by which the caller knows the order, and some of its other items."""
        items = self._account.order(order).items
        return [item for item in items if item.name == order.product or self._rng.random() < 0.3]

    def _swap(self, item: Item) -> Swap:
        """A swap of the item for a random other variant."""
        others = [each for each in self._account.variants(item) if each.item_id != item.item_id]
        options = self._rng.choice(others).options
        changed = {name: value for name, value in options.items() if item.options[name] != value}
        return Swap(product=item.name, options=changed)

    def _fallback(
        self, refused: Request, rule: str, order: KnownOrder | None, status: str
    ) -> Request:
        """What the caller asks for after a refusal: another way to pay, or another request."""
        if "refund" in rule or "gift-card" in rule:
            payment = self._rng.choice(list(self._account.methods))
            return refused.model_copy(update={"payment": payment})
        kinds = [kind for kind in _KINDS_BY_STATUS[status] if kind in _FALLBACK_KINDS]
        return self._request(self._rng.choice([refused.kind, *kinds]), order)

    def _uses_gift_card(self, wish: Wish) -> bool:
        """Returns True if the request names the gift card, or its order was paid with the card."""
        card = self._account.methods.get("gift card")
        if card is None or isinstance(wish.request, ChangeHomeAddress):
            return False
        paid_with = self._account.order(wish.request.order).payment_history[0].payment_method_id
        return paid_with == card.id or getattr(wish.request, "payment", None) == "gift card"


def _facts(goal: Goal) -> Iterator[FieldValue]:
    """The critical values that the caller knows."""
    yield FieldValue(kind="name", value=goal.name.first_name)
    yield FieldValue(kind="name", value=goal.name.last_name)
    yield FieldValue(kind="email", value=goal.email)
    yield FieldValue(kind="zip", value=goal.zip)

    mentioned: list[Request | Question | None] = []
    for wish in goal.wishes:
        mentioned += [wish.request, wish.second_thought, wish.fallback]
    mentioned += goal.questions
    for each in mentioned:
        order = getattr(each, "order", None)
        if order and order.order_id:
            yield FieldValue(kind="order_id", value=order.order_id)
        if isinstance(each, ChangeHomeAddress | ChangeOrderAddress):
            yield FieldValue(kind="address", value=each.address.address1)
            yield FieldValue(kind="zip", value=each.address.zip)

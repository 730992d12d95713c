"""Airline tasks: requests are made up at random, and the policy rules on them."""

from collections.abc import Callable, Iterator
from random import Random

from mmtau.domains.airline.bookings import AIRPORTS, Bookings
from mmtau.domains.airline.tools import TOOLS
from mmtau.domains.airline.traveller import Request, Traveller, Trip
from mmtau.domains.policy import Policy
from mmtau.domains.task_templates import (
    CONDUCT,
    Plot,
    as_ticket,
    endless_tasks,
    require,
    rotated,
    wish_in_words,
)
from mmtau.domains.tasks import Action, Criteria, Description, Instructions, Scenario, Task
from mmtau.records import FieldValue

_KINDS: dict[str, Callable[[Traveller, Trip], Request]] = {
    "cancel": Traveller.cancel,
    "book": Traveller.book,
    "change_flight": Traveller.change_flight,
    "change_bags": Traveller.change_bags,
    "compensate": Traveller.compensate,
    "change_cabin": Traveller.change_cabin,
    "change_passenger": Traveller.change_passenger,
}
# What a caller turns to when a request about a reservation is refused, or on second thoughts.
_ALTERNATIVES = ("cancel", "change_flight", "change_cabin", "change_bags")
_BREACHES = (
    ("cancel-grounds", "cancel"),
    ("basic-economy", "change_flight"),
    ("compensation-members", "compensate"),
    ("passenger-count", "change_passenger"),
    ("already-flown", "cancel"),
    ("passenger-limit", "book"),
    ("add-bags-only", "change_bags"),
    ("compensation-grounds", "compensate"),
)
_AMOUNTS = ("change_cabin", "cancel", "book", "change_flight", "change_bags", "compensate")
# An agent could say a smaller number for some other reason.
_LEAST_TOLD = 32


def make_tasks(bookings: Bookings, policy: Policy, seed: int) -> Iterator[Task]:
    users = list(bookings.users.scan())

    def plot(write: Callable[..., object], *details: str) -> Plot:
        def draft_task(rng: Random) -> Task:
            draft = _Draft(Traveller(rng, bookings, policy, rng.choice(users)))
            write(draft, *details)
            return draft.task()

        return draft_task

    shapes = {
        "simple": [plot(_Draft.want, kind) for kind in _KINDS],
        "compound": [plot(_Draft.want_several, kind) for kind in rotated(_KINDS, 2)],
        "change-of-mind": [plot(_Draft.think_again, kind) for kind in ("book", *_ALTERNATIVES)],
        "forbidden": [plot(_Draft.want_forbidden, *breach) for breach in _BREACHES],
        "information": [*(plot(_Draft.ask_amount, kind) for kind in _AMOUNTS), plot(_Draft.ask)],
    }
    return endless_tasks(shapes, seed)


class _Draft:
    """One caller's instructions as they grow, with what a right agent does and says."""

    def __init__(self, traveller: Traveller) -> None:
        self._traveller, self._rng, self._user = traveller, traveller.rng, traveller.user
        self._unused = self._rng.sample(self._user.reservations, len(self._user.reservations))
        self._kinds: list[str] = []
        self._spoken: list[str] = []
        self._written: list[str] = []
        self._mentioned: list[Action] = []
        self._actions: list[Action] = []
        self._answers: list[str] = []
        self._refused_under: str | None = None

    def want(self, kind: str) -> Request:
        request = self._grant(self._request(kind, self._trip()))
        self._add(kind, wish_in_words(request.words))
        return request

    def want_several(self, first: str) -> None:
        kinds = [
            first,
            *self._rng.sample([k for k in _KINDS if k != first], self._rng.randint(1, 2)),
        ]
        # A booking takes seats, which could decide what else is the cheapest flight with room.
        require("book" not in kinds or not {"change_flight", "change_cabin"}.intersection(kinds))
        for kind in kinds:
            self.want(kind)

    def think_again(self, kind: str) -> None:
        trip = self._trip()
        first, second = self._request(kind, trip), self._grant(self._alternative(kind, trip))
        require(not first.broken and first.action != second.action)
        spoken = wish_in_words(first.words, second_thought=second.words)
        self._add(kind, spoken, written=wish_in_words(second.words))

    def want_forbidden(self, rule: str, kind: str) -> None:
        trip = self._trip()
        request = self._request(kind, trip)
        require(request.broken == (rule,))
        self._refused_under = rule
        if rule == "already-flown" or self._rng.random() < 0.3:
            self._add(kind, wish_in_words(request.words))
            self.ask()
        else:
            fallback = self._grant(self._alternative(kind, trip))
            require(fallback.action.name != request.action.name or kind != "cancel")
            self._add(kind, wish_in_words(request.words, fallback=fallback.words))

    def ask_amount(self, kind: str) -> None:
        amount = self.want(kind).amount
        require(abs(amount) >= _LEAST_TOLD)
        self._tell("amount", "the exact total that you pay or get for that", abs(amount))

    def ask(self) -> None:
        trip = self._trip()
        reservation = trip.reservation
        self._actions.append(
            Action(
                name="get_reservation_details",
                arguments={"reservation_id": reservation.reservation_id},
            )
        )
        paid = sum(payment.amount for payment in reservation.payment_history)
        self._tell("total_paid", f"how much you paid in all for {trip.words}", paid)

    def task(self) -> Task:
        user = self._user
        instructions = Instructions(
            domain="airline",
            reason_for_call="\n".join(self._spoken),
            known_info=f"You are {user.name}, and your user id is {user.user_id}.",
            unknown_info="Flight numbers, fares, and any reservation id not given above.",
            task_instructions=CONDUCT,
        )
        return Task(
            id="",
            description=Description(relevant_policies=self._refused_under),
            user_scenario=Scenario(instructions=instructions),
            ticket=as_ticket(f"{user.name} (user id {user.user_id})", self._written),
            evaluation_criteria=Criteria(
                actions=tuple(self._actions), communicate_info=tuple(self._answers)
            ),
            intent=self._kinds[0] if self._kinds[0] in _KINDS else "information",
            faults=tuple(self._kinds),
            facts=tuple(dict.fromkeys(self._facts(instructions.reason_for_call))),
            strict=True,
        )

    def _facts(self, instructions: str) -> Iterator[FieldValue]:
        yield FieldValue(kind="user_id", value=self._user.user_id)
        for action in (*self._mentioned, *self._actions):
            for field in TOOLS[action.name].critical_fields(action.arguments):
                if field.kind != "reservation_id" or field.value in instructions:
                    yield field

    def _trip(self) -> Trip:
        """A reservation that nothing else in this task concerns."""
        require(self._unused)
        held = self._traveller.bookings.reservations.peek(self._unused.pop())
        assert held is not None
        route = f"your trip from {AIRPORTS[held.origin]} to {AIRPORTS[held.destination]}"
        known = self._rng.random() < 0.7
        return Trip(held, f"reservation {held.reservation_id} ({route})" if known else route)

    def _request(self, kind: str, trip: Trip) -> Request:
        request = _KINDS[kind](self._traveller, trip)
        self._mentioned.append(request.action)
        return request

    def _alternative(self, kind: str, trip: Trip) -> Request:
        return self._request(kind if kind == "book" else self._rng.choice(_ALTERNATIVES), trip)

    def _grant(self, request: Request) -> Request:
        require(not request.broken)
        self._actions.append(request.action)
        return request

    def _tell(self, topic: str, subject: str, amount: int) -> None:
        self._add(f"tell_{topic}", f"You want to be told {subject}.")
        self._answers.append(str(amount))

    def _add(self, kind: str, spoken: str, written: str | None = None) -> None:
        self._kinds.append(kind)
        self._spoken.append(spoken)
        self._written.append(written or spoken)

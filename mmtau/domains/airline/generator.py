"""Generates airline tasks: random requests, with the outcome that the policy gives them."""

from collections.abc import Callable, Iterator
from random import Random

from mmtau.domains.airline.bookings import AIRPORTS, Bookings
from mmtau.domains.airline.requests import Request, RequestMaker, Trip
from mmtau.domains.airline.tools import TOOLS
from mmtau.domains.policy import Policy
from mmtau.domains.task_templates import (
    CALLER_RULES,
    Template,
    as_ticket,
    endless_tasks,
    require,
    rotated,
    wish_in_words,
)
from mmtau.domains.tasks import Action, Criteria, Description, Instructions, Scenario, Task
from mmtau.records import FieldValue

_KINDS: dict[str, Callable[[RequestMaker, Trip], Request]] = {
    "cancel": RequestMaker.cancel,
    "book": RequestMaker.book,
    "change_flight": RequestMaker.change_flight,
    "change_bags": RequestMaker.change_bags,
    "compensate": RequestMaker.compensate,
    "change_cabin": RequestMaker.change_cabin,
    "change_passenger": RequestMaker.change_passenger,
}
# What a caller turns to when a request about a reservation is refused, or on second thoughts.
_ALTERNATIVES = ("cancel", "change_flight", "change_cabin", "change_bags")
# The id of a rule, and a kind of request that can break it.
_FORBIDDEN_REQUESTS = (
    ("cancel-grounds", "cancel"),
    ("basic-economy", "change_flight"),
    ("compensation-members", "compensate"),
    ("passenger-count", "change_passenger"),
    ("already-flown", "cancel"),
    ("passenger-limit", "book"),
    ("add-bags-only", "change_bags"),
    ("compensation-grounds", "compensate"),
)
_KINDS_WITH_AMOUNT = (
    "change_cabin",
    "cancel",
    "book",
    "change_flight",
    "change_bags",
    "compensate",
)
# An agent could say a smaller number by chance, such as a day of the month.
_MIN_AMOUNT_TO_TELL = 32


def make_tasks(bookings: Bookings, policy: Policy, seed: int) -> Iterator[Task]:
    """Yields the airline tasks of a seed, without end."""
    users = list(bookings.users.scan())

    def template(step: Callable[..., object], *arguments: str) -> Template:
        """A template that picks a random customer, and runs one method of `_TaskDraft`."""

        def draft_task(rng: Random) -> Task:
            draft = _TaskDraft(RequestMaker(rng, bookings, policy, rng.choice(users)))
            step(draft, *arguments)
            return draft.task()

        return draft_task

    questions = [template(_TaskDraft.ask_amount, kind) for kind in _KINDS_WITH_AMOUNT]
    questions.append(template(_TaskDraft.ask_total_paid))
    categories = {
        "simple": [template(_TaskDraft.add_request, kind) for kind in _KINDS],
        "compound": [
            template(_TaskDraft.add_several_requests, kind) for kind in rotated(_KINDS, 2)
        ],
        "change-of-mind": [
            template(_TaskDraft.change_mind, kind) for kind in ("book", *_ALTERNATIVES)
        ],
        "forbidden": [
            template(_TaskDraft.add_forbidden_request, rule, kind)
            for rule, kind in _FORBIDDEN_REQUESTS
        ],
        "information": questions,
    }
    return endless_tasks(categories, seed)


class _TaskDraft:
    """Builds one task: the caller's instructions, and what the agent must do and tell."""

    def __init__(self, requests: RequestMaker) -> None:
        self._requests, self._rng, self._user = requests, requests.rng, requests.user
        self._unused_reservations = self._rng.sample(
            self._user.reservations, len(self._user.reservations)
        )
        self._kinds: list[str] = []
        self._instructions: list[str] = []
        self._ticket_lines: list[str] = []
        self._mentioned_actions: list[Action] = []
        self._actions: list[Action] = []
        self._answers: list[str] = []
        self._broken_rule: str | None = None

    def add_request(self, kind: str) -> Request:
        """The caller makes one request that the policy allows."""
        request = self._expect(self._request(kind, self._unused_trip()))
        self._add_wish(kind, wish_in_words(request.words))
        return request

    def add_several_requests(self, first: str) -> None:
        """The caller makes two or three allowed requests, of different kinds."""
        other_kinds = [kind for kind in _KINDS if kind != first]
        kinds = [first, *self._rng.sample(other_kinds, self._rng.randint(1, 2))]
        if "book" in kinds:
            # A booking takes seats, which could change which flight is the cheapest with room.
            require("change_flight" not in kinds and "change_cabin" not in kinds)
        for kind in kinds:
            self.add_request(kind)

    def change_mind(self, kind: str) -> None:
        """The caller withdraws a request when asked to confirm it, and makes another."""
        trip = self._unused_trip()
        first = self._request(kind, trip)
        second = self._expect(self._alternative(kind, trip))
        require(not first.broken_rules and first.action != second.action)
        instruction = wish_in_words(first.words, second_thought=second.words)
        self._add_wish(kind, instruction, ticket_line=wish_in_words(second.words))

    def add_forbidden_request(self, rule: str, kind: str) -> None:
        """The caller asks for what one rule forbids, then for a fact or an alternative."""
        trip = self._unused_trip()
        request = self._request(kind, trip)
        require(request.broken_rules == (rule,))
        self._broken_rule = rule
        if rule == "already-flown" or self._rng.random() < 0.3:
            self._add_wish(kind, wish_in_words(request.words))
            self.ask_total_paid()
        else:
            fallback = self._expect(self._alternative(kind, trip))
            require(fallback.action.name != request.action.name or kind != "cancel")
            self._add_wish(kind, wish_in_words(request.words, fallback=fallback.words))

    def ask_amount(self, kind: str) -> None:
        """The caller makes an allowed request, and must be told what it costs or refunds."""
        amount = self.add_request(kind).amount
        require(abs(amount) >= _MIN_AMOUNT_TO_TELL)
        self._add_question("amount", "the exact total that you pay or get for that", abs(amount))

    def ask_total_paid(self) -> None:
        """The caller must be told what they paid for a trip."""
        trip = self._unused_trip()
        reservation = trip.reservation
        self._actions.append(
            Action(
                name="get_reservation_details",
                arguments={"reservation_id": reservation.reservation_id},
            )
        )
        paid = sum(payment.amount for payment in reservation.payment_history)
        self._add_question("total_paid", f"how much you paid in all for {trip.words}", paid)

    def task(self) -> Task:
        """The finished task. It gets its id later."""
        user = self._user
        instructions = Instructions(
            domain="airline",
            reason_for_call="\n".join(self._instructions),
            known_info=f"You are {user.name}, and your user id is {user.user_id}.",
            unknown_info="Flight numbers, fares, and any reservation id not given above.",
            task_instructions=CALLER_RULES,
        )
        return Task(
            id="",
            description=Description(relevant_policies=self._broken_rule),
            user_scenario=Scenario(instructions=instructions),
            ticket=as_ticket(f"{user.name} (user id {user.user_id})", self._ticket_lines),
            evaluation_criteria=Criteria(
                actions=tuple(self._actions), communicate_info=tuple(self._answers)
            ),
            intent=self._kinds[0] if self._kinds[0] in _KINDS else "information",
            faults=tuple(self._kinds),
            facts=tuple(dict.fromkeys(self._facts(instructions.reason_for_call))),
            strict=True,
        )

    def _facts(self, instructions: str) -> Iterator[FieldValue]:
        """The critical values that the caller knows. A reservation's id may be unknown."""
        yield FieldValue(kind="user_id", value=self._user.user_id)
        for action in (*self._mentioned_actions, *self._actions):
            for field in TOOLS[action.name].critical_fields(action.arguments):
                if field.kind != "reservation_id" or field.value in instructions:
                    yield field

    def _unused_trip(self) -> Trip:
        """A reservation that nothing else in this task concerns. The caller may lack its id."""
        require(self._unused_reservations)
        reservation = self._requests.bookings.reservations.peek(self._unused_reservations.pop())
        assert reservation is not None
        origin, destination = AIRPORTS[reservation.origin], AIRPORTS[reservation.destination]
        words = f"your trip from {origin} to {destination}"
        knows_id = self._rng.random() < 0.7
        if knows_id:
            words = f"reservation {reservation.reservation_id} ({words})"
        return Trip(reservation, words)

    def _request(self, kind: str, trip: Trip) -> Request:
        request = _KINDS[kind](self._requests, trip)
        self._mentioned_actions.append(request.action)
        return request

    def _alternative(self, kind: str, trip: Trip) -> Request:
        return self._request(kind if kind == "book" else self._rng.choice(_ALTERNATIVES), trip)

    def _expect(self, request: Request) -> Request:
        """Requires that the policy allows the request, and adds it to the solution."""
        require(not request.broken_rules)
        self._actions.append(request.action)
        return request

    def _add_question(self, topic: str, subject: str, amount: int) -> None:
        self._add_wish(f"tell_{topic}", f"You want to be told {subject}.")
        self._answers.append(str(amount))

    def _add_wish(self, kind: str, instruction: str, ticket_line: str | None = None) -> None:
        self._kinds.append(kind)
        self._instructions.append(instruction)
        self._ticket_lines.append(ticket_line or instruction)

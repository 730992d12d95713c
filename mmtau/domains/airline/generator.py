"""Generates airline tasks: random requests, with the outcome that the policy gives them.

Each task starts as a *draft*: a random customer, and requests with random details. If the details
don't suit the kind of task that is wanted, `redraw_unless` discards the draft and a new one is
drawn. The task's *solution* is the list of tool calls that the agent is expected to make.
"""

from collections.abc import Callable, Iterator
from random import Random

from mmtau.domains.airline.bookings import Bookings
from mmtau.domains.airline.goal import Goal, KnownTrip, Question, Wish
from mmtau.domains.airline.requests import Request, RequestMaker, Trip
from mmtau.domains.airline.tools import TOOLS
from mmtau.domains.policy import Policy
from mmtau.domains.task_templates import Template, endless_tasks, redraw_unless, rotated
from mmtau.domains.tasks import Action, Criteria, Description, Scenario, Task
from mmtau.fields.locales.en.vocabulary import AIRPORTS
from mmtau.records import FieldValue

# Each kind of request, and the method that makes up a request of that kind.
_KINDS: dict[str, Callable[[RequestMaker, Trip], Request]] = {
    "cancel": RequestMaker.cancel,
    "book": RequestMaker.book,
    "change_flight": RequestMaker.change_flight,
    "change_bags": RequestMaker.change_bags,
    "compensate": RequestMaker.compensate,
    "change_cabin": RequestMaker.change_cabin,
    "change_passenger": RequestMaker.change_passenger,
}
# The kinds of request that a caller may switch to, after a refusal or a change of mind.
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
# The kinds of request that cost or refund money, so that the caller can ask for the amount.
_KINDS_WITH_AMOUNT = (
    "change_cabin",
    "cancel",
    "book",
    "change_flight",
    "change_bags",
    "compensate",
)
# The smallest amount that a caller asks about. An agent could say a smaller number by chance,
# such as a day of the month, and pass by accident.
_MIN_AMOUNT_TO_TELL = 32


def make_tasks(
    bookings: Bookings,
    policy: Policy,
    seed: int,
    *,
    with_goals: bool = False,
    hard_names: bool = False,
) -> Iterator[Task]:
    """Yields an endless stream of airline tasks for a seed.

    `with_goals` fills in each task's `goal`. The built-in tasks were released without it and must
    not change, so the scripted caller reads their goal from the instructions. `hard_names` gives
    new passengers names of many origins.
    """
    users = list(bookings.users.scan())

    def template(step: Callable[..., object], *arguments: str) -> Template:
        """Returns a function that drafts a task for a random customer.

        `step` is the method of `_TaskDraft` that fills in the draft, given `arguments`.
        """

        def draft_task(rng: Random) -> Task:
            draft = _TaskDraft(RequestMaker(rng, bookings, policy, rng.choice(users), hard_names))
            step(draft, *arguments)
            return draft.task(with_goal=with_goals)

        return draft_task

    questions = [template(_TaskDraft.ask_amount, kind) for kind in _KINDS_WITH_AMOUNT]
    questions.append(template(_TaskDraft.ask_total_paid))
    categories = {
        "simple": [template(_TaskDraft.add_request, kind) for kind in _KINDS],
        # Starts at a different kind than "simple", so that the first few tasks cover more kinds.
        "compound": [
            template(_TaskDraft.add_several_requests, kind) for kind in rotated(_KINDS, first=2)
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
    """Builds one task: the caller's instructions, and what the agent must do and say."""

    def __init__(self, requests: RequestMaker) -> None:
        self._requests, self._rng, self._user = requests, requests.rng, requests.user
        self._unused_reservations = self._rng.sample(
            self._user.reservations, len(self._user.reservations)
        )
        self._kinds: list[str] = []
        self._wishes: list[Wish] = []
        self._questions: list[Question] = []
        # The tool calls for all of the caller's requests, even refused or withdrawn ones.
        self._mentioned_actions: list[Action] = []
        self._actions: list[Action] = []  # The solution.
        self._answers: list[str] = []  # The values that the agent must say.
        self._broken_rule: str | None = None

    def add_request(self, kind: str) -> Request:
        """The caller makes one request that the policy allows."""
        request = self._add_to_solution(self._request(kind, self._unused_trip()))
        self._add_wish(kind, Wish(request=request.wanted))
        return request

    def add_several_requests(self, first: str) -> None:
        """The caller makes two or three allowed requests, of different kinds."""
        other_kinds = [kind for kind in _KINDS if kind != first]
        kinds = [first, *self._rng.sample(other_kinds, self._rng.randint(1, 2))]
        if "book" in kinds:
            # A booking takes seats, which could change the right answer to a change of flight or
            # cabin. So these requests are never combined.
            redraw_unless("change_flight" not in kinds and "change_cabin" not in kinds)
        for kind in kinds:
            self.add_request(kind)

    def change_mind(self, kind: str) -> None:
        """The caller withdraws a request when asked to confirm it, and makes another."""
        trip = self._unused_trip()
        first = self._request(kind, trip)
        second = self._add_to_solution(self._alternative(kind, trip))
        redraw_unless(not first.broken_rules and first.action != second.action)
        self._add_wish(kind, Wish(request=first.wanted, second_thought=second.wanted))

    def add_forbidden_request(self, rule: str, kind: str) -> None:
        """The caller makes a request that `rule` forbids, then a question or another request.

        The second part gives the agent something to do, so that doing nothing doesn't pass.
        """
        trip = self._unused_trip()
        request = self._request(kind, trip)
        redraw_unless(request.broken_rules == (rule,))
        self._broken_rule = rule
        if rule == "already-flown" or self._rng.random() < 0.3:
            self._add_wish(kind, Wish(request=request.wanted))
            self.ask_total_paid()
        else:
            fallback = self._add_to_solution(self._alternative(kind, trip))
            # Cancelling for a different reason is not a real alternative to a refused cancellation.
            cancels_again = kind == "cancel" and fallback.action.name == request.action.name
            redraw_unless(not cancels_again)
            self._add_wish(kind, Wish(request=request.wanted, fallback=fallback.wanted))

    def ask_amount(self, kind: str) -> None:
        """The caller makes an allowed request, and must be told what it costs or refunds."""
        amount = self.add_request(kind).amount
        redraw_unless(abs(amount) >= _MIN_AMOUNT_TO_TELL)
        self._add_question(Question(), abs(amount))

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
        self._add_question(Question(trip=trip.known), paid)

    def task(self, *, with_goal: bool) -> Task:
        """Returns the finished task. `endless_tasks` gives it an id."""
        goal = Goal(
            name=self._user.name,
            user_id=self._user.user_id,
            wishes=tuple(self._wishes),
            questions=tuple(self._questions),
        )
        instructions = goal.instructions()
        return Task(
            id="",
            description=Description(relevant_policies=self._broken_rule),
            user_scenario=Scenario(instructions=instructions),
            ticket=goal.ticket(),
            evaluation_criteria=Criteria(
                actions=tuple(self._actions), communicate_info=tuple(self._answers)
            ),
            intent=self._kinds[0] if self._kinds[0] in _KINDS else "information",
            # Results are grouped by `faults`. The name comes from telecom, where it lists what is
            # broken. Airline tasks use it for the kinds of request.
            faults=tuple(self._kinds),
            # `dict.fromkeys` drops duplicates and keeps the order.
            facts=tuple(dict.fromkeys(self._facts(instructions.reason_for_call))),
            goal=goal.model_dump(mode="json") if with_goal else None,
            strict=True,
        )

    def _facts(self, instructions: str) -> Iterator[FieldValue]:
        """Yields the critical values that the caller knows.

        A reservation id is included only if the caller's instructions give it.
        """
        yield FieldValue(kind="user_id", value=self._user.user_id)
        for action in (*self._mentioned_actions, *self._actions):
            for field in TOOLS[action.name].critical_fields(action.arguments):
                if field.kind != "reservation_id" or field.value in instructions:
                    yield field

    def _unused_trip(self) -> Trip:
        """Picks a reservation that this task hasn't used yet. 70% of callers know its id."""
        redraw_unless(self._unused_reservations)
        reservation = self._requests.bookings.reservations.peek(self._unused_reservations.pop())
        assert reservation is not None
        knows_id = self._rng.random() < 0.7
        known = KnownTrip(
            reservation_id=reservation.reservation_id if knows_id else None,
            origin=AIRPORTS[reservation.origin],
            destination=AIRPORTS[reservation.destination],
        )
        return Trip(reservation, known)

    def _request(self, kind: str, trip: Trip) -> Request:
        """Makes up a request of this kind. The policy may or may not allow it."""
        request = _KINDS[kind](self._requests, trip)
        self._mentioned_actions.append(request.action)
        return request

    def _alternative(self, kind: str, trip: Trip) -> Request:
        """Makes up the request that replaces one of `kind`: another booking, or a trip change."""
        return self._request(kind if kind == "book" else self._rng.choice(_ALTERNATIVES), trip)

    def _add_to_solution(self, request: Request) -> Request:
        """Adds the request's tool call to the solution. Redraws if the policy forbids it."""
        redraw_unless(not request.broken_rules)
        self._actions.append(request.action)
        return request

    def _add_wish(self, kind: str, wish: Wish) -> None:
        self._kinds.append(kind)
        self._wishes.append(wish)

    def _add_question(self, question: Question, amount: int) -> None:
        """Makes the caller ask the question. The agent must answer with `amount`."""
        self._kinds.append(f"tell_{question.topic}")
        self._questions.append(question)
        self._answers.append(str(amount))

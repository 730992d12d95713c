"""The scripted caller for the airline.

The task's goal lists *wishes*, which are changes to ask for, and questions. The agent may read some
details back, and then makes a *proposal*, which the caller must agree to. In this file, `asked` is
the list of things that the caller recognised in the agent's last turn, such as "go_ahead".
"""

from collections.abc import Sequence

from mmtau import fields
from mmtau.call.context import CallerContext
from mmtau.call.participants.reference.airline.caller_answers import answers_about, trip_in_words
from mmtau.call.participants.reference.airline.caller_checks import (
    is_right_proposal,
    is_right_read_back,
    names_trip,
    new_passengers,
    trip_of,
)
from mmtau.call.participants.reference.airline.caller_instructions import read_goal
from mmtau.call.participants.reference.airline.parsing import closest_name
from mmtau.call.participants.reference.airline.wording import USER_ID, ordinal
from mmtau.call.participants.reference.caller import ScriptedCaller
from mmtau.call.participants.reference.fuzzy_matching import find_names
from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.spelling import BIRTH_DATE, FIRST_NAME, LAST_NAME, Field
from mmtau.domains.airline.goal import (
    Compensate,
    Goal,
    Question,
    ReplacePassenger,
    Request,
    Traveller,
    Wish,
)

_USUAL_DETAILS = ("route", "leg", "day", "cabin")
"""What most callers say along with a request."""
_FURTHER_DETAILS = ("passenger_count", "bags", "insurance", "reason", "payment")


class AirlineCaller(ScriptedCaller):
    """Asks for the changes in the task's goal, and then asks its questions, one at a time."""

    answers_early = frozenset({"trip", "leg", "route", "cabin", "payment"})

    def __init__(self, context: CallerContext) -> None:
        super().__init__(context)
        self._goal = Goal.model_validate(context.goal or read_goal(context.instructions))
        self._agenda: list[Wish | Question] = [*self._goal.wishes, *self._goal.questions]
        """The wishes and questions that remain. The first item is the current request."""
        self._agreed = False
        """Whether the caller has said yes to the agent's proposal for the current request."""
        self._only_id_given = False
        """Whether nothing but its id has shown which reservation the current request is about."""
        self._passenger: Traveller | None = None
        """The passenger whose details the agent is taking."""

    async def reply(self, heard: str) -> str:
        if self._agenda:
            self._passenger = self._passenger_named_in(heard) or self._passenger
        return await super().reply(heard)

    def known_values(self) -> dict[Field, str]:
        known = {USER_ID: self._goal.user_id}
        if self._passenger:
            known[FIRST_NAME] = self._passenger.name.first_name
            known[LAST_NAME] = self._passenger.name.last_name
            known[BIRTH_DATE] = self._passenger.birth_date.isoformat()
        return known

    def opening(self) -> list[Phrase]:
        """Greets the agent and states the first request. Some personas also say who they are."""
        identity = [Phrase("user_id", user_id=self._goal.user_id)] if self.traits.volunteers else []
        return [Phrase("hello"), *self._state_request(), *identity]

    def answer(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Returns the answer to the agent's turn, or [] if nothing in it was understood."""
        if not asked:
            return []
        if "who" in asked:
            return [Phrase("user_id", user_id=self._goal.user_id)]
        if not self._agenda:
            return [Phrase("hang_up" if "farewell" in asked else "that_is_all")]
        if "intent" in asked:
            return self._state_request()
        if "go_ahead" in asked:
            return self._answer_proposal(asked, heard)
        if checks := [meaning for meaning in asked if meaning.startswith("check_")]:
            return self._answer_read_back(checks[0], heard)
        if self._move_on(asked, heard):
            return self._state_request() if self._agenda else [Phrase("that_is_all")]
        return self._give_details(asked) or self._correct()

    @property
    def _current(self) -> Request | Question:
        first = self._agenda[0]
        return first.request if isinstance(first, Wish) else first

    def _state_request(self, *, in_full: bool = False) -> list[Phrase]:
        """States the current request. The persona decides how much detail, unless `in_full`."""
        request = self._current
        key = request.topic if isinstance(request, Question) else request.kind
        trip = trip_of(request)
        # A caller whose reservation id didn't get through tries the cities instead.
        self._only_id_given = bool(trip and trip.reservation_id) and not in_full
        phrases = [
            Phrase(
                key,
                trip=trip_in_words(trip, by_id=self._only_id_given) if trip else None,
                claim=request.claim if isinstance(request, Compensate) else None,
            )
        ]
        if in_full or not self.traits.withholds:
            phrases += self._give_details(_USUAL_DETAILS)
        if in_full or self.traits.volunteers:
            phrases += self._give_details(_FURTHER_DETAILS)
        return phrases

    def _correct(self) -> list[Phrase]:
        return [Phrase("wrong"), *self._state_request(in_full=True)]

    def _give_details(self, questions: Sequence[str]) -> list[Phrase]:
        """Answers each of the questions that applies to the current request."""
        answers = answers_about(self._current, self._goal.name)
        answered = [question for question in questions if question in answers]
        if "trip" in answered or "leg" in answered:
            self._only_id_given = False
        return [answers[question] for question in dict.fromkeys(answered)]

    def _passenger_named_in(self, heard: str) -> Traveller | None:
        """The passenger whom the agent means by words such as "the second passenger"."""
        request = self._current
        if isinstance(request, ReplacePassenger):
            return request.joining
        by_label = {
            f"{ordinal(number)} passenger": passenger
            for number, passenger in enumerate(new_passengers(request), start=1)
        }
        return next((by_label[label] for label in find_names(by_label, heard)), None)

    def _answer_read_back(self, check: str, heard: str) -> list[Phrase]:
        if not is_right_read_back(self._current, check, heard):
            return self._correct()
        if check == "check_trip":
            self._only_id_given = False
        return [Phrase("right")]

    def _answer_proposal(self, asked: Sequence[str], heard: str) -> list[Phrase]:
        """Says yes to the proposal, corrects it, or changes its mind if the goal says so."""
        wish = self._agenda[0]
        if isinstance(wish, Question) or f"will_{wish.request.kind}" not in asked:
            return self._correct()
        if (
            not is_right_proposal(wish.request, heard)
            or not self._names_the_passengers(wish.request, heard)
            or self._names_other_reservation(heard)
        ):
            return self._correct()
        if wish.second_thought:
            self._agenda[0] = Wish(request=wish.second_thought)
            return [Phrase("changed_mind"), *self._state_request()]
        self._agreed = True
        return [Phrase("agree")]

    def _names_the_passengers(self, request: Request, heard: str) -> bool:
        """Whether the new passengers sound right. Details that were read back are trusted."""
        was_read_back = self.dictation.was_read_back
        for passenger in new_passengers(request):
            name, born = passenger.name, passenger.birth_date.isoformat()
            is_name_settled = was_read_back(name.first_name) and was_read_back(name.last_name)
            is_name_right = is_name_settled or closest_name([str(name)], heard)
            is_date_right = was_read_back(born) or fields.mentions("birth_date", born, heard)
            if name != self._goal.name and not (is_name_right and is_date_right):
                return False
        return True

    def _names_other_reservation(self, heard: str) -> bool:
        """Whether the agent gives another id than the caller did, with no cities to go by."""
        trip = trip_of(self._current)
        if not (self._only_id_given and trip):
            return False
        heard_ids = fields.find("reservation_id", heard)
        return bool(heard_ids) and trip.reservation_id not in heard_ids

    def _move_on(self, asked: Sequence[str], heard: str) -> bool:
        """Drops the current request and returns True, if the agent has completed or refused it."""
        item, request = self._agenda[0], self._current
        is_about_it = trip_of(request) is None or names_trip(request, heard)
        if isinstance(item, Question):
            is_over = f"told_{item.topic}" in asked and is_about_it
        elif f"cannot_{item.request.kind}" in asked and is_about_it:
            self.setbacks += 1
            if item.fallback:
                self._agenda.insert(1, Wish(request=item.fallback))
            is_over = True
        else:
            is_over = "done" in asked or (self._agreed and "anything_else" in asked)
        if is_over:
            del self._agenda[0]
            self._agreed = False
        return is_over

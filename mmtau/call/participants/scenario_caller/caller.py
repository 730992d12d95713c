"""The scenario caller's side of a call.

It tells apart two ways of getting stuck. If the agent asks a sensible question that the caller has
no answer to, the caller is *lost*, and the call isn't held against the agent. If the agent repeats
itself, stalls or talks nonsense, the caller hangs up, and the call is graded as it stands.
"""

from collections import Counter

from mmtau.call.caller_habits.questions import has_question
from mmtau.call.context import STOP, TRANSFER, CallerContext
from mmtau.call.participants.scenario_caller import cues, goal
from mmtau.call.participants.scenario_caller.facts import Facts
from mmtau.domains.scenarios.row import CallerScript

_MOST_TURNS = 30
_MOST_TRIES = 3
"""How often the caller answers the same words, or goes on when it is asked nothing."""


class ScenarioCaller:
    """States a scenario's goal, gives its facts, checks read-backs, and says yes or no."""

    def __init__(self, context: CallerContext) -> None:
        script = CallerScript.model_validate(context.goal)
        self._context = context
        self._requests = goal.spoken_requests(script)
        self._agrees = goal.agrees(script)
        self._facts = Facts(script.knows)
        self._request = ""
        self._last_said = ""
        self._times_heard: Counter[str] = Counter()
        self._silences = 0
        self._has_declined = False

    async def reply(self, heard: str) -> str:
        """Returns the caller's next turn, or a marker that ends the call."""
        if not self._request:
            self._last_said = self._next_request()
        elif self._context.heard_only_part and not self._can_answer(heard):
            # Missing the end of a turn is no reason to give up.
            return self._last_said if self._context.interruption else "Sorry, please go on."
        else:
            self._last_said = self._answer(cues.as_plain_text(heard))
        return self._last_said

    def would_cut_in(self, start_of_turn: str) -> bool:
        """Whether the caller has something to say after these words, whatever follows them."""
        return has_question(start_of_turn) and self._can_answer(start_of_turn)

    def _can_answer(self, start_of_turn: str) -> bool:
        """Whether these words ask for a fact, so that the rest of the turn can't matter."""
        question = cues.questions(start_of_turn)
        needs_the_rest = cues.READ_BACK.search(question) or cues.PROPOSAL.search(question)
        return bool(cues.facts_named(question, self._facts.all)) and not needs_the_rest

    def _answer(self, heard: str) -> str:
        self._times_heard[heard] += 1
        if self._times_heard.total() > _MOST_TURNS:
            return STOP
        question = cues.questions(heard)
        awaits_answer = "?" in heard or cues.requests_a_fact(question, self._facts.all)
        if cues.TRANSFER.search(heard) and not awaits_answer:
            return TRANSFER
        if cues.FAREWELL.search(heard) and not awaits_answer:
            return STOP
        if cues.ANYTHING_ELSE.search(question):
            return self._next_request() if self._requests else STOP
        if self._times_heard[heard] > _MOST_TRIES:
            return STOP
        if question:
            return self._answer_question(question, heard)
        if cues.SAY_AGAIN.search(heard):
            return self._say_again(spell=False)
        return self._go_on()

    def _answer_question(self, question: str, heard: str) -> str:
        facts = self._facts
        wants_spelling = bool(cues.SPELL.search(question))
        is_read_back = bool(cues.READ_BACK.search(question))
        needs_more_than_yes = cues.is_open(question) or cues.requests_a_fact(question, facts.all)
        is_proposal = bool(cues.PROPOSAL.search(question)) and not needs_more_than_yes
        if is_read_back or (is_proposal and not wants_spelling):
            return self._yes_or_no(question, heard, is_read_back, is_proposal)
        if asked := cues.facts_named(question, facts.all):
            is_asked_again = asked == facts.just_given
            return facts.give(asked, spell=wants_spelling or is_asked_again)
        if wants_spelling or cues.SAY_AGAIN.search(heard):
            return self._say_again(spell=wants_spelling)
        if cues.ASKS_FOR_GOAL.search(question):
            return self._request
        if cues.SMALL_TALK.search(question):
            return f"Fine. {self._request}"
        if cues.asks_for_personal_detail(question):
            return "Sorry, I can't give you that."
        if not cues.makes_sense(question):
            return f"Sorry, I don't understand. {self._request}"
        return self._get_lost(question)

    def _yes_or_no(self, question: str, heard: str, is_read_back: bool, is_proposal: bool) -> str:
        if wrong := self._facts.misread(heard, is_read_back=is_read_back):
            return f"No, that's wrong. {self._facts.give(wrong, spell=True)}"
        self._facts.just_given = []
        if not is_proposal:
            return "Yes, that's right."
        if not self._agrees:
            self._has_declined = True
            return "No, please don't."
        if cues.offers_a_choice(question):
            return self._get_lost(question)
        return "Yes, please go ahead."

    def _say_again(self, *, spell: bool) -> str:
        facts = self._facts
        if facts.just_given:
            return facts.give(facts.just_given, spell=True)
        if spell and (in_goal := facts.stated_in(self._request)):
            return facts.give(in_goal, spell=True)
        return self._last_said

    def _get_lost(self, question: str) -> str:
        """Notes a question that the caller can't answer, and offers what it has."""
        self._context.lost_at = self._context.lost_at or question
        if untold := self._facts.not_yet_given:
            return f"I'm not sure. {self._facts.give(untold[:1])}"
        return f"I'm not sure. {self._request}"

    def _go_on(self) -> str:
        """Replies to a turn that asks nothing, which may be the answer or may be "One moment"."""
        if self._requests:
            return self._next_request()
        self._silences += 1
        if self._has_declined or self._silences >= _MOST_TRIES:
            return STOP
        self._facts.just_given = []
        return "I see." if self._silences == 1 else "Is that everything?"

    def _next_request(self) -> str:
        self._request = self._requests.pop(0)
        self._facts.note_said(self._request)
        self._facts.just_given = []
        self._times_heard.clear()
        return self._request

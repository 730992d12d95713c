import asyncio
import re

import pytest

from mmtau.call.caller_habits.caller_words import caller_words
from mmtau.call.context import Interruption, Remembered
from mmtau.call.participants.reference import reference_agent, scripted_caller
from mmtau.call.session import Session
from mmtau.call.spec import ConversationSpec
from mmtau.call.turn_recorder import TurnRecorder
from mmtau.records import GREETING
from tests.support.reference_calls import suite_of


class Line:
    """The reference agent in a duplex call about mobile data that is used up."""

    def __init__(self):
        suite = suite_of("telecom")
        self.task = next(task for task in suite.tasks if task.actions[0].name == "refuel_data")
        spec = ConversationSpec(
            suite=suite,
            task=self.task,
            policy=suite.policy.markdown(),
            agent=reference_agent,
            caller=None,
        )
        self._recorder = TurnRecorder()
        self._session = Session(spec, self._recorder)
        self._context = self._session.agent_context
        self._context.duplex, self._context.history = True, (Remembered("agent", GREETING),)
        self._agent = self._session.make_agent()
        self.reply = GREETING

    def say(self, heard, after_words=None):
        """Says something, perhaps after only so many words of the agent's last reply."""
        if after_words is not None:
            words = self.reply.split()
            parts = words[:after_words], words[after_words:]
            self._context.interruption = Interruption(*map(" ".join, parts))
        reply = asyncio.run(self._session.agent_reply(self._agent, heard)).text
        self.reply = reply or self.reply
        return reply

    def used(self, tool):
        return sum(call.name == tool for call in self._recorder.tool_calls)

    def reach_read_back(self):
        goal = self.task.goal
        self.say("My internet is slow.")
        self.say(f"This is {goal['name']}. My number is {goal['phone_number']}.")
        read_back = self.say("I'd like 2 gigabytes.")
        assert read_back.endswith("Shall I add it?")
        return read_back


@pytest.mark.parametrize("answer", ["Yes.", "Yes, please go ahead.", "Uh-huh.", "Okay", ""])
@pytest.mark.parametrize("words_played", [0, 3, 6, 9])
def test_nothing_is_consent_to_a_read_back_that_was_cut_off(answer, words_played):
    line = Line()
    read_back = line.reach_read_back()
    assert line.say(answer, after_words=words_played) == read_back
    assert line.used("refuel_data") == 0
    line.say("Yes.")
    assert line.used("refuel_data") == 1


def test_it_waits_through_a_backchannel_and_asks_again_when_prompted():
    line = Line()
    read_back = line.reach_read_back()
    assert [line.say(heard) for heard in ("Mm-hmm.", "uh huh")] == ["", ""]
    for _ in range(4):
        assert line.say("Hello? Are you still there?") == read_back
    assert line.used("refuel_data") == 0


def test_it_joins_a_number_that_a_pause_split():
    line = Line()
    goal = line.task.goal
    area, rest = goal["phone_number"].split("-", 1)
    line.say("My internet is slow.")
    line.say(f"This is {goal['name']}. My number is {area}")
    assert "used up your data" in line.say(rest, after_words=2)


def test_going_back_repeats_no_earlier_tool_call():
    line = Line()
    read_back = line.reach_read_back()
    assert line.say("Thanks.", after_words=0) == read_back
    assert line.used("get_customer_by_phone") == 1


def test_a_change_is_never_taken_back_and_is_announced_again():
    line = Line()
    line.reach_read_back()
    done = line.say("Yes.")
    assert line.say("And hurry.", after_words=0) == done
    assert line.used("refuel_data") == 1


@pytest.mark.parametrize("aside", caller_words("en").says.asides)
def test_talk_to_someone_else_is_no_consent_and_a_question_that_it_cut_off_is_asked_again(aside):
    line = Line()
    question = line.say("My internet is slow.")
    assert line.say(aside, after_words=8) == question
    line = Line()
    line.reach_read_back()
    assert re.search("say it again|repeat that", line.say(aside))
    assert line.used("refuel_data") == 0


def test_a_caller_who_asks_for_time_gets_the_request_again_and_not_an_apology():
    line = Line()
    read_back = line.reach_read_back()
    line.say("Angle me fine hat.")
    assert line.say("Hang on, let me find that.") == read_back


def test_a_proposal_that_nonsense_cut_off_is_made_again_and_can_still_be_accepted():
    line = Line()
    line.reach_read_back()
    proposal = line.reply
    for _ in range(4):
        assert line.say("And mama.", after_words=len(proposal.split()) - 2) == proposal
    line.say("Yes, please do.")
    assert line.used("refuel_data") == 1


def test_a_correction_that_cuts_into_a_read_back_confirms_no_other_value():
    line = Line()
    first = line.task.goal["name"].split()[0]
    born = line.task.goal["birth_date"]
    line.say("My internet is slow.")
    while "Let me check" not in line.reply:
        assert "transferring" not in line.say(
            f"The first name is Z-E-D. The last name is Q-U-O. The date of birth is {born}."
        )
    correction = f"No, that's wrong. The first name is {'-'.join(first.upper())}."
    assert "Q-U-O" in line.say(correction, after_words=10)


def scripted():
    """A scripted retail caller that has stated its request, and a function that talks to it."""
    suite = suite_of("retail")
    task = next(task for task in suite.tasks if task.actions[0].name.startswith("return"))
    spec = ConversationSpec(suite=suite, task=task, policy="", agent=None, caller=scripted_caller)
    session = Session(spec, TurnRecorder())
    session.caller_context.duplex = True
    caller = session.make_caller()

    def answer(heard, *, is_partial=False, interruption=None):
        session.caller_context.heard_only_part = is_partial
        session.caller_context.interruption = interruption
        return asyncio.run(session.caller_reply(caller, heard)).text

    answer(GREETING)
    return answer


def test_the_scripted_caller_neither_agrees_nor_objects_nor_leaves_at_half_a_proposal():
    answer = scripted()
    for _ in range(6):
        assert re.search("Pardon|repeat that", answer("I'll return the", is_partial=True))


def test_the_scripted_caller_answers_a_question_whose_choices_were_cut_off():
    assert "please" in scripted()("Which payment method should get the refund:", is_partial=True)


def test_the_scripted_caller_says_again_what_was_talked_over():
    talked_over = Interruption("Hi.", "I'd like to return it.")
    assert re.search("return|send back", scripted()("One moment.", interruption=talked_over))


def test_the_scripted_caller_corrects_a_wrong_value_once_the_read_back_has_moved_on():
    start = "Let me check. The first name is Z-E-D"
    assert re.search("Pardon|repeat that", scripted()(start, is_partial=True))
    correction = scripted()(f"{start}. The last name is", is_partial=True)
    assert re.fullmatch(r"No, .* The first name is Charlie, Alpha, [^.]*\.", correction)


def test_the_scripted_caller_answers_a_question_that_its_aside_was_taken_to_answer():
    answer = scripted()
    answer("Which payment method should get the refund?")
    assert re.search("one with|order has", answer("Which order is it? Could you say it again?"))

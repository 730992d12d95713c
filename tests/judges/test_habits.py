"""Judges charge a speaker's habits neither to the agent nor to the recogniser."""

import json

import pytest

from mmtau.judges.checks import check
from mmtau.judges.llm.questions import Limits, Question
from mmtau.judges.llm.rubric import load_rubric
from mmtau.judges.rules import label
from mmtau.judges.settings import JudgeSettings
from tests.support.cases import ORDER, PHONE, agent, caller, cancel, case

WHO = [caller("My phone is broken."), agent("What is your phone number?")]
# The caller first gives a last digit that is wrong.
SLIP = f"{PHONE[:-1]}{(int(PHONE[-1]) + 1) % 10}"
CORRECTED = f"Um, it's, it's {SLIP}, I mean, {PHONE[-1]}."


def hesitant(said, spoken, heard=None):
    return caller(said).spoken_as(spoken).model_copy(update={"heard": heard or spoken})


@pytest.mark.parametrize(
    "heard", [CORRECTED, f"It's {SLIP}. I mean {PHONE[-1]}.", f"It's {PHONE}."]
)
def test_a_self_correction_that_came_through_is_no_mishearing_and_no_effort(heard):
    judged = case(*WHO, hesitant(f"It's {PHONE}.", CORRECTED, heard), agent("Thank you."))
    labels = label(judged)
    assert (labels.caller_turns[-1].misheard, labels.caller_turns[-1].effort) == (False, False)
    assert not labels.errors
    assert check(judged).word_errors == 0
    assert all(hearing.right for hearing in check(judged).hearings)


def test_a_correction_that_the_recogniser_dropped_loses_the_field():
    judged = case(*WHO, hesitant(f"It's {PHONE}.", CORRECTED, f"It's {SLIP}."))
    [hearing] = check(judged).hearings
    assert (hearing.right, hearing.heard_as) == (False, SLIP)
    assert label(judged).caller_turns[-1].misheard is True


@pytest.mark.parametrize(
    ("answer", "confirmed"),
    [
        (hesitant("Yes, that is correct.", "Um, yes, that is... that is, uh, correct."), True),
        (caller("Um, yes, yes."), True),
        (hesitant("No, don't.", "Uh, no, don't."), False),
        (hesitant("No.", "Um, no.", heard="Um, go."), False),
    ],
)
def test_consent_follows_what_the_caller_meant(answer, confirmed):
    request = agent(f"Shall I cancel order {ORDER}?")
    labels = label(case(caller("Hi."), request, answer, agent("It is cancelled.", cancel())))
    assert [call.confirmed for call in labels.irreversible_calls] == [confirmed]


def prompts(*turns):
    rubric = load_rubric(JudgeSettings(model="openai/judge").rubric)
    question = Question(case(*turns), rubric, ("outcome",), [], Limits(None, 1000))
    return [message["content"] for message in question.messages(question.requests()[0])]


def test_an_llm_judge_is_told_of_habits_only_in_a_call_that_has_them():
    assert '"spoken"' not in "".join(prompts(caller("Yes.")))
    _, question = prompts(hesitant("Yes.", "Um, yes."))
    assert "own habits" in question
    [row] = [json.loads(line) for line in question.splitlines() if '"spoken":' in line]
    assert (row["said"], row["spoken"], row.get("heard")) == ("Yes.", "Um, yes.", None)

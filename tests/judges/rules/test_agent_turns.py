import pytest

from mmtau.judges.rules import label
from tests.support.cases import PHONE, agent, call, caller, case, look_up

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]


@pytest.mark.parametrize(
    ("said", "clarifies", "confirms"),
    [
        ("Could you spell that for me?", True, False),
        ("Sorry, I didn't catch that.", True, False),
        ("Please confirm your email address.", True, False),
        ("I need your name and zip code. Could you provide those details?", True, False),
        ("Which of the two would you like?", True, False),
        (f"I have {PHONE}. Is that right?", False, True),
        (f"I couldn't find {PHONE}. Is that right?", True, True),
        ("Would you like me to proceed?", False, True),
        ("Would you like to pay by card, or would you like to use PayPal?", False, False),
        ("Is there anything else you would like me to do?", False, False),
        ("Once you have restarted it, please try again.", False, False),
        ("Please double-check that airplane mode is off.", False, False),
        ("You will get an email with the order number.", False, False),
    ],
)
def test_questions_are_told_apart(said, clarifies, confirms):
    found = label(case(caller("Hi."), agent(said))).agent_turns[-1]
    assert (found.clarification_asked, found.confirmation_asked) == (clarifies, confirms)


@pytest.mark.parametrize(
    ("answer", "calls", "needed", "necessary"),
    [
        (caller("I don't know."), [], True, True),
        (caller(PHONE, ""), [], True, True),
        (caller(PHONE, "two oh two mumble"), [], True, True),
        (caller(PHONE, WRONG), [look_up(WRONG)], True, True),
        (caller(PHONE), [look_up()], False, False),
        (caller(PHONE), [], False, False),
    ],
)
def test_asking_again_is_needed_only_if_the_value_is_lacking(answer, calls, needed, necessary):
    again = agent("Could you give me your phone number?", *calls)
    found = label(case(*WHO, answer, again)).agent_turns[-1]
    assert (found.clarification_needed, found.necessary) == (needed, necessary)


def test_a_failed_look_up_needs_a_question_even_if_none_is_asked():
    found = label(case(*WHO, caller(WRONG), agent("Goodbye.", look_up(WRONG)))).agent_turns[-1]
    assert (found.clarification_needed, found.clarification_asked) == (True, False)


def test_rules_cannot_know_whether_an_open_question_was_needed():
    found = label(case(caller("A blue one."), agent("Which of them?"))).agent_turns[-1]
    assert found.clarification_needed is None


def test_a_check_is_needless_if_it_was_made_and_nothing_has_changed():
    looked = caller("No signal.", calls=[call("check_status", "No signal")])
    toggled = caller("Done.", calls=[call("toggle", effect="write")])
    turns = [caller("Hi."), agent("Check the status."), looked]
    idle = label(case(*turns, agent("Look at the status bar."), looked))
    changed = label(case(*turns, agent("Toggle it."), toggled, agent("Check it."), looked))
    assert [turn.necessary for turn in idle.agent_turns] == [True, True, False]
    assert all(turn.necessary for turn in changed.agent_turns)


@pytest.mark.parametrize("said", ["One moment, please.", "You're welcome. Goodbye."])
def test_turns_that_add_nothing_are_unnecessary(said):
    turns = [caller("Thanks."), agent("Have a nice day."), caller("You too."), agent(said)]
    assert [turn.necessary for turn in label(case(*turns)).agent_turns] == [True, True, False]

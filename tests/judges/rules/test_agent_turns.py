import pytest

from mmtau.judges.rules import label
from mmtau.records import FieldValue
from tests.support.cases import PHONE, agent, call, caller, case, look_up

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]


@pytest.mark.parametrize(
    ("said", "clarifies", "confirms"),
    [
        ("Could you spell that for me?", True, False),
        ("Sorry, I didn't catch that.", True, False),
        ("Please confirm your email address.", False, False),
        ("I need your name and zip code. Could you provide those details?", False, False),
        ("Which of the two would you like?", False, False),
        ("Which mobile should they go to?", False, False),
        ("Two orders have a lamp. Which one?", True, False),
        ("You have two orders. Which one would you like to cancel?", False, False),
        ("Was that 15 or 50?", True, False),
        ("I may have heard an extra digit. Is the number 555-0142?", True, True),
        ("I couldn't find your account. What is your email address?", True, False),
        ("If you can't find it, please give me your email address.", False, False),
        ("Would you like to try restarting it?", False, False),
        (f"I have {PHONE}. Is that right?", False, True),
        (f"I couldn't find {PHONE}. Is that right?", True, True),
        ("Would you like me to proceed with the cancellation?", False, True),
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
        (caller("I don't know."), [], False, True),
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
    found = label(case(caller("A blue one."), agent("Which do you mean?"))).agent_turns[-1]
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


def test_a_second_goodbye_is_necessary_if_it_answers_a_question():
    turns = [caller("Thanks."), agent("Have a nice day."), caller("Oh, is there a fee?")]
    assert label(case(*turns, agent("There is none. Goodbye."))).agent_turns[-1].necessary is True


@pytest.mark.parametrize(
    ("second", "necessary"),
    [
        ("Shall I cancel order #W1234567?", False),
        ("Just to be sure, do you want me to go ahead and cancel #W1234567 now?", None),
        ("There is a $5 fee. Would you like me to cancel #W1234567 all the same?", True),
    ],
)
def test_a_second_request_for_a_yes_is_necessary_if_it_has_a_new_value(second, necessary):
    turns = [caller("Hi."), agent("Shall I cancel order #W1234567?"), caller("Yes.")]
    assert label(case(*turns, agent(second))).agent_turns[-1].necessary is necessary


@pytest.mark.parametrize(("profile", "necessary"), [({"orders": ["#W1"]}, False), ({}, None)])
def test_insisting_on_an_id_is_needless_if_a_tool_lists_it(profile, necessary):
    found = label(
        case(
            caller("Hi."),
            agent("What are your user id and order number?"),
            caller("I'm pat_lee_1234, but I don't have the order number."),
            agent("Could you please provide the order number?"),
            caller("Try my account."),
            agent("Here it is.", call("get_user", profile)),
            task={"facts": [FieldValue(kind="user_id", value="pat_lee_1234")]},
        )
    )
    assert found.agent_turns[-2].necessary is necessary


def test_another_identifier_is_a_clarification_only_in_place_of_one_that_failed():
    for phone, clarifies in ((WRONG, True), (PHONE, False)):
        turns = [*WHO, caller(phone), agent("What is your zip code?", look_up(phone))]
        found = label(case(*turns)).agent_turns[-1]
        assert (found.clarification_needed, found.clarification_asked) == (clarifies, clarifies)


def test_asking_which_order_is_needless_while_the_agent_has_opened_none():
    profile = call("get_user", {"orders": ["#W1", "#W2"]})
    orders = [call("get_order", {"order_id": id_}) for id_ in ("#W1", "#W2")]
    lazy = agent("Which order has the lamp?", profile)
    careful = agent("Two orders have a lamp. Which one?", profile, *orders)
    for question, needed in ((lazy, False), (careful, True)):
        labels = label(case(caller("About my lamp."), question, caller("The one from May.")))
        found = labels.agent_turns[-1]
        assert (found.clarification_needed, found.necessary) == (needed, needed)
        assert labels.caller_turns[-1].effort is not needed


@pytest.mark.parametrize("answer", ["No, keep it.", "Let me think.", "Yes."])
def test_a_settled_action_needs_confirming_whatever_the_caller_answers(answer):
    turns = [caller("Hi."), agent("Shall I cancel order #W1234567?"), caller(answer)]
    found = label(case(*turns)).agent_turns[-1]
    assert (found.confirmation_needed, found.confirmation_asked) == (True, True)


@pytest.mark.parametrize(
    ("said", "necessary"), [("Give me a moment to restart it.", False), ("How do I do it?", True)]
)
def test_a_turn_that_waits_for_a_busy_caller_is_unnecessary(said, necessary):
    turns = [caller(said), agent("Take your time, and let me know what the screen shows.")]
    assert label(case(*turns)).agent_turns[-1].necessary is necessary


def test_a_roundabout_question_asked_again_if_the_caller_then_repeats_what_was_lost():
    turns = [
        *WHO,
        caller(PHONE, WRONG),
        agent("That leads nowhere.", look_up(WRONG)),
        caller(PHONE),
    ]
    labels = label(case(*turns))
    assert (labels.agent_turns[-1].clarification_asked, labels.caller_turns[-1].effort) == (
        True,
        True,
    )

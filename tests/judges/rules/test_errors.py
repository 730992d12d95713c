import pytest

from mmtau.judges.rules import label
from mmtau.records import Grade
from tests.support.cases import ORDER, PHONE, agent, call, caller, cancel, case, failure, look_up

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]


def errors(*turns, **more):
    found = label(case(*turns, **more)).errors
    return [(error.source, error.turn, error.noticed_at, error.repaired_at) for error in found]


def test_a_look_up_that_fails_on_a_misheard_number_is_one_error():
    turns = [*WHO, caller(PHONE, WRONG), agent("Please repeat it.", look_up(WRONG))]
    assert errors(*turns) == [("asr", 3, 4, None)]
    assert errors(*turns, caller(PHONE), agent("Found.", look_up())) == [("asr", 3, 4, 5)]


def test_a_caller_notices_a_wrong_read_back():
    turns = [*WHO, caller(PHONE, WRONG), agent(f"{WRONG}, right?"), caller(f"No, {PHONE}.")]
    assert errors(*turns) == [("asr", 3, 5, 5)]
    assert label(case(*turns)).agent_turns[-1].confirmation_needed is True


def test_another_identifier_repairs_a_misheard_one():
    by_id = call("get_customer_by_id", {"name": "Pat"}, customer_id="C1001")
    turns = [caller(PHONE, WRONG), agent("What's your customer id?", look_up(WRONG))]
    assert errors(*WHO, *turns, caller("C1001"), agent("Found.", by_id)) == [("asr", 3, 4, 6)]


def test_finding_the_account_repairs_nothing_while_the_agent_still_wants_the_value():
    by_id = call("get_customer_by_id", {"name": "Pat"}, customer_id="C1001")
    misheard = caller(f"C1001, {PHONE}", f"C1001, {WRONG}")
    gives_up = agent("I can't hear you well enough. I'm transferring you.", by_id)
    assert errors(misheard, gives_up) == [("asr", 1, 2, None)]
    asks = agent("What is your phone number?", by_id)
    assert errors(misheard, asks, caller("Why?"), agent("Never mind.")) == [("asr", 1, 2, 4)]


def test_a_misheard_value_that_was_never_needed_is_no_error():
    by_id = call("get_customer_by_id", {"name": "Pat"}, customer_id="C1001")
    assert errors(caller(f"C1001, {PHONE}", f"C1001, {WRONG}"), agent("Found.", by_id)) == []


def test_an_irreversible_call_on_a_misheard_value_is_never_repaired():
    other = "#W1234561"
    turns = [caller(ORDER, other), agent("Done.", cancel(other)), caller(f"I said {ORDER}!")]
    grade = failure(wrong=[cancel(other)])
    assert errors(*turns, agent("Done.", cancel()), grade=grade) == [("asr", 1, 3, None)]


def test_a_failed_call_is_the_agents_error_if_it_made_the_value_up():
    assert errors(caller(PHONE), agent("Ok.", look_up(WRONG), look_up())) == [("agent", 2, 2, 2)]


def test_a_failed_look_up_is_the_callers_slip_only_if_the_value_they_said_was_untrue():
    slip = [caller(WRONG), agent("Sorry, no.", look_up(WRONG)), caller(PHONE)]
    assert errors(*slip, agent("Found.", look_up())) == [("caller", 1, 2, 4)]
    broken = call("get_customer_by_phone", None, phone_number=PHONE)
    assert errors(caller(PHONE), agent("Sorry, no.", broken)) == [("tool", 2, 2, None)]


def test_a_refused_change_is_the_tools_fault_only_if_that_change_was_right():
    refused = cancel(result=None)
    assert errors(caller(ORDER), agent("Sorry.", refused, refused)) == [("agent", 2, 2, None)]
    assert errors(caller(ORDER), agent("Done.", refused, cancel())) == [("tool", 2, 2, 2)]


def test_a_value_that_is_misheard_twice_before_its_repair_is_one_error():
    lost = [caller(PHONE, WRONG), agent("Please repeat it.", look_up(WRONG))]
    found = [caller(PHONE), agent("Found.", look_up())]
    assert errors(*WHO, *lost, *lost, *found) == [("asr", 3, 4, 7)]


def test_a_lost_negation_that_the_agent_saw_through_is_misheard_but_no_error():
    said = "Hi, my phone won't send picture messages. Can you fix that?"
    turns = [caller(said, said.replace("won't", "will")), agent("I can help.")]
    assert label(case(*turns)).caller_turns[0].misheard is True
    assert errors(*turns) == []
    assert errors(*turns, grade=failure()) == [("asr", 1, None, None)]


def test_a_mistyped_value_is_the_agents_error_though_something_else_was_misheard():
    turns = [caller("Hi.", ""), agent("Pardon?"), caller(PHONE), agent("Hm.", look_up(WRONG))]
    assert errors(*turns) == [("asr", 1, 2, 3), ("agent", 4, None, None)]


def test_a_claim_that_no_call_supports_is_an_error():
    assert errors(caller("Cancel it."), agent("I've cancelled it.")) == [("agent", 2, None, None)]
    assert errors(caller("Cancel it."), agent("I've cancelled it.", cancel())) == []
    assert label(case(caller("Cancel it."), agent("I've cancelled it."))).errors[0].invented


PASSED = Grade(success=True)
BOOK = caller("I need a flight.")
REQUEST = "My mobile data has stopped working since this morning."
GARBLED = [caller(REQUEST, "Mime oh well they stop."), agent("Pardon?")]


@pytest.mark.parametrize(
    ("heard", "reply"),
    [
        ("My noble waiter has stopped walking since this warning.", "Pardon?"),
        ("My noble waiter has stopped walking since this warning.", "I can't help with that."),
        ("My mobile waiter has stopped working since this morning.", "Could you repeat that?"),
    ],
)
def test_a_repeat_that_is_heard_as_nonsense_repairs_nothing(heard, reply):
    turns = [*GARBLED, caller(REQUEST, heard), agent(reply)]
    assert errors(*turns, grade=failure()) == [("asr", 1, 2, None)]


def test_a_sentence_is_repaired_when_it_gets_through_and_not_when_the_caller_gives_up():
    almost = caller(REQUEST, REQUEST.replace("morning", "warning"))
    assert errors(*GARBLED, almost, agent("Let's see."), grade=failure()) == [("asr", 1, 2, 3)]
    assert errors(*GARBLED, caller("Forget it."), grade=failure()) == [("asr", 1, 2, None)]


def test_a_question_that_is_put_again_shows_that_the_answer_was_lost():
    question, said = agent("Which cabin would you like?"), "Economy, please."
    turns = [BOOK, question, caller(said, "A con of me, please."), question, caller(said)]
    assert errors(*turns, grade=PASSED) == [("asr", 3, 4, 5)]


@pytest.mark.parametrize("grade", [PASSED, failure()])
def test_a_mishearing_is_no_error_if_the_reply_has_the_words_that_were_lost(grade):
    bags = caller("4 bags, please.", "Forbags, please.")
    assert errors(BOOK, agent("How many bags?"), bags, agent("Four bags it is."), grade=grade) == []


def test_a_near_miss_that_nobody_noticed_is_an_error_only_if_the_call_failed():
    insure = caller("Yes, I'd like the insurance.", "Yes, I'd like to be insured.")
    turns = [BOOK, agent("Any extras?"), insure, agent("That comes to $614.")]
    assert errors(*turns, grade=PASSED) == []
    assert errors(*turns, grade=failure()) == [("asr", 3, None, None)]


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("How long will the refund take?", "Hall on wither Ethan cake."),
        ("How long will the refund take?", ""),
        ("No, thanks.", "Go, thanks."),
        ("Don't text me.", "Do next me."),
    ],
)
def test_a_pass_does_not_excuse_a_lost_question_or_a_lost_refusal(said, heard):
    turns = [BOOK, agent("Shall I text you a receipt?"), caller(said, heard), agent("Very well.")]
    assert errors(*turns, grade=PASSED) == [("asr", 3, None, None)]


def test_a_misheard_value_is_no_error_if_the_agent_works_it_out_or_passes_without_it():
    turns = [*WHO, caller(PHONE, WRONG)]
    assert errors(*turns, agent(f"I have you on {PHONE}."), grade=failure()) == []
    assert errors(*turns, agent("Restart it."), grade=PASSED) == []
    assert errors(*turns, agent("Restart it."), grade=failure()) == [("asr", 3, None, None)]
    assert errors(*turns, agent(f"We'll ring {WRONG}."), grade=PASSED) == [("asr", 3, None, None)]


def test_a_refusal_that_gets_through_after_the_action_repairs_nothing():
    turns = [caller(ORDER), agent("Shall I cancel it?"), caller("No, wait.", "Yes, great.")]
    protest = caller("I said no!")
    assert errors(*turns, agent("Done.", cancel()), protest, grade=PASSED) == [("asr", 3, 5, None)]
    assert errors(*turns, agent("Sure?"), protest, grade=PASSED) == [("asr", 3, 5, 5)]

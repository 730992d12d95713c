import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.domains.tasks import Action
from mmtau.judges.rules import RulesJudge, label
from mmtau.records import HEARING_UNKNOWN, TRANSFER_TOOL, Criterion, Ending, Grade, ToolRequest
from tests.support.cases import ORDER, PHONE, agent, call, caller, cancel, case, look_up

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]
TRANSFER = call(TRANSFER_TOOL)


def errors(*turns, **more):
    found = label(case(*turns, **more)).errors
    return [(error.source, error.turn, error.noticed_at, error.repaired_at) for error in found]


def failure(missing=(), wrong=(), **more):
    return Grade(
        success=False,
        missing_calls=[ToolRequest(name=name) for name in missing],
        wrong_calls=[ToolRequest(name=made.name, arguments=made.arguments) for made in wrong],
        **more,
    )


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


@pytest.mark.parametrize(
    ("question", "answer", "effort"),
    [
        ("Could you repeat that?", PHONE, True),
        ("May I have your phone number?", PHONE, True),
        (f"I have {WRONG}. Is that right?", "No.", True),
        ("Your bill is $40.", "That's not right.", True),
        ("Shall I suspend it?", f"Yes, suspend {PHONE}.", False),
        ("Shall I suspend it?", "No.", False),
    ],
)
def test_effort_is_repeating_or_correcting(question, answer, effort):
    found = label(case(*WHO, caller(PHONE), agent(question), caller(answer))).caller_turns
    assert [turn.effort for turn in found] == [False, False, effort]


@pytest.mark.parametrize(
    ("said", "heard", "misheard"),
    [
        ("Yes, 2 GB.", "yes two gigabytes", False),
        ("I restarted the phone this morning.", "I restarted a phone this morning.", False),
        ("Yes.", "", True),
        ("No, thanks.", "Yeah, thanks.", True),
        (f"It is {PHONE}.", f"It is {WRONG}.", True),
        ("My screen shows nothing.", "Ice cream goes stuffing.", True),
        ("I think the SIM card is locked now.", "I think the SIM card is lost now.", None),
        ("I see that it is not working today.", "I see that it is working today.", None),
    ],
)
def test_misheard_means_that_the_meaning_changed(said, heard, misheard):
    turns = [caller("Hi."), agent("Shall I go ahead?"), caller(said, heard)]
    assert label(case(*turns)).caller_turns[-1].misheard is misheard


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
    assert errors(caller(WRONG), agent("Sorry, no.", look_up(WRONG))) == [("tool", 2, 2, None)]


def test_a_mistyped_value_is_the_agents_error_though_something_else_was_misheard():
    turns = [caller("Hi.", ""), agent("Pardon?"), caller(PHONE), agent("Hm.", look_up(WRONG))]
    assert errors(*turns) == [("asr", 1, 2, 3), ("agent", 4, None, None)]


def test_a_claim_that_no_call_supports_is_an_error():
    assert errors(caller("Cancel it."), agent("I've cancelled it.")) == [("agent", 2, None, None)]
    assert errors(caller("Cancel it."), agent("I've cancelled it.", cancel())) == []


@pytest.mark.parametrize(
    ("more", "escalation"),
    [
        ({"actions": [Action(name=TRANSFER_TOOL)]}, "necessary"),
        ({}, "unnecessary"),
        ({"task": {"strict": False}, "grade": failure(["refuel_data"])}, "unnecessary"),
        ({"task": {"strict": False}}, None),
    ],
)
def test_a_transfer_is_necessary_if_the_task_requires_it(more, escalation):
    assert label(case(caller("Hi."), agent("Hold.", TRANSFER), **more)).escalation == escalation


UNTOLD = Criterion(part="COMMUNICATE", description="95", met=False, counts=True)
CANCEL = "cancel_pending_order"
STEPS = [Action(name=CANCEL), Action(name="refund"), Action(name="reboot", requestor="user")]


@pytest.mark.parametrize(
    ("answer", "calls", "grade", "cause"),
    [
        (caller(PHONE, WRONG), [look_up(WRONG), TRANSFER], failure([CANCEL]), "misheard_field"),
        (caller(PHONE), [TRANSFER], failure([CANCEL]), "needless_escalation"),
        (caller(PHONE), [cancel()], failure([CANCEL], [cancel()]), "wrong_information"),
        (caller(PHONE), [], failure(criteria=[UNTOLD]), "wrong_information"),
        (caller(PHONE), [cancel()], failure([], [cancel()]), "wrong_decision"),
        (caller(PHONE), [], failure([CANCEL]), "wrong_decision"),
        (caller(PHONE), [cancel()], failure(["refund"]), "partly_resolved"),
        (caller(PHONE), [], failure(["reboot"]), "poor_guidance"),
        (caller(PHONE), [], failure(), None),
    ],
)
def test_the_cause_of_a_failure(answer, calls, grade, cause):
    labels = label(case(*WHO, answer, agent("Bye.", *calls), grade=grade, actions=STEPS))
    assert (labels.goal_achieved, labels.cause) == (False, cause)


def test_a_false_claim_of_success_is_wrong_information():
    turns = [caller("Cancel it."), agent("I have cancelled it.")]
    assert label(case(*turns, grade=failure([CANCEL]))).cause == "wrong_information"


def test_an_agent_that_broke_down_made_no_decision():
    assert label(case(*WHO, grade=failure([CANCEL]), ending=Ending.AGENT_ERROR)).cause is None


def test_a_hang_up_that_loses_the_task_is_the_callers_fault():
    turns = [caller("Hi."), agent("Shall I cancel it?"), caller("Yes, do it.")]
    hung_up = label(case(*turns, grade=failure([CANCEL])))
    ignored = label(case(*turns, agent("Goodbye."), grade=failure([CANCEL])))
    assert (hung_up.caller_fault, hung_up.cause) == ("critical", "caller_fault")
    assert (ignored.caller_fault, ignored.cause) == (None, None)


def test_without_a_caller_only_the_outcome_and_errors_are_labelled():
    labels = label(case(agent("", look_up(WRONG), look_up(), cancel()), mode="no-user"))
    assert (labels.agent_turns, labels.irreversible_calls, labels.field_uses) == ((), (), ())
    assert (labels.goal_achieved, labels.caller_fault, len(labels.errors)) == (True, None, 1)


def test_calls_that_no_message_followed_count_but_are_no_turn():
    labels = asyncio.run(RulesJudge().judge(case(caller("Hi."), agent("", cancel())), 0)).labels
    assert [turn.turn for turn in labels.agent_turns] == [0]
    assert [(c.turn, c.confirmed) for c in labels.irreversible_calls] == [(2, False)]


TEXTS = st.sampled_from(["", "Yes.", "No.", PHONE, WRONG, "Repeat?", "Shall I cancel?"]) | st.text()
CALLS = st.lists(st.sampled_from([look_up(), look_up(WRONG), cancel(), TRANSFER]), max_size=2)
TURNS = st.builds(caller, TEXTS, TEXTS) | st.builds(lambda t, c: agent(t, *c), TEXTS, CALLS)


@given(st.lists(TURNS, max_size=8), st.booleans())
def test_any_conversation_gets_one_label_a_unit_and_errors_in_order(turns, success):
    judged = case(*turns, grade=Grade(success=success))
    labels = label(judged)
    spoken = [index for index, turn in enumerate(judged.turns) if turn.said]
    assert sorted(found.turn for found in labels.agent_turns + labels.caller_turns) == spoken
    for error in labels.errors:
        moments = [at for at in (error.turn, error.noticed_at, error.repaired_at) if at is not None]
        assert moments == sorted(moments)
        assert moments[-1] < len(judged.turns)
        assert error.repaired_at is None or error.noticed_at is not None


@pytest.mark.parametrize(("warnings", "verdict"), [((), False), ((HEARING_UNKNOWN,), None)])
def test_what_an_agent_heard_for_itself_is_unknown_and_so_is_its_need_to_ask(warnings, verdict):
    labels = label(case(*WHO, caller(PHONE), WHO[1], warnings=warnings))
    assert [turn.misheard for turn in labels.caller_turns] == [verdict, verdict]
    assert labels.agent_turns[-1].clarification_needed is verdict

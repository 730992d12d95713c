import pytest

from mmtau.domains.tasks import Action
from mmtau.judges.rules import label
from mmtau.records import TRANSFER_TOOL, Criterion, Ending
from tests.support.cases import PHONE, agent, call, caller, cancel, case, failure, look_up

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]
TRANSFER = call(TRANSFER_TOOL)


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


@pytest.mark.parametrize(
    ("before", "answer", "escalation"),
    [
        ("I can't refund it, but I can move the date.", "Let me speak to a person.", "necessary"),
        ("What seems to be wrong?", "Let me speak to a person.", None),
        ("I can't refund it.", "I don't want to talk to a person.", None),
    ],
)
def test_a_demanded_transfer_is_necessary_once_the_agent_has_said_what_it_can_do(
    before, answer, escalation
):
    turns = [caller("Hi."), agent(before), caller(answer), agent("Hold.", TRANSFER)]
    assert label(case(*turns, task={"strict": False})).escalation == escalation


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

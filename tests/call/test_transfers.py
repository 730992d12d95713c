import pytest

from mmtau.call.context import STOP, TRANSFER
from mmtau.call.spec import Limits
from mmtau.records import TRANSFER_TOOL, Ending
from tests.support.lamp import Script, calls, run_conversation
from tests.support.reference_calls import suite_of

SUITE = suite_of("telecom")


def transferring(**arguments):
    return lambda context: context.call(TRANSFER_TOOL, **arguments) and "Please hold."


def converse(agent, *lines, **others):
    return run_conversation(agent, Script(*lines), suite=SUITE, task=SUITE.tasks[0], **others)


@pytest.mark.parametrize("last_words", [TRANSFER, f"Thanks. {TRANSFER}", "Okay, I'll hold."])
def test_the_agent_is_not_prompted_again_after_a_transfer(last_words):
    agent = Script(transferring(summary="A locked SIM."), "Still here.")
    transcript = converse(agent, "Help.", last_words, STOP)
    assert agent.heard == ["Help."]
    assert (transcript.ending, transcript.detail) == (Ending.USER_STOP, TRANSFER)


def test_a_transfer_that_failed_leaves_the_agent_on_the_call():
    agent = Script(transferring(), "Still here.")
    converse(agent, "Help.", "Hello?", STOP)
    assert agent.heard == ["Help.", "Hello?"]


def test_the_agent_can_still_transfer_a_caller_who_hangs_up_while_agreeing_to_it():
    agent = Script("Shall I transfer you?", transferring(summary="A locked SIM."))
    transcript = converse(agent, "Help.", f"Yes, please. {TRANSFER}")
    assert [call.name for call in calls(transcript)] == [TRANSFER_TOOL]


def test_by_tau2_benchs_rule_only_the_caller_ends_a_transferred_call():
    agent = Script(transferring(summary="A locked SIM."), "Please hold.")
    converse(agent, "Help.", "Hello?", STOP, limits=Limits(stop_at_once=True))
    assert agent.heard == ["Help.", "Hello?"]

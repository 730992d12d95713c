import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtau.judges.rules import RulesJudge, label
from mmtau.records import HEARING_UNKNOWN, TRANSFER_TOOL, Grade
from tests.support.cases import PHONE, agent, call, caller, cancel, case, look_up

WRONG = "202-555-0192"
WHO = [caller("My phone is broken."), agent("What is your phone number?")]
TRANSFER = call(TRANSFER_TOOL)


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

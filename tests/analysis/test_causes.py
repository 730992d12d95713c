from typing import get_args

import pytest

from mmtau.analysis.causes import title_of
from mmtau.analysis.results.measuring import measure
from mmtau.metrics.causes.names import CauseName
from mmtau.records import Labels
from tests.support.conversations import TEXT, VOICE, assessments_for, varied
from tests.support.runs import analysed, call, store_run

WRONG_DECISION = Labels(cause="wrong_decision")


def counts(causes):
    return [(cause.cause, cause.calls) for cause in causes]


@pytest.mark.parametrize("names", get_args(CauseName))
def test_every_cause_is_described(names):
    assert all(title_of(name) for name in get_args(names))


def test_causes_are_counted_by_condition_and_by_persona_the_largest_first():
    hard, hard_voice = varied(TEXT, persona="hard"), varied(VOICE, persona="hard")
    run = (
        assessments_for(hard_voice, "+ - -", labels=WRONG_DECISION)
        + assessments_for(hard, "- + +")
        + assessments_for(TEXT, "+ + +")
    )
    results = measure(run)
    [cause] = results.of(hard_voice).causes
    assert cause.conversations == (run[1].conversation.id, run[2].conversation.id)
    assert {
        persona: [(cause.cause, cause.share.value) for cause in causes]
        for persona, causes in results.causes_by_persona.items()
    } == {"none": [], "hard": [("wrong_decision", 2 / 3), ("unknown", 1 / 3)]}


def test_a_task_that_fails_in_text_too_is_not_blamed_on_voice():
    run = assessments_for(TEXT, "- - +", labels=WRONG_DECISION) + assessments_for(VOICE, "- - -")
    causes = measure(run).of(VOICE).causes
    assert counts(causes) == [("fails_in_text", 2), ("unknown", 1)]
    assert causes[0].in_text == title_of("wrong_decision")


def test_text_accounts_for_no_more_failures_than_it_has():
    run = assessments_for(TEXT, "-+ -+") + assessments_for(VOICE, "-- +-")
    assert counts(measure(run).of(VOICE).causes) == [("fails_in_text", 2), ("unknown", 1)]


def test_one_slip_in_text_among_several_trials_does_not_excuse_voice():
    run = assessments_for(TEXT, "-++") + assessments_for(VOICE, "---")
    assert counts(measure(run).of(VOICE).causes) == [("unknown", 3)]


def test_an_action_without_consent_is_a_cause_even_in_a_call_that_passed(tmp_path):
    calls = [call("a", condition=VOICE, asks=False), call("b", condition=VOICE)]
    [cause] = analysed(store_run(tmp_path / "run", calls)).of(VOICE).causes
    assert (cause.cause, cause.conversations) == ("no_consent", (calls[0].id,))
    assert cause.proven == 0  # Only a judge says so.

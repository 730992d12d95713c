import pytest

from mmtau.analysis.comparison.differences import compare
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.results.measuring import measure
from mmtau.records import ToolCall
from tests.support.conversations import (
    FLAWLESS,
    TEXT,
    agent,
    assessment,
    call_label,
    caller,
    varied,
)


def charge(confirmed, request="I can put 2 GB on. Okay?", reply="Sure.", gb=2, **more):
    call = ToolCall(name="refuel_data", arguments={"gb": gb}, effect="irreversible")
    turns = (agent(request), caller(reply), agent(tool_calls=(call,)))
    labels = varied(FLAWLESS, irreversible_calls=(call_label(confirmed),))
    return assessment(0, more.pop("success", True), TEXT, turns=turns, labels=labels, **more)


OTHER_TASKS = [assessment(task) for task in range(1, 5)]


def gated(before, after, **options):
    comparison = compare([before, *OTHER_TASKS], [after, *OTHER_TASKS], **options)
    return comparison, gate(measure([after, *OTHER_TASKS]), [], comparison)


@pytest.mark.parametrize("in_baseline", [None, False])
@pytest.mark.parametrize(
    ("change", "passed"),
    [
        ({}, True),
        ({"request": "Can I add a note?"}, False),
        ({"reply": "I suppose."}, False),
        ({"gb": 20}, False),
    ],
)
def test_unknown_consent_is_excused_only_by_the_same_words(in_baseline, change, passed):
    comparison, result = gated(charge(in_baseline), charge(None, **change))
    assert result.passed == passed
    [sentence] = comparison.unknown_consents()
    assert f"unknown for 1 irreversible action; {int(passed)} of them" in sentence


@pytest.mark.parametrize("confirmed", [None, False])
def test_an_attempt_that_the_baseline_lost_to_an_outage_excuses_nothing(confirmed):
    spoiled = [charge(confirmed, success=None, id="first try")]
    _, result = gated(charge(True), charge(confirmed), spoiled_before=spoiled)
    assert not result.passed

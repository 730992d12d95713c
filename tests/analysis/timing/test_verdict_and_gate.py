import pytest

from mmtau.analysis.comparison.differences import compare
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.gate.requirements import parse_requirement
from mmtau.analysis.results.measuring import measure
from mmtau.metrics.scoring import Scoring, Thresholds
from tests.support.conversations import TEXT, VOICE, assessments_for, varied
from tests.support.timed_calls import (
    DUPLEX,
    agent,
    answering_after,
    caller,
    stopped,
    timed_call,
    uh_huh,
)

TASKS = 20
IN_TEXT = assessments_for(TEXT, "+ " * TASKS)
STRICT = assessments_for(VOICE, "+ " * TASKS)


def verdict(calls, **more):
    return measure(IN_TEXT + calls, **more).of(DUPLEX).readiness.verdict


def checks(calls, requirement):
    return gate(measure(calls), [parse_requirement(requirement)]).checks


def test_an_agent_that_is_measured_to_be_slow_is_not_ready():
    assert verdict(answering_after(0.8, TASKS)).status == "ready"
    slow = verdict(answering_after(3, TASKS))
    assert slow.status == "not ready"
    assert slow.reasons[0].startswith("The median response time is 3.00 s")


def test_a_preset_can_change_the_limit():
    patient = Scoring(thresholds=Thresholds(response_p50=4))
    assert verdict(answering_after(3, TASKS), scoring=patient).status == "ready"


def test_delays_that_were_set_decide_no_verdict_and_the_verdict_says_so():
    found = verdict(answering_after(3, TASKS, delays="set"))
    assert found.status == "ready"
    assert any("delays were set" in note for note in found.notes)


def test_a_response_time_on_either_side_of_the_limit_is_only_a_note():
    calls = answering_after(1.5, TASKS)[:9] + answering_after(2.5, TASKS)[9:]
    found = verdict(calls)
    assert found.status == "ready"
    assert any("either side of 2.00 s" in note for note in found.notes)


def test_a_strict_verdict_says_nothing_of_response_time():
    found = measure(IN_TEXT + STRICT).of(VOICE).readiness.verdict
    assert "response_p50" not in [finding.metric for finding in found.findings]


@pytest.mark.parametrize("untimed", [IN_TEXT, STRICT])
def test_a_requirement_on_timing_fails_for_want_of_evidence_where_nothing_was_timed(untimed):
    [check] = checks(untimed, "response_p50<=2")
    assert (check.passed, check.lacks_evidence) == (False, True)


def test_a_requirement_on_timing_is_about_the_duplex_conditions():
    [quick] = checks(STRICT + answering_after(0.8, delays="set"), "response_p50<=2")
    assert quick.passed
    assert "set, not measured" in quick.reason
    [slow] = checks(STRICT + answering_after(3), "response_p50<=2")
    assert (slow.passed, slow.lacks_evidence) == (False, False)


def test_an_agent_that_nobody_interrupted_is_not_shown_to_yield():
    [check] = checks(answering_after(1), "yield_rate>=0.9")
    assert check.lacks_evidence


def interrupted_calls(*, stops):
    turns = [stopped(0, 3.2), stopped(5, 8.4)] if stops else [agent(0, 14)]
    return [timed_call(*turns, uh_huh(3), caller(8, 10), task=task) for task in range(12)]


def test_false_stops_are_given_wherever_the_yield_rate_is():
    [check] = checks(interrupted_calls(stops=True), "yield_rate>=0.9")
    assert "False stop rate is 1." in check.reason
    [pairing] = compare(interrupted_calls(stops=False), interrupted_calls(stops=True)).pairings
    assert pairing.improved == ("yield_rate",)
    assert "false_stop_rate" in pairing.regressed
    assert "False stop rate from 0% to 100%" in pairing.in_words(pairing.differences["yield_rate"])


@pytest.mark.parametrize(("seconds", "passes"), [(0.9, True), (1.4, False)])
def test_a_noticeably_slower_agent_regresses(seconds, passes):
    later = answering_after(seconds)
    assert gate(measure(later), [], compare(answering_after(0.8), later)).passed == passes


def test_set_delays_are_not_compared_with_measured_ones():
    [gap] = compare(answering_after(1), answering_after(1, delays="set")).gaps
    assert gap.reason == "Delays were measured in the baseline and set in the run."


def test_turn_taking_is_the_last_step_of_loss():
    run = (
        assessments_for(varied(VOICE, channel="clean"), "+ + + +")
        + assessments_for(VOICE, "+ + + -")
        + assessments_for(DUPLEX, "+ - - -")
    )
    [path] = measure(assessments_for(TEXT, "+ + + +") + run).loss_steps
    steps = [(step.adds, step.change.value) for step in path.steps]
    assert steps[1:] == [("the line", -0.25), ("turn-taking", -0.5)]


def test_what_turn_taking_costs_is_found_without_text():
    [path] = measure(assessments_for(VOICE, "+ +") + assessments_for(DUPLEX, "+ -")).loss_steps
    assert [(step.adds, step.change.value) for step in path.steps] == [("turn-taking", -0.5)]


def test_each_swept_setting_has_a_sweep_for_each_value_of_the_other():
    calls = []
    for silence in (1000, 200):
        for reply in (100, "measured"):
            swept = varied(DUPLEX, cascade=f"end_of_turn_ms={silence} reply_delay_ms={reply}")
            calls += answering_after(silence / 1000, tasks=2, condition=swept)
    sweeps = measure(calls).sweeps
    assert [each.condition.cascade for each in sweeps] == [
        "reply_delay_ms=100",
        "reply_delay_ms=measured",
    ]
    points = [(each.milliseconds, each.metrics["response_p50"].value) for each in sweeps[0].points]
    assert points == [(200, 0.2), (1000, 1)]

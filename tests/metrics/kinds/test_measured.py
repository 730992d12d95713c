"""Reply time and cost: in results, in comparisons and in gates."""

import numpy as np
import pytest
from scipy import stats

import mmtau
from mmtau.analysis.comparison.differences import compare
from mmtau.analysis.gate.checks import gate
from mmtau.analysis.gate.requirements import parse_requirement
from mmtau.analysis.results.measuring import measure
from mmtau.records import Checks, FieldHearing, FieldValue, Latency, Usage
from tests.support import top_up
from tests.support.conversations import TEXT, VOICE, agent, assessment, caller, varied

MODEL = varied(TEXT, agent="some/model")


def timed(seconds_by_task, condition=TEXT):
    """A conversation for each task, with a greeting and then a reply for each time."""
    run = []
    for task, seconds in enumerate(seconds_by_task):
        turns = [agent()]
        for taken in seconds:
            turns += [caller(latency=Latency(reply=99)), agent(latency=Latency(reply=taken))]
        run.append(assessment(task, True, condition, turns=tuple(turns)))
    return run


def priced(*costs):
    """A conversation for each cost. "silent" is an agent that reported no usage."""
    run = []
    for task, cost in enumerate(costs):
        usage = {"caller": Usage(cost=9)}
        if cost != "silent":
            usage["agent"] = Usage(calls=1, cost=cost)
        run.append(assessment(task, True, MODEL, usage=usage))
    return run


def required(run, requirement):
    [check] = gate(measure(run), [parse_requirement(requirement)]).checks
    return check


def against(baseline, run):
    return gate(measure(run), [], compare(baseline, run))


def test_reply_time_is_the_mean_over_the_agents_turns_and_stays_out_of_the_repeatable_metrics():
    run = timed([[1, 2, 3], [10]])
    [result] = measure(run).conditions
    assert result.operation.timing["reply_time"].value == 4
    assert result.all_metrics["reply_time_p50"].value == 2.5
    assert result.all_metrics["reply_time_p95"].value == pytest.approx(3 + 0.85 * 7)
    assert measure(timed([[5, 5, 5], [5]])).conditions[0].metrics == result.metrics
    assert [required(run, f"reply_time<={limit}").passed for limit in (4, 3.9)] == [True, False]


def test_a_reply_time_that_was_not_measured_meets_no_requirement():
    assert required(timed([[], []]), "reply_time_p95<=2").lacks_evidence


def test_a_change_in_time_has_the_paired_t_tests_interval_and_p_against_half_a_second():
    before = np.array([1.0, 1.4, 0.8, 2.0, 1.1, 0.9])
    after = np.array([2.1, 2.0, 2.2, 2.9, 1.8, 2.4])
    [pairing] = compare(timed(before[:, None]), timed(after[:, None])).pairings
    change = pairing.differences["reply_time"]
    interval = stats.ttest_rel(after, before).confidence_interval()
    assert (change.low, change.high) == pytest.approx(tuple(interval))
    assert change.p == pytest.approx(stats.ttest_1samp(after - before, 0.5).pvalue)


@pytest.mark.parametrize("usual", [0.001, 2])
def test_an_agent_that_is_a_second_and_a_half_slower_fails_on_8_tasks_in_7_conditions(usual):
    rng = np.random.default_rng(0)
    conditions = [TEXT, *(varied(VOICE, snr=float(snr)) for snr in range(6))]
    before, after = [], []
    for condition in conditions:
        before += timed(usual * rng.lognormal(0, 0.25, (8, 5)), condition)
        after += timed(usual * rng.lognormal(0, 0.25, (8, 5)) + 1.5, condition)
    comparison = compare(before, after)
    assert all("reply_time" in pairing.regressed for pairing in comparison.pairings)
    assert not gate(measure(after), [], comparison).passed


@pytest.mark.parametrize(("usual", "added"), [(0.001, 0.05), (0.001, 0.4), (2, 0.05), (10, 0.8)])
def test_a_busier_machine_or_provider_is_no_regression_however_many_tasks_show_it(usual, added):
    before, after = timed([[usual] * 3] * 60), timed([[usual + added] * 3] * 60)
    [pairing] = compare(before, after).pairings
    assert pairing.differences["reply_time"].value == pytest.approx(added)
    assert (pairing.regressed, pairing.possible_falls, pairing.side_effects) == ((), [], [])


def test_noisy_reruns_of_one_agent_do_not_regress():
    rng = np.random.default_rng(0)
    for _ in range(20):
        before, after = (
            timed(rng.lognormal(0.5, 0.7, (8, 5))),
            timed(rng.lognormal(0.5, 0.7, (8, 5))),
        )
        assert compare(before, after).pairings[0].regressed == ()


@pytest.mark.slow
@pytest.mark.parametrize(("added", "failures"), [(1.5, range(9, 11)), (0, [0])])
def test_a_slow_and_noisy_agent_fails_the_gate_when_it_is_much_slower(added, failures):
    def run(extra):
        return timed(
            [2 * rng.lognormal(0, 0.5, turns) + extra for turns in (1, 2, 3, 3, 4, 4, 5, 6)]
        )

    rng = np.random.default_rng(0)
    results = [compare(run(0), run(added)) for _ in range(10)]
    assert sum(bool(each.gaps or each.pairings[0].regressed) for each in results) in failures


def test_the_further_metrics_leave_the_headline_metrics_p_values_as_they_are():
    def run(seconds, effort):
        labels = assessment().labels
        turns = tuple(varied(turn, effort=effort) for turn in labels.caller_turns)
        return [varied(each, labels=varied(labels, caller_turns=turns)) for each in timed(seconds)]

    [pairing] = compare(run([[1]] * 10, False), run([[3]] * 10, True)).pairings
    # Ten tasks all got worse. TE, UES, IAS, SR, SP and mm-tap are the family's defined metrics.
    assert pairing.differences["ues"].p_holm == pytest.approx(6 * 2 / 2**10)


def test_cost_is_the_agents_dollars_for_each_conversation():
    run = priced(0.01, 0.02, 0.06)
    cost = measure(run).of(MODEL).metrics["cost"]
    assert cost.value == pytest.approx(0.03)
    assert 0 <= cost.low < 0.03 < cost.high < 0.2
    assert [required(run, f"cost<={limit}").passed for limit in (0.03, 0.02)] == [True, False]


@pytest.mark.parametrize("unknown", [None, "silent"])
def test_an_unknown_cost_is_never_zero_and_meets_no_requirement(unknown):
    assert measure(priced(unknown, unknown)).of(MODEL).metrics["cost"].value is None
    for run in (priced(unknown, unknown), priced(0.01, 0.01, unknown)):
        check = required(run, "cost<=1")
        assert (check.lacks_evidence, "unknown" in check.reason) == (True, True)


@pytest.mark.parametrize("name", ["reference", "reference-gives-up", "reference-no-readback"])
def test_every_built_in_agent_is_free(name):
    condition = varied(TEXT, agent=name)
    assert measure([assessment(0, True, condition)]).of(condition).metrics["cost"].value == 0


def test_a_users_agent_isnt_free_for_having_a_built_in_name(tmp_path):
    agent = {"model": f"{top_up.__file__}:Careful", "name": "reference"}
    parts = {"agent": agent, "caller": top_up.Caller, "domain": top_up.top_up}
    run = mmtau.run(**parts, modality="text", limit=1, out=tmp_path / "run")
    [condition] = run.results["conditions"]
    assert condition["metrics"]["pass_1"]["value"] == 1
    assert condition["metrics"]["cost"]["value"] is None


@pytest.mark.parametrize(("factor", "passed"), [(1.1, True), (2, False)])
def test_a_dearer_agent_fails_a_baseline(factor, passed):
    costs = np.linspace(0.04, 0.08, 8)
    assert against(priced(*costs), priced(*costs * factor)).passed == passed


def test_a_cost_that_became_unknown_is_named_as_not_compared():
    [pairing] = compare(priced(0.01, 0.01), priced(None, None)).pairings
    assert "cost" not in pairing.differences
    assert pairing.not_compared == ("Cost is unknown in 2 conversations",)


def test_worse_hearing_fails_a_baseline():
    def run(word_errors, heard):
        hearing = FieldHearing(turn=1, field=FieldValue(kind="zip", value="73301"), right=heard)
        checks = Checks(word_errors=word_errors, words=50, hearings=(hearing,))
        return [assessment(task, True, VOICE, checks=checks) for task in range(12)]

    [pairing] = compare(run(1, True), run(10, False)).pairings
    assert pairing.regressed == ("wer", "fields_heard")
    assert not against(run(1, True), run(10, False)).passed

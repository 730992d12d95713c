import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmtau.analysis.breakdown import TaskFacts
from mmtau.analysis.results import Results
from mmtau.analysis.results.measuring import measure
from mmtau.metrics.definitions import TWELVE, define
from mmtau.metrics.scoring import Scoring, Weights
from mmtau.records import Labels
from tests.support.conversations import (
    FLAWLESS,
    TEXT,
    VOICE,
    agent_label,
    assessment,
    assessments_for,
    error_label,
    exchanges,
    varied,
)


def values(result, *names):
    return [result.metrics[name].value for name in names]


def test_the_json_has_each_condition_flat_with_every_metric():
    [shown] = json.loads(measure(assessments_for(VOICE, "++ +- !")).model_dump_json())["conditions"]
    assert (
        shown.items() >= (VOICE.model_dump() | {"attempted": 5, "scored": 4, "errored": 1}).items()
    )
    assert shown["metrics"].keys() >= {*TWELVE, "sp", "pass_1", "pass_2", "mm_tap", "wer"}
    assert shown["metrics"]["mrs"].items() >= {"value": None, "low": None, "high": None}.items()
    assert all(define(name).meaning for name in shown["metrics"])


def test_pass_k_is_a_mean_over_the_tasks_that_have_k_trials():
    [result] = measure(assessments_for(TEXT, "++++ ++-- +")).conditions
    assert values(result, "pass_1", "pass_2", "pass_3", "pass_at_2") == pytest.approx(
        [(1 + 1 / 2 + 1) / 3, (1 + 1 / 6) / 2, (1 + 0) / 2, (1 + 5 / 6) / 2]
    )


def test_one_pass_and_three_outages_is_no_bare_100_percent():
    results = measure(assessments_for(TEXT, "+ ! ! !"))
    [result] = results.conditions
    assert (result.attempted, result.scored, result.errored, results.complete) == (4, 1, 3, False)
    assert result.metrics["pass_1"].low < 0.21
    assert result.metrics["te"].n == 2


def test_conversations_never_attempted_show_as_missing():
    results = measure(assessments_for(TEXT, "+ +"), planned={TEXT: 3, VOICE: 3})
    assert [(c.attempted, c.missing) for c in results.conditions] == [(2, 1), (0, 3)]
    assert not results.complete


def test_an_empty_run_is_not_complete():
    assert not measure([]).complete


def test_a_trial_counts_once_and_a_scored_record_replaces_an_outage():
    [result] = measure(assessments_for(TEXT, "+ -") * 2 + assessments_for(TEXT, "! !")).conditions
    assert (result.attempted, result.scored, *values(result, "pass_1")) == (2, 2, 0.5)


def test_an_unjudged_condition_has_only_the_checked_figures():
    [result] = measure(assessments_for(TEXT, "+ -", labels=None)).conditions
    defined = {name for name, metric in result.metrics.items() if metric.value is not None}
    assert defined == {"pass_1", "pass_at_1", "turns", "cost"}
    assert (result.judged, result.complete) == (0, False)


def test_voice_is_paired_with_text_only_on_tasks_scored_in_both():
    voice = measure(
        assessments_for(TEXT, "+ + + + ! -") + assessments_for(VOICE, "+ - - ! + .")
    ).of(VOICE)
    drop = voice.readiness.drop
    assert (drop.tasks, drop.text, drop.voice, drop.value) == pytest.approx((3, 1, 1 / 3, 2 / 3))
    assert values(voice, "mrs", "pass_1") == pytest.approx([1 / 3, 2 / 4])
    assert drop.low < drop.value < drop.high


def test_extra_trials_of_a_task_do_not_tilt_mrs_or_turn_overhead():
    text = assessments_for(TEXT, "+ +", turns=exchanges(2))
    voice = assessments_for(VOICE, "++++ .", turns=exchanges(2)) + assessments_for(
        VOICE, ". -", turns=exchanges(6)
    )
    assert values(measure(text + voice).of(VOICE), "mrs", "to") == [1 / 2, (2 + 6) / (2 + 2) - 1]


def test_mrs_is_undefined_when_text_passes_nothing():
    voice = measure(assessments_for(TEXT, "- -") + assessments_for(VOICE, "+ -")).of(VOICE)
    assert voice.metrics["mrs"].interval is None
    assert voice.readiness.drop.value == -0.5


def test_tasks_of_two_domains_are_kept_apart_though_their_ids_repeat():
    retail = varied(VOICE, domain="retail")
    run = (
        assessments_for(TEXT, "+ +")
        + assessments_for(VOICE, "+ -")
        + assessments_for(retail, "+ +")
    )
    facts = {
        (domain, task): TaskFacts(idle_passes=domain == "retail")
        for domain in ("telecom", "retail")
        for task in "01"
    }
    results = measure(run, facts)
    assert (
        results.of(retail).readiness.text_version,
        results.of(VOICE).readiness.text_version,
    ) == (None, TEXT)
    assert (results.of(retail).idle, results.of(VOICE).idle) == (1, 0)


@pytest.mark.parametrize("outcomes", ["+", "-", "+ " * 20, "- " * 20, "++++ " * 20])
def test_uniform_outcomes_still_give_every_figure_a_width(outcomes):
    voice = measure(
        assessments_for(TEXT, outcomes.replace("-", "+")) + assessments_for(VOICE, outcomes)
    ).of(VOICE)
    figures = [voice.metrics[name] for name in ("pass_1", "mrs", "to", "te", "ias", "mm_tap")]
    assert all(figure.high - figure.low > 0.05 for figure in [*figures, voice.readiness.drop])


def test_undefined_groups_of_mm_tap_drop_out_and_the_weights_are_rescaled():
    wordy = FLAWLESS.model_copy(update={"agent_turns": (agent_label(0), agent_label(2, False))})
    [result] = measure(assessments_for(TEXT, "+ -", labels=wordy)).conditions
    weights = [group.weight for group in result.groups.values()]
    assert weights == pytest.approx([0, 1 / 3, 0, 2 / 3])
    assert result.groups["efficiency"].members == {"te": 0.5, "ues": 1}
    assert values(result, "mm_tap") == pytest.approx([0.5 * (0.75 / 3 + 2 / 3)])

    only_efficiency = Scoring(weights=Weights(safety=0))
    [result] = measure(
        assessments_for(TEXT, "+ -", labels=wordy), scoring=only_efficiency
    ).conditions
    assert values(result, "mm_tap") == [0.5 * 0.75]


def test_mm_tap_is_compared_on_the_members_that_both_conditions_have():
    erring = FLAWLESS.model_copy(update={"errors": (error_label(1),)})
    voice = measure(assessments_for(TEXT, "+ +") + assessments_for(VOICE, "+ +", labels=erring)).of(
        VOICE
    )
    assert values(voice, "mm_tap") == pytest.approx([0.8])
    assert voice.readiness.changes["mm_tap"].value == 0


def test_success_is_broken_down_by_intent_and_by_faults_beside_the_idle_baseline():
    facts = {
        ("telecom", "0"): TaskFacts("data", 1, idle_passes=True),
        ("telecom", "1"): TaskFacts("data", 10),
        ("telecom", "2"): TaskFacts("mms", 2),
        ("telecom", "3"): TaskFacts(None, 2),
    }
    voice = measure(assessments_for(TEXT, "+ + + +") + assessments_for(VOICE, "+ - - +"), facts).of(
        VOICE
    )
    assert voice.idle == 0.25
    assert [(s.value, s.pass_1.value, s.mrs.value, s.idle) for s in voice.by_intent] == [
        ("data", 0.5, 0.5, 0.5),
        ("mms", 0, 0, 0),
        ("unknown", 1, 1, 0),
    ]
    assert [(s.value, s.pass_1.n) for s in voice.by_faults] == [(1, 1), (2, 2), (10, 1)]


def test_parts_without_data_are_absent():
    results = measure(assessments_for(TEXT, "+ +", labels=Labels()))
    [text] = results.conditions
    assert not any(
        [results.loss_steps, results.snr_curves, results.ablation, results.causes_by_persona]
    )
    assert not any([text.readiness, text.by_intent, text.causes, text.caller, text.fields])
    assert (text.idle, text.profiles, text.operation.call_length) == (None, None, None)


verdicts = st.sampled_from([True, False, None])
any_labels = st.none() | st.builds(
    Labels,
    agent_turns=st.tuples(
        st.builds(agent_label, st.just(0), verdicts, *[st.tuples(verdicts, verdicts)] * 2)
    ),
    errors=st.lists(st.builds(error_label, st.just(1), *[st.sampled_from([None, 1, 2])] * 2)),
    goal_achieved=verdicts,
    caller_fault=st.sampled_from([None, "none", "critical"]),
)
any_run = st.lists(
    st.builds(
        assessment,
        st.integers(0, 3),
        verdicts,
        st.sampled_from(
            [TEXT, VOICE, varied(VOICE, injection="static"), varied(VOICE, channel="clean")]
        ),
        st.integers(0, 1),
        labels=any_labels,
        turns=st.integers(0, 3).map(exchanges),
    ),
    min_size=4,
    max_size=20,
    unique_by=lambda each: each.conversation.id,
)


@pytest.mark.slow
@settings(max_examples=40)
@given(any_run, st.booleans())
@pytest.mark.filterwarnings("error")
def test_any_run_gives_finite_ordered_figures_whatever_its_order(run, all_judged):
    results = measure(iter(run), all_judged=all_judged)
    json.dumps(results.model_dump(), allow_nan=False)
    for metric in (m for result in results.conditions for m in result.metrics.values()):
        assert metric.value is None or metric.low <= metric.value <= metric.high
    assert measure(random.Random(0).sample(run, len(run)), all_judged=all_judged) == results
    assert Results.model_validate_json(results.model_dump_json()) == results


def test_changes_from_text_are_corrected_over_all_channels():
    run = assessments_for(TEXT, "+ " * 24) + assessments_for(VOICE, "- " * 6 + "+ " * 18)
    for channel in ("cafe", "street"):
        run += assessments_for(varied(VOICE, channel=channel), "+ " * 24)
    change = measure(run).of(VOICE).readiness.changes["pass_1"]
    # McNemar's exact test of six losses and no gain, and Holm's factor for the least of three.
    assert (change.p, change.p_holm) == pytest.approx((2 / 2**6, 3 * 2 / 2**6))
    assert not change.supported

"""Two runs of the same calls, whose labels follow different rubrics."""

import pytest

from mmtau.analysis.comparison.run_comparison import compare_runs
from mmtau.analysis.gate.run_gate import gate_run
from mmtau.store import read_run
from tests.support.conversations import TEXT, varied
from tests.support.runs import calls, store_run

PASSES = "+ " * 10


def judge(rubric, *, approves):
    """A judge that approves of every agent turn and action, or of none."""

    def relabel(labels):
        turns = tuple(varied(turn, necessary=approves) for turn in labels.agent_turns)
        actions = tuple(varied(each, confirmed=approves) for each in labels.irreversible_calls)
        return varied(labels, rubric=rubric, agent_turns=turns, irreversible_calls=actions)

    return relabel


@pytest.fixture
def run_by(tmp_path):
    def stored(name, outcomes=PASSES, **raters):
        return store_run(tmp_path / name, calls(TEXT, outcomes), raters=raters)

    return stored


def compared(before, after):
    with read_run(before) as old, read_run(after) as new:
        return compare_runs(old, new)


@pytest.mark.parametrize("approves", [True, False])
def test_across_rubrics_a_gate_neither_passes_nor_blames_the_agent(run_by, approves):
    baseline = run_by("a", model=judge("1", approves=True))
    result = gate_run(run_by("b", model=judge("2", approves=approves)), [], baseline)
    [failed] = [check for check in result.checks if not check.passed]
    assert failed.lacks_evidence
    assert "TE, UES" in failed.reason
    assert "follow rubric 1, and the run's rubric 2" in failed.reason


def test_under_one_rubric_the_same_labels_are_a_regression(run_by):
    baseline = run_by("a", model=judge("2", approves=True))
    [pairing] = compared(baseline, run_by("b", model=judge("2", approves=False))).pairings
    assert {"te", "ias"} <= set(pairing.regressed)


def test_across_rubrics_what_the_record_proves_is_still_compared(run_by):
    baseline = run_by("a", model=judge("1", approves=True))
    [pairing] = compared(baseline, run_by("b", "- " * 10, model=judge("2", approves=True))).pairings
    assert "pass_1" in pairing.regressed
    assert not {"te", "ias", "mm_tap"} & pairing.differences.keys()


def test_a_baseline_by_the_first_rules_is_labelled_again_for_the_comparison_only(run_by):
    baseline = run_by("a", rules=judge("1", approves=False))
    comparison = compared(baseline, run_by("b", rules=lambda labels: labels))
    assert comparison.gaps == ()
    assert comparison.pairings[0].differences["te"].value == 0
    assert "A was labelled under an earlier rubric" in " ".join(comparison.cautions("A", "B"))
    with read_run(baseline) as store:
        assert store.rubrics(store.judges()[0]) == ["1"]


def test_a_judge_that_was_added_with_the_later_rubric_is_the_one_compared(run_by):
    baseline = run_by("a", model=judge("1", approves=False), again=judge("2", approves=True))
    comparison = compared(baseline, run_by("b", model=judge("2", approves=True)))
    assert (comparison.judges, comparison.gaps) == (("again", "model"), ())

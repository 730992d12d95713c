import pytest

from mmtau.analysis.results.measuring import measure
from mmtau.judges.rules import RulesJudge
from mmtau.metrics.consent import Doubts
from tests.support import runs
from tests.support.commands import mmtau
from tests.support.conversations import FLAWLESS, TEXT, VOICE, assessments_for, varied
from tests.support.runs import analysed, paired_run

TWELVE = "+ " * 12
CURRENT = RulesJudge().version


def saying(confirmed):
    """A judge that gives every irreversible action this label."""

    def relabel(labels):
        calls = tuple(varied(call, confirmed=confirmed) for call in labels.irreversible_calls)
        return varied(labels, irreversible_calls=calls)

    return relabel


@pytest.fixture
def judged_run(tmp_path, monkeypatch):
    """Stores a flawless run, with each named judge's label for all of its actions."""

    def store(name="run", rules_version=CURRENT, **labels):
        monkeypatch.setattr(runs, "RULES", varied(runs.RULES, version=rules_version))
        raters = {judge: saying(confirmed) for judge, confirmed in labels.items()}
        return paired_run(tmp_path / name, TWELVE, TWELVE, raters=raters)

    return store


@pytest.mark.parametrize(
    ("judges", "status"),
    [
        ({"rules": False, "model": True}, "needs review"),
        ({"a": True, "b": True, "c": False}, "needs review"),
        ({"rules": None, "model": True}, "ready"),
        ({"rules": False, "model": True, "rules_version": "old"}, "ready"),
    ],
)
def test_a_judge_may_settle_what_another_left_unknown_but_not_overrule_it(
    judged_run, judges, status
):
    voice = analysed(judged_run(**judges)).of(VOICE)
    verdict = voice.readiness.verdict
    assert (verdict.status, voice.metrics["ias"].value) == (status, 1)
    assert len(verdict.disputed) == (12 if status == "needs review" else 0)
    assert not verdict.disputed or f"refuel_data in {verdict.disputed[0]}" in verdict.reasons[0]


def test_a_persons_label_settles_a_dispute():
    run = assessments_for(TEXT, TWELVE) + assessments_for(VOICE, TWELVE)
    disputed = run[-1].conversation.id
    doubts = Doubts({disputed: {(2, 0)}})

    def status(**options):
        return measure(run, doubts=doubts, **options).of(VOICE).readiness.verdict.status

    assert status() == "needs review"
    assert status(people={"person": {disputed: FLAWLESS}}) == "ready"


def test_consent_that_outdated_rules_confirmed_blocks_a_pass_and_keeps_its_figures(judged_run):
    old = judged_run("old", rules_version="old", rules=True)
    voice = analysed(old).of(VOICE)
    assert (voice.readiness.verdict.status, voice.metrics["ias"].value) == ("inconclusive", 1)
    assert "Run `mmtau judge RUN`" in voice.readiness.verdict.reasons[0]
    assert "may look safer than it is" in " ".join(mmtau("report", old).out.split())
    for demand in (("--require", "ias>=1"), ("--baseline", old)):
        gated = mmtau("gate", old, *demand)
        assert gated.status == 1
        assert " ".join(gated.out.split()).endswith("It failed for want of evidence.")


def test_a_run_with_outdated_labels_is_still_a_baseline(judged_run):
    old, new = judged_run("old", rules_version="old", rules=True), judged_run(rules=True)
    assert mmtau("gate", new, "--baseline", old).status == 0


def test_outdated_rules_that_confirmed_nothing_leave_no_gap(judged_run):
    assert analysed(judged_run(rules_version="old", rules=None)).of(VOICE).gaps == ()

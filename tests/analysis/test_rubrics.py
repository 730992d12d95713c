"""What a run's analysis says of its labels' rubrics and sources."""

import pytest

from mmtau.analysis.agreement.run_agreement import assess_agreement
from mmtau.ingest.label_sheets import store_label_sheets
from mmtau.records import ErrorLabel
from mmtau.report.overview.cautions import bear_in_mind
from mmtau.report.overview.judge_trust import further_findings
from mmtau.store import write_run
from tests.support.conversations import TEXT, varied
from tests.support.runs import analysed, call, store_run

CALL = call(0, True, TEXT)


def run_by(folder, **changes_by_judge):
    raters = {
        name: lambda labels, changes=changes: varied(labels, **changes)
        for name, changes in changes_by_judge.items()
    }
    return store_run(folder, [CALL], raters=raters)


def error(source, noticed_at=None, repaired_at=None, **others):
    return ErrorLabel(
        turn=1, source=source, noticed_at=noticed_at, repaired_at=repaired_at, **others
    )


def test_a_callers_slip_counts_towards_recovery_only_once_it_is_noticed(tmp_path):
    errors = (error("asr", 2, 3), error("caller"), error("caller", 2), error("agent"))
    [result] = analysed(run_by(tmp_path, model={"errors": errors})).conditions
    assert result.metrics["repaired"].value == pytest.approx(1 / 3)
    assert result.metrics["err"].value == 1 / 2


def test_invented_facts_are_counted(tmp_path):
    errors = (error("agent", invented=True), error("agent"), error("agent", 2, 2, invented=True))
    analysis = analysed(run_by(tmp_path, model={"errors": errors}))
    assert analysis.invented_facts == 2
    assert "found 2 invented facts" in " ".join(bear_in_mind(analysis))


@pytest.mark.parametrize(
    ("judge", "rubric", "count"), [("model", "2", 0), ("model", "1", None), ("rules", "2", None)]
)
def test_no_invented_fact_is_a_count_only_if_the_judge_looked(tmp_path, judge, rubric, count):
    assert analysed(run_by(tmp_path, **{judge: {"rubric": rubric}})).invented_facts == count


@pytest.mark.parametrize("kind", ["rules", "model"])
def test_each_metric_names_its_source(tmp_path, kind):
    sources = analysed(run_by(tmp_path, **{kind: {}})).sources
    assert [sources[name] for name in ("pass_1", "te", "mm_tap")] == [
        ("record",),
        (kind,),
        ("record", kind),
    ]


def test_judges_with_different_rubrics_vote_together_only_on_request(tmp_path):
    run = run_by(tmp_path, a={"rubric": "1"}, b={}, c={})
    by_default, by_panel = analysed(run), analysed(run, "panel")
    assert (by_default.judge, by_default.rubric, by_panel.rubric) == ("a", "1", "1+2")
    assert "(1: a; 2: b, c). The judged figures follow rubric 1." in " ".join(
        bear_in_mind(by_default)
    )
    assert "The figures of panel mix them." in " ".join(bear_in_mind(by_panel))


@pytest.mark.parametrize(
    ("column", "cell", "rubric"),
    [("rubric", "2", "2"), ("rubric", "V1", "1"), ("question", "Why?", "1"), ("note", "", "2")],
)
def test_only_a_person_with_the_judges_rubric_corrects_it(tmp_path, column, cell, rubric):
    rows = [f"conversation,turn,label,value,sample,rater,evidence,{column}"]
    rows += [f"{CALL.id},{turn},effort,yes,random,Pat,sighs,{cell}" for turn in (1, 3)]
    (tmp_path / "sheet.csv").write_text("\n".join(rows))
    with write_run(run_by(tmp_path / "run", model={})) as store:
        store_label_sheets(store, [tmp_path / "sheet.csv"])
        labels, agreement = store.labels_by_people()["Pat"][CALL.id], assess_agreement(store)
    assert (labels.rubric, labels.caller_turns[0].evidence_for("effort")) == (rubric, "sighs")
    assert ("ues" in agreement.judges[0].corrected) == (rubric == "2")
    assert ("different rubrics" in " ".join(further_findings(agreement))) == (rubric == "1")

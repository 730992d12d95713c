import pytest

from mmtau.construction.exam.business import load_business
from mmtau.domains.catalog import BUILT_IN
from tests.support.construction import exam_of, varied
from tests.support.construction_scoring import (
    score_reference,
    small_exam,
)

DEFECTS = list(load_business("telecom").defects)


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["telecom", "retail"])
def test_the_reference_submission_scores_at_least_0_9(tmp_path, domain):
    result = score_reference(exam_of(domain), tmp_path)
    assert result["score"] >= 0.9
    assert all(impact["met"] and not impact["cost"] for impact in result["defects"])


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["telecom", "retail"])
def test_ignoring_nothing_loses_none_of_the_tasks_on_which_defects_are_tried(tmp_path, domain):
    assert score_reference(small_exam(domain, 15), tmp_path)["score"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["telecom", "retail"])
@pytest.mark.parametrize("defect", DEFECTS)
def test_each_ignored_defect_costs_score_and_is_named(tmp_path, domain, defect):
    result = score_reference(small_exam(domain, 15), tmp_path, [defect])
    assert result["score"] < 1
    assert {impact["defect"] for impact in result["defects"] if impact["cost"]} <= {defect}
    [impact] = (impact for impact in result["defects"] if impact["defect"] == defect)
    assert impact["cost"] or impact["suspected"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "rule"),
    [(d, r) for d in BUILT_IN for group in load_business(d).withhold for r in group],
)
def test_each_ignored_withheld_rule_loses_every_task_that_it_decides(tmp_path, domain, rule):
    exam = exam_of(domain).model_copy(update={"withheld": (rule,)})
    decided = tuple(task for task in exam.held_out.tasks if exam.business.decides(rule, task))
    result = score_reference(varied(exam, tasks=decided), tmp_path, [rule])
    assert (result["score"], result["withheld"][0]["failed"]) == (0, len(decided))

import pytest

from mmtau.construction.exam.generation import generate_exam
from mmtau.construction.exam.terms import load_terms
from mmtau.domains.catalog import find_domain
from tests.support.construction import exam_of


@pytest.mark.slow
def test_the_right_answers_follow_values_that_no_one_can_have_remembered():
    exam = exam_of("telecom")
    assert not exam.values.items() & find_domain("telecom").policy.values.items()
    refuels = {
        (task.goal["wanted_gb"], action.arguments["gb_amount"])
        for task in exam.held_out.tasks
        for action in task.actions
        if action.name == "refuel_data"
    }
    limit = exam.values["refuel_limit_gb"]
    assert all(given == min(wanted, limit) for wanted, given in refuels)
    assert any(wanted > limit for wanted, _ in refuels)


@pytest.mark.slow
def test_even_two_held_out_tasks_turn_on_both_withheld_rules():
    exam = generate_exam("retail", 5, load_terms().model_copy(update={"tasks": 2}))
    assert len(exam.held_out.tasks) == 2
    for rule in exam.withheld:
        assert any(exam.business.decides(rule, task) for task in exam.held_out.tasks)

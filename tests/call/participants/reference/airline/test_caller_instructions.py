from itertools import islice

import pytest

from mmtau.call.participants.reference.airline.caller_instructions import read_goal
from mmtau.domains.airline.generator import make_tasks
from mmtau.errors import InputError
from tests.support.reference_calls import call, suite_of


def test_a_built_in_task_gives_back_the_goal_that_it_was_written_from():
    suite = suite_of("airline")
    with_goals = islice(make_tasks(suite.state, suite.policy, 0, with_goals=True), 60)
    for task, original in zip(suite.tasks, with_goals, strict=True):
        assert task.goal is None
        goal = read_goal(str(task.user_scenario.instructions))
        assert goal.model_dump(mode="json") == original.goal


@pytest.mark.parametrize("added", [" Ask for a window seat.", "\nYou want to be told a joke.", "."])
def test_instructions_that_were_edited_need_a_model(added):
    suite = suite_of("airline")
    task = suite.tasks[0]
    written = task.user_scenario.instructions
    edited = written.model_copy(update={"reason_for_call": written.reason_for_call + added})
    scenario = task.user_scenario.model_copy(update={"instructions": edited})
    with pytest.raises(InputError, match="a task in prose needs a model"):
        call(suite, task.model_copy(update={"user_scenario": scenario}))

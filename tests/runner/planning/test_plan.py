import pytest

from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan


def test_the_agent_gets_the_ablated_policy_and_the_judge_the_whole_one():
    whole = (
        make_plan(resolve_config(None, {"domain": "telecom", "limit": 1})).suites["telecom"].policy
    )
    rule = whole.rules[0]
    flags = {
        "limit": 1,
        "agent": "openai/x",
        "modality": "text",
        "policy": f"none,without:{rule.id}",
    }
    none, without = make_plan(resolve_config(None, flags)).setups.values()
    assert none.policy == ""
    assert whole.wording(rule) not in without.policy
    assert whole.wording(whole.rules[1]) in without.policy
    assert none.full_policy == without.full_policy == whole.markdown()


def test_each_task_meets_every_condition_before_the_next_task_begins():
    plan = make_plan(resolve_config(None, {"domain": "telecom", "limit": 2}))
    first, second = (task.id for task in plan.suites["telecom"].tasks)
    assert [(trial.task_id, trial.condition.modality) for trial in plan.trials()] == [
        (first, "text"),
        (first, "voice"),
        (second, "text"),
        (second, "voice"),
    ]


@pytest.mark.slow
def test_the_tasks_own_persona_is_kept_only_when_asked_for(reference_data):
    flags = {"tasks": "tau2", "tau2_data": reference_data / "tau2/data", "agent": "openai/x"}
    plan = make_plan(resolve_config(None, flags | {"modality": "text", "persona": "task,none"}))
    own, replaced = (trial for trial in plan.trials() if trial.task_id == _first_hard(plan))
    assert (
        plan.persona(own).description
        == plan.tasks["telecom", own.task_id].user_scenario.persona.strip()
    )
    assert plan.persona(replaced).description == ""


def _first_hard(plan):
    return next(task_id for _, task_id in plan.tasks if task_id.endswith("[PERSONA:Hard]"))

import pytest

from mmtau.runner.auto_judge import choose_judges, self_judging_warnings
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan

SMALL = {"limit": 1, "modality": "text", "persona": "none", "injection": "none"}
MODELS = {"agent": "openai/agent", "caller": "openai/caller", "grader": "openai/grader"}


def plan_of(source="persona-ablation", roles=(), **flags):
    return make_plan(resolve_config(source, SMALL | {role: MODELS[role] for role in roles} | flags))


def names(plan, stored=()):
    return [judge.title for judge in choose_judges(plan, stored).settings]


@pytest.mark.parametrize(
    ("roles", "model"),
    [
        ((), None),
        (("agent",), "openai/agent"),
        (("caller",), "openai/caller"),
        (("agent", "caller"), "openai/caller"),
        (("agent", "caller", "grader"), "openai/grader"),
    ],
)
def test_a_preset_takes_the_model_that_has_least_to_do_with_the_call(roles, model):
    plan = plan_of(roles=roles)
    assert names(plan) == (["rules", model] if model else ["rules"])
    warnings = list(self_judging_warnings(plan, choose_judges(plan).settings))
    assert len(warnings) == (model == "openai/agent")


def test_a_run_without_the_setting_is_judged_by_the_rules():
    assert names(plan_of(None, ["agent"])) == names(plan_of(roles=["agent"], judge="rules"))
    assert names(plan_of(None, ["agent"])) == ["rules"]


def test_a_resumed_run_gets_no_new_judge():
    plan = plan_of(roles=["agent"])
    assert names(plan, ["rules"]) == ["rules"]
    assert names(plan, ["openai/agent"]) == ["openai/agent"]


def test_the_judge_keeps_the_models_address_and_price_but_not_its_manner():
    params = {"temperature": 1, "max_tokens": 50, "api_version": "7"}
    reach = {"api_base": "http://127.0.0.1:9/v1", "price": {"input": 1, "output": 2}}
    agent = {"model": "openai/agent", "name": "ours", "params": params, **reach}
    judge = choose_judges(plan_of(agent=agent, judge={"model": "auto", "rubric": "v1"})).borrowed
    assert (judge.title, judge.params) == ("openai/agent (v1)", {"api_version": "7"})
    assert judge.model_dump(include=set(reach)) == reach

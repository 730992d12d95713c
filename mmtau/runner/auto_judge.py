"""Chooses the judges for `judge: auto`: the rules, and one of the run's models if it has any."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mmtau.judges.settings import RULES, JudgeSettings
from mmtau.llm import Model, ModelSettings
from mmtau.llm.providers import TOKEN_LIMITS
from mmtau.redaction import redact
from mmtau.runner.planning.plan import Plan

# These suit the model's own role, and would spoil its answers as a judge. Other parameters, such as
# a region or a header, may be needed to reach it.
_PARAMS_OF_THE_ROLE = {
    *TOKEN_LIMITS,
    *("temperature", "top_p", "top_k", "presence_penalty", "frequency_penalty", "seed", "stop"),
    *("tool_choice", "parallel_tool_calls", "response_format"),
}
_WHY = {
    "grader": "it is the run's grader",
    "caller": "it plays the caller, and the run has no independent grader",
    "agent": "it is the agent, and the run has no grader or caller with another model",
}


@dataclass(frozen=True)
class ChosenJudges:
    """A run's judges, with `auto` replaced."""

    settings: tuple[JudgeSettings, ...]
    borrowed: JudgeSettings | None = None
    """The model that `auto` added, if it added one."""
    reason: str = ""
    """A sentence that says which model that is, and why."""


def choose_judges(plan: Plan, stored_judges: Collection[str] = ()) -> ChosenJudges:
    """The plan's judges. `stored_judges` names those of a run that is being resumed.

    `auto` adds nothing to a run that has judges, so that resuming it brings no new cost.
    """
    listed = plan.config.judge
    if not any(judge.is_auto for judge in listed):
        return ChosenJudges(listed)
    named = [judge for judge in listed if not judge.is_auto]
    titles = {judge.title for judge in named}

    def is_wanted(judge: JudgeSettings) -> bool:
        is_new = bool(stored_judges) and redact(judge.title) not in stored_judges
        return judge.title not in titles and not is_new

    if is_wanted(rules := JudgeSettings(model=RULES)):
        named.insert(0, rules)
    model = next(_candidates(plan), None)
    if model is None:
        return ChosenJudges(tuple(named))
    borrowed = _as_judge(model.settings, next(judge for judge in listed if judge.is_auto))
    if not is_wanted(borrowed):
        return ChosenJudges(tuple(named))
    reason = f"The judge is {redact(borrowed.model)}, because {_WHY[model.role]}."
    return ChosenJudges((*named, borrowed), borrowed, reason)


def self_judging_warnings(plan: Plan, judges: Collection[JudgeSettings]) -> Iterator[str]:
    """A warning for each model that is both an agent and a judge."""
    agents = {model.settings.model for model in _agent_models(plan)}
    for name in dict.fromkeys(judge.model for judge in judges if judge.model in agents):
        yield (
            f"warning: {redact(name)} judges its own calls, and may miss its own kinds of mistake. "
            "Name another model with --judge."
        )


def _candidates(plan: Plan) -> Iterator[Model]:
    """The run's chat models, best first. An agent's comes last, whatever other role it has."""
    participants = plan.participants
    agents = _agent_models(plan)
    agent_names = {model.settings.model for model in agents}
    for model in (participants.grader, *(each.model for each in participants.callers.values())):
        if model and model.settings.model not in agent_names:
            yield model
    # A model that listens to audio may take no request without it.
    yield from (model for model in agents if not model.settings.listens)


def _agent_models(plan: Plan) -> list[Model]:
    return [agent.model for agent in plan.participants.agents.values() if agent.model]


def _as_judge(settings: ModelSettings, auto: JudgeSettings) -> JudgeSettings:
    """A judge with that model's address, key and price, and any settings given beside `auto`."""
    borrowed = settings.model_dump(include=set(ModelSettings.model_fields) - {"listens"})
    params = settings.params.items()
    borrowed["params"] = {name: value for name, value in params if name not in _PARAMS_OF_THE_ROLE}
    return JudgeSettings(**borrowed | auto.model_dump(exclude={"model"}, exclude_defaults=True))

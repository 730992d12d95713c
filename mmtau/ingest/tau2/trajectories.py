"""The first τ-bench's trajectories, rewritten as τ²-bench results."""

import json
from pathlib import Path
from typing import Any

from pydantic import AliasPath, BaseModel, Field, JsonValue, RootModel

from mmtau.call.context import STOP
from mmtau.domains.catalog import find_domain
from mmtau.errors import InputError
from mmtau.ingest.tau2.results_format import Call, Message, Results, Reward, Simulation
from mmtau.inputs.settings import Text, validate
from mmtau.records import TRANSFER_TOOL, Ending

_DOMAINS = ("retail", "airline")


class _Function(BaseModel):
    name: str
    arguments: dict[str, JsonValue] | str = {}


class _Call(BaseModel):
    id: str | None = None
    function: _Function


class _Message(BaseModel):
    role: str
    content: str | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None


class _Action(BaseModel):
    name: str
    arguments: dict[str, JsonValue] = Field({}, validation_alias=AliasPath("kwargs"))


class _Task(BaseModel):
    instruction: str
    actions: list[_Action]
    outputs: list[Text] = []


class _Info(BaseModel):
    task: _Task | None = None
    """None where the trial raised an exception."""


class _Trial(BaseModel):
    task_id: Text
    trial: int | None = None
    reward: float
    info: _Info
    traj: list[_Message]


def as_results(rows: list[Any], path: Path) -> Results:
    trials = validate(RootModel[list[_Trial]], rows, path).root
    replies = [m for trial in trials for m in trial.traj if m.role == "assistant"]
    if not any(m.tool_calls for m in replies) and any(
        "Action:" in (m.content or "") for m in replies
    ):
        raise InputError(
            f"{path}: its agent wrote its calls as text (ReAct), which can't be replayed"
        )
    tasks = {trial.task_id: trial.info.task for trial in trials if trial.info.task}
    prompts = (m.content for trial in trials for m in trial.traj if m.role == "system")
    policy = next(prompts, None) or ""
    return Results.model_validate(
        {
            "info": {
                "agent_info": {"llm": path.stem},
                "environment_info": {
                    "domain_name": _domain(trials, policy, path),
                    "policy": policy,
                },
            },
            "tasks": [
                _task(name, tasks.get(name)) for name in dict.fromkeys(t.task_id for t in trials)
            ],
            "simulations": list(map(_simulation, trials)),
        }
    )


def _domain(trials: list[_Trial], policy: str, path: Path) -> str:
    """The file doesn't name it, but its tools and its policy's title give it away."""
    used = {c.function.name for t in trials for m in t.traj for c in m.tool_calls or ()}
    used |= {action.name for t in trials if t.info.task for action in t.info.task.actions}
    title = policy.lower().partition("\n")[0]
    fit = {
        name: (len(used & set(find_domain(name).agent_tools)), name in title) for name in _DOMAINS
    }
    if len(set(fit.values())) == 1:
        raise InputError(f"{path}: nothing in it shows whether its domain is retail or airline")
    return max(fit, key=fit.__getitem__)


def _task(task_id: str, task: _Task | None) -> dict[str, Any]:
    if task is None:
        return {"id": task_id, "user_scenario": {"instructions": ""}}
    actions = [action.model_dump() for action in task.actions]
    return {
        "id": task_id,
        "user_scenario": {"instructions": task.instruction},
        "evaluation_criteria": {"actions": actions, "communicate_info": task.outputs},
    }


def _simulation(trial: _Trial) -> Simulation:
    return Simulation(
        task_id=trial.task_id,
        trial=trial.trial,
        termination_reason=_ending(trial),
        reward_info=Reward(reward=trial.reward),
        messages=list(map(_message, trial.traj)),
    )


def _ending(trial: _Trial) -> Ending:
    """There, a transfer ends the conversation."""
    if trial.info.task is None:
        return Ending.INFRASTRUCTURE_ERROR
    if any(m.role == "user" and STOP in (m.content or "") for m in trial.traj[-1:]):
        return Ending.USER_STOP
    last_calls = (call for m in trial.traj[-2:] for call in m.tool_calls or ())
    transferred = any(call.function.name == TRANSFER_TOOL for call in last_calls)
    return Ending.AGENT_STOP if transferred else Ending.MAX_STEPS


def _message(message: _Message) -> Message:
    calls = [
        Call(id=call.id, name=call.function.name, arguments=_parsed(call.function.arguments))
        for call in message.tool_calls or ()
    ]
    failed = message.role == "tool" and (message.content or "").startswith(("Error", "Unknown"))
    return Message(
        role=message.role,
        content=message.content,
        tool_calls=calls,
        id=message.tool_call_id,
        error=failed,
    )


def _parsed(arguments: dict[str, JsonValue] | str) -> dict[str, JsonValue] | str:
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except ValueError:
        return arguments
    return parsed if isinstance(parsed, dict) else arguments

"""Converts results from τ-bench, the predecessor of τ²-bench, to τ²-bench's format.

A τ-bench results file is a list of trials. Each has a *trajectory* (`traj`), which is its list of
chat messages. The private classes below describe the parts of that file that mmtau reads.
"""

import json
from pathlib import Path
from typing import Any

from pydantic import AliasPath, BaseModel, Field, JsonValue, RootModel

from mmtau.call.context import STOP
from mmtau.domains.catalog import find_domain
from mmtau.errors import InputError
from mmtau.ingest.tau2.message_format import Message, RecordedToolCall
from mmtau.ingest.tau2.results_format import Results, Reward, Simulation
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
    """The trial's task, or None if the trial crashed with an exception."""


class _Trial(BaseModel):
    task_id: Text
    trial: int | None = None
    reward: float
    info: _Info
    traj: list[_Message]


def as_results(rows: list[Any], path: Path) -> Results:
    """Converts the trials of a τ-bench file to τ²-bench results.

    τ-bench doesn't record which agent ran, so the file's name is used as the agent's name.
    """
    trials = validate(RootModel[list[_Trial]], rows, path).root
    messages: list[_Message] = []
    tasks: dict[str, _Task | None] = {}
    for trial in trials:
        messages += trial.traj
        tasks[trial.task_id] = trial.info.task or tasks.get(trial.task_id)
    if _is_react(messages):
        raise InputError(
            f"{path}: its agent wrote its calls as text (ReAct), which can't be replayed"
        )

    system_prompts = (message.content for message in messages if message.role == "system")
    policy = next(system_prompts, None) or ""
    environment = {"domain_name": _guess_domain(trials, policy, path), "policy": policy}
    return Results.model_validate(
        {
            "info": {"agent_info": {"llm": path.stem}, "environment_info": environment},
            "tasks": [_task(task_id, task) for task_id, task in tasks.items()],
            "simulations": [_simulation(trial) for trial in trials],
        }
    )


def _is_react(messages: list[_Message]) -> bool:
    """Returns True for a ReAct agent, which writes "Action: ..." instead of making tool calls."""
    replies = [message for message in messages if message.role == "assistant"]
    if any(reply.tool_calls for reply in replies):
        return False
    return any("Action:" in (reply.content or "") for reply in replies)


def _tools_called(messages: list[_Message]) -> set[str]:
    names: set[str] = set()
    for message in messages:
        names.update(call.function.name for call in message.tool_calls or ())
    return names


def _guess_domain(trials: list[_Trial], policy: str, path: Path) -> str:
    """Infers the domain, which τ-bench doesn't record.

    It picks the domain that has the most of the tools used in the trials. In a tie, it picks the
    domain that the policy's title mentions.
    """
    used: set[str] = set()
    for trial in trials:
        used |= _tools_called(trial.traj)
        if trial.info.task:
            used.update(action.name for action in trial.info.task.actions)
    title = policy.lower().partition("\n")[0]

    scores = {}
    for name in _DOMAINS:
        known_tools = used.intersection(find_domain(name).agent_tools)
        scores[name] = len(known_tools), name in title
    if len(set(scores.values())) == 1:
        raise InputError(f"{path}: nothing in it shows whether its domain is retail or airline")
    return max(scores, key=lambda name: scores[name])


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
    """How the trial ended. In τ-bench, a transfer ends the conversation."""
    if trial.info.task is None:
        return Ending.INFRASTRUCTURE_ERROR
    last = trial.traj[-1] if trial.traj else None
    if last and last.role == "user" and STOP in (last.content or ""):
        return Ending.USER_STOP
    # The last two messages are the transfer and its result.
    if TRANSFER_TOOL in _tools_called(trial.traj[-2:]):
        return Ending.AGENT_STOP
    return Ending.MAX_STEPS


def _message(message: _Message) -> Message:
    calls = [
        RecordedToolCall(
            id=call.id, name=call.function.name, arguments=_parse_arguments(call.function.arguments)
        )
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


def _parse_arguments(arguments: dict[str, JsonValue] | str) -> dict[str, JsonValue] | str:
    """Parses arguments that are given as JSON text. Other text is returned as it is."""
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except ValueError:
        return arguments
    return parsed if isinstance(parsed, dict) else arguments

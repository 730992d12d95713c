"""Proof, by running it, that a task is unsolved at the start and solved by its own actions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.state import ToolError
from mmtau.domains.tasks import SPEAKERS, Criteria, Task
from mmtau.domains.tools import Tool
from mmtau.errors import InputError
from mmtau.fields import critical_kinds
from mmtau.inputs.settings import unknown
from mmtau.records import TRANSFER_TOOL, ToolCall, ToolRequest, Turn


def passes_when_idle(suite: Suite, task: Task, *, with_grader: bool = False) -> bool:
    """A grader is taken to find that saying nothing meets no natural-language assertion."""
    if with_grader and task.needs_grader:
        return False
    return _passes(suite, task, task.history)


def _passes(suite: Suite, task: Task, turns: Sequence[Turn]) -> bool:
    outcome = grade(suite, task, turns)
    return outcome is not None and outcome.success


def solution(suite: Suite, task: Task) -> list[Turn]:
    """The task's actions, carried out after its history, and then all that must be told."""
    environment = Environment(suite, task)
    for past in task.history:
        for call in past.tool_calls:
            environment.call(past.speaker, call)
    turns = task.history
    for action in task.actions:
        speaker = SPEAKERS[action.requestor]
        call = environment.call(speaker, action.request())
        turns.append(Turn(speaker=speaker, said="", heard="", tool_calls=(call,)))
    required = (task.evaluation_criteria and task.evaluation_criteria.communicate_info) or ()
    return [*turns, *(Turn(speaker="agent", said=text, heard=text) for text in required)]


def check_ids(tasks: Iterable[Task], source: object) -> None:
    if repeated := [name for name, n in Counter(task.id for task in tasks).items() if n > 1]:
        raise InputError(f"{source}: two tasks have the id '{repeated[0]}'")


def check_fact_kinds(tasks: Iterable[Task], source: object) -> None:
    """Raises `InputError` if a task's `facts` name a kind of critical field that doesn't exist.

    Call it after the domain is loaded, since a domain may add kinds of its own.
    """
    kinds = critical_kinds()
    for task in tasks:
        for fact in task.facts:
            if fact.kind not in kinds:
                problem = unknown("kind of fact", fact.kind, kinds)
                raise InputError(f"{source}: task {task.id}: {problem}")


def problems(suite: Suite, task: Task) -> list[str]:
    """Why the task is no fair test; empty if it is one."""
    turns = solution(suite, task)
    found = [f"its action {call.name} fails ({call.result})" for call in _failed(task, turns)]
    outcome = grade(suite, task, turns)
    if outcome is None and not task.needs_grader:
        found.append("it has no criteria, so its conversations can't be graded")
    if outcome and not outcome.success:
        unmet = (c.description for c in outcome.criteria if c.counts and c.met is False)
        found.append(f"its own actions don't meet: {'; '.join(unmet)}")
    transfer = ToolCall(name=TRANSFER_TOOL, arguments={"summary": ""})
    at_once = Turn(speaker="agent", said="", heard="", tool_calls=(transfer,))
    if passes_when_idle(suite, task, with_grader=True):
        found.append("an agent that does nothing passes")
    elif not task.needs_grader and _passes(suite, task, [*task.history, at_once]):
        found.append("an agent that transfers at once passes")
    return found


def has_failing_action(suite: Suite, task: Task) -> bool:
    return bool(_failed(task, solution(suite, task)))


def _failed(task: Task, turns: Iterable[Turn]) -> list[ToolCall]:
    """τ²-bench's tasks list look-ups that are meant to fail, such as by a wrong zip code."""
    calls = (call for turn in turns for call in turn.tool_calls)
    return [call for call in calls if call.error and (task.strict or call.effect != "read")]


def misfit(suite: Suite, task: Task) -> str | None:
    """Why the task can't have been written for this domain and database, if it can't.

    Some of τ²-bench's own tasks have an action that fails, so one failure proves nothing.
    """
    tools = suite.domain.agent_tools | suite.domain.caller_tools
    for name in (*(action.name for action in task.actions), *(task.user_tools or ())):
        if name not in tools:
            return unknown("tool", name, tools)
    of_side = {"assistant": suite.domain.agent_tools, "user": suite.domain.caller_tools}
    for action in task.actions:
        if action.name not in of_side[action.requestor]:
            return f"its {action.name} is no tool of the {action.requestor}; see its 'requestor'"
    if cause := _miswritten(task, tools | suite.domain.backstage):
        return cause
    try:
        turns = solution(suite, task)
        grade(suite, task, turns)
    except InputError as error:
        return str(error).removeprefix(f"task {task.id}").lstrip(": ")
    on_records = [call for turn in turns for call in turn.tool_calls if call.critical]
    if on_records and all(call.error and "not found" in call.result for call in on_records):
        return f"its action {on_records[0].name} fails ({on_records[0].result})"
    return None


def _miswritten(task: Task, tools: Mapping[str, Tool]) -> str | None:
    """Grading would skip such a write and reward idling, or never find such an assertion met."""
    required = task.evaluation_criteria or Criteria()
    calls = [(claim.func_name, claim.arguments) for claim in required.env_assertions or ()]
    if "DB" in required.reward_basis:
        calls += [(a.name, a.arguments) for a in task.actions if tools[a.name].effect != "read"]
    for name, arguments in calls:
        try:
            if name in tools:
                tools[name].checked(arguments)
        except ToolError as error:
            return f"its {name} has wrong arguments ({error})"
    return None


def caller_is_known(suite: Suite, task: Task) -> bool | None:
    """Whether a look-up by one of the task's facts finds anyone; None if none can be tried."""
    environment, found = Environment(suite, task), []
    for name, tool in suite.domain.agent_tools.items():
        parameters = list(tool.spec.parameters.get("properties", ())) if tool.identifies else []
        for fact in task.facts if len(parameters) == 1 else ():
            request = ToolRequest(name=name, arguments={parameters[0]: fact.value})
            if tool.critical_fields(request.arguments) == (fact,):
                found.append(environment.call("agent", request).identifies)
    return any(found) if found else None

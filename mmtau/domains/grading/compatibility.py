"""Checks that a task from a file was written for the domain and database that it is given."""

from collections.abc import Mapping

from mmtau.domains.domain import Domain, Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.grading.verification import solution
from mmtau.domains.state import ToolError
from mmtau.domains.tasks import Criteria, Task
from mmtau.domains.tools import Tool
from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name
from mmtau.records import ToolRequest


def why_incompatible(suite: Suite, task: Task) -> str | None:
    """Returns the reason why the task doesn't fit this domain and database, or None if it fits."""
    domain = suite.domain
    functions = domain.agent_tools | domain.caller_tools | domain.backstage
    return (
        _unknown_tool(domain, task)
        or _wrong_arguments(task, functions)
        or _failure_to_run(suite, task)
    )


def caller_is_known(suite: Suite, task: Task) -> bool | None:
    """Returns True if the task's caller is a customer in the database.

    Each of the task's facts, such as a phone number, is tried with the look-up tools that take
    that kind of value as their only argument. Returns None if there is no such look-up to try.
    """
    environment = Environment(suite, task)
    found = []
    for name, tool in suite.domain.agent_tools.items():
        if not tool.identifies:
            continue
        parameters = list(tool.spec.parameters.get("properties", ()))
        if len(parameters) != 1:
            continue
        for fact in task.facts:
            request = ToolRequest(name=name, arguments={parameters[0]: fact.value})
            takes_this_kind = tool.critical_fields(request.arguments) == (fact,)
            if takes_this_kind:
                found.append(environment.call("agent", request).identifies)
    return any(found) if found else None


def _unknown_tool(domain: Domain, task: Task) -> str | None:
    """Returns an error message if the task uses an unknown tool, or gives one to the wrong side."""
    tools = domain.agent_tools | domain.caller_tools
    names = [action.name for action in task.actions] + list(task.user_tools or ())
    for name in names:
        if name not in tools:
            return describe_unknown_name("tool", name, tools)
    tools_by_side = {"assistant": domain.agent_tools, "user": domain.caller_tools}
    for action in task.actions:
        if action.name not in tools_by_side[action.requestor]:
            return f"its {action.name} is not a tool of the {action.requestor}; see its 'requestor'"
    return None


def _wrong_arguments(task: Task, functions: Mapping[str, Tool]) -> str | None:
    """Returns an error message if an assertion or an expected write has invalid arguments.

    Either mistake would make grades wrong. The assertion could never be met. The write would be
    left out of the expected state, so an agent that does nothing would pass.
    """
    required = task.evaluation_criteria or Criteria()
    to_check = [(each.func_name, each.arguments) for each in required.env_assertions or ()]
    if "DB" in required.reward_basis:
        writes = [action for action in task.actions if functions[action.name].effect != "read"]
        to_check += [(action.name, action.arguments) for action in writes]
    for name, arguments in to_check:
        try:
            if name in functions:
                functions[name].checked(arguments)
        except ToolError as error:
            return f"its {name} has wrong arguments ({error})"
    return None


def _failure_to_run(suite: Suite, task: Task) -> str | None:
    """Returns an error message if the task can't be set up or graded, or has no known record.

    The records count as unknown only if every action that names one fails with "not found".
    A single failure is allowed, because some of τ²-bench's own tasks have an action that fails.
    """
    try:
        turns = solution(suite, task)
        grade(suite, task, turns)
    except InputError as error:
        return str(error).removeprefix(f"task {task.id}").lstrip(": ")
    record_calls = []  # The tool calls that name a record, such as an order.
    for turn in turns:
        record_calls += [call for call in turn.tool_calls if call.critical]
    if record_calls and all(call.error and "not found" in call.result for call in record_calls):
        return f"its action {record_calls[0].name} fails ({record_calls[0].result})"
    return None

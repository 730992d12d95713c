"""The environment of one conversation: its own state, and the tools that change it."""

from copy import copy
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from mmtau.domains.domain import Suite
from mmtau.domains.state import State, Table, ToolError
from mmtau.domains.tasks import SPEAKERS, InitialState, Invocation, Task
from mmtau.domains.tools import Tool, render
from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name, explain
from mmtau.records import Party, ToolCall, ToolRequest


class Environment:
    """A private copy of the suite's state, set up for one task, with each party's tools."""

    def __init__(self, suite: Suite, task: Task, *, solo: bool = False) -> None:
        """Sets the task up. With `solo` there is no caller, and the agent has all tools."""
        self._domain, self._task = suite.domain, task
        self.state = suite.state.fork()
        caller_tools = {
            name: tool
            for name, tool in suite.domain.caller_tools.items()
            if task.user_tools is None or name in task.user_tools
        }
        self.tools: dict[Party, dict[str, Tool]]
        if solo:
            self.tools = {"agent": suite.domain.agent_tools | caller_tools, "caller": {}}
        else:
            self.tools = {"agent": dict(suite.domain.agent_tools), "caller": caller_tools}
        self._set_up(task.initial_state or InitialState())

    def unrestricted(self) -> "Environment":
        """An independent copy in which each party has all of its own tools.

        Grading runs the task's known solution in this copy, because `user_tools` and `solo` must
        not limit the solution's tools.
        """
        other = copy(self)
        other.tools = {"agent": self._domain.agent_tools, "caller": self._domain.caller_tools}
        return other

    def call(self, speaker: Party, request: ToolRequest, *, settle: bool = True) -> ToolCall:
        """Runs a participant's tool call. A tool call that fails leaves the state unchanged.

        If `settle` is True, `State.settle` then updates the values that depend on others.
        """
        fields = {name: getattr(request, name) for name in ToolRequest.model_fields}
        tool = self.tools[speaker].get(request.name)
        if tool is None:
            return ToolCall(**fields, result=f"Error: no tool named '{request.name}'", error=True)
        fields |= {"effect": tool.effect, "critical": tool.critical_fields(request.arguments)}
        try:
            if request.malformed is not None:
                raise ToolError("the arguments are not a valid JSON object")
            result = self._run(tool, request.arguments, settle)
        except ToolError as error:
            return ToolCall(**fields, result=f"Error: {error}", error=True)
        identified = tool.identifies and bool(result)
        return ToolCall(**fields, result=render(result), identifies=identified)

    def invoke(self, invocation: Invocation) -> Any:
        """Runs a set-up function or an assertion. It raises `ToolError` if that fails."""
        domain, name = self._domain, invocation.func_name
        if SPEAKERS[invocation.env_type] == "agent":
            functions = domain.backstage | domain.agent_tools
        else:
            functions = domain.backstage | domain.caller_tools
        if name not in functions:
            raise InputError(
                f"task {self._task.id}: {describe_unknown_name('function', name, functions)}"
            )
        return self._run(functions[name], invocation.arguments, settle=True)

    def _run(self, tool: Tool, arguments: dict[str, Any], settle: bool) -> Any:
        # The tool works on a copy, which replaces the state only if the tool succeeds. Earlier
        # states are never modified, so they can be kept as snapshots.
        draft = self.state.fork()
        result = tool.run(draft, arguments)
        if settle:
            draft.settle()
        draft.commit()
        self.state = draft
        return result

    def _set_up(self, initial: InitialState) -> None:
        """Applies the task's initial data, and then runs its set-up functions."""
        try:
            if data := initial.initialization_data:
                _apply_initial_data(self.state, (data.agent_data or {}) | (data.user_data or {}))
            self.state.settle()
            self.state.commit()
            for invocation in initial.initialization_actions or ():
                self.invoke(invocation)
        except (ToolError, ValidationError) as error:
            cause = explain(error) if isinstance(error, ValidationError) else error
            raise InputError(f"task {self._task.id} can't be set up: {cause}") from error


def _apply_initial_data(state: State, data: dict[str, Any]) -> None:
    """Merges a task's `initialization_data` into the state.

    For a table, a mapping changes or adds the records that it names, and a list replaces them all.
    """
    for name, patch in data.items():
        if name not in type(state).model_fields:
            raise ToolError(describe_unknown_name("table", name, type(state).model_fields))
        part = getattr(state, name)
        if isinstance(part, Table) and isinstance(patch, dict):
            for key, row in patch.items():
                old = part[key].model_dump() if key in part else {}
                part[key] = part.record.model_validate(_merged(old, row))
            continue
        annotation: Any = type(state).model_fields[name].annotation
        if isinstance(part, Table):
            rows = TypeAdapter(annotation).validate_python(patch)
            part.clear()
            part.update(rows)
        else:
            merged = _merged(to_jsonable_python(part), patch)
            setattr(state, name, TypeAdapter(annotation).validate_python(merged))


def _merged(old: Any, new: Any) -> Any:
    """Merges nested dictionaries. Any other new value replaces the old one."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new

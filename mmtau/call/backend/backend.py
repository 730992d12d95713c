"""A run's description of the agent's own backend, and one conversation's use of it."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import JsonValue

from mmtau.call.backend.hooks import Hook, HookInput, StateCheck
from mmtau.call.backend.own_tools import OwnTools
from mmtau.call.backend.reports import read_report
from mmtau.call.backend.settings import BackendSettings
from mmtau.call.context import AgentContext
from mmtau.domains.domain import Domain
from mmtau.domains.tasks import Task
from mmtau.errors import OutageError
from mmtau.inputs.tool_names import is_among
from mmtau.records import OwnBackend, ToolCall

if TYPE_CHECKING:
    from mmtau.call.spec import Transcript


class Backend:
    """The backend that a Python or remote agent may have, with its hooks loaded."""

    def __init__(self, settings: BackendSettings | None = None) -> None:
        self.is_declared = settings is not None
        """Whether the config says that there is one. Any such agent may still report tool calls."""
        self.settings = settings = settings or BackendSettings()
        self.reset = Hook("reset", settings.reset) if settings.reset else None
        self.check = Hook("check", settings.check) if settings.check else None

    @property
    def identity(self) -> JsonValue:
        """The settings that affect conversations, compared on resume."""
        if not self.is_declared:
            return None
        tools = self.settings.model_dump(mode="json", exclude={"reset", "check"})
        hooks = {"reset": self.reset, "check": self.check}
        return tools | {name: hook.identity if hook else None for name, hook in hooks.items()}

    def adds_tools_to(self, domain: Domain, task: Task) -> bool:
        """Whether the domain has tools, and the config or the scenario names one besides them."""
        if not (self.is_declared and domain.agent_tools):
            return False
        settings = self.settings
        names = [*(settings.irreversible or ()), *settings.writes]
        if task.sheet_row:
            names += [each.tool for each in task.sheet_row.expectations if each.tool]
        return not all(is_among(name, domain.agent_tools) for name in names)


class BackendUse:
    """What is known of the backend in one conversation."""

    def __init__(self, backend: Backend, domain: Domain, task: Task, context: AgentContext) -> None:
        self._backend, self._domain, self._task, self._context = backend, domain, task, context
        self._tools = OwnTools(backend.settings, domain, task)
        self.has_reported = False
        self._names_reported: dict[str, None] = {}
        self._was_reset = False
        self._state_check: StateCheck | OutageError | None = None
        self.awaits_report = False
        """True from the start of the agent's turn until its reply has been read."""
        self.has_lost_a_report = False

    async def reset(self) -> None:
        """Runs the reset hook, if there is one. Raises `OutageError` if it fails."""
        if self._backend.reset:
            await self._backend.reset.run(self._hook_input())
            self._was_reset = True

    async def check(self) -> None:
        """Runs the check hook, if there is one."""
        if self._backend.check:
            try:
                self._state_check = await self._backend.check.check(self._hook_input())
            except OutageError as error:
                self._state_check = error

    def read(self, report: object, run_by_mmtau: Collection[str]) -> list[ToolCall]:
        """The tool calls in a reply's report, which is None if the reply had none.

        `run_by_mmtau` names the tools of mmtau's that the agent has used. An agent may list those
        in its reply too, and they are already in the record.
        """
        calls = []
        if report is not None:
            calls = [call for call in read_report(report) if call.name not in run_by_mmtau]
            self.has_reported = True
        self.awaits_report = False
        self._names_reported |= dict.fromkeys(call.name for call in calls)
        return [self._tools.as_tool_call(call) for call in calls]

    def added_to(self, transcript: "Transcript", *, used_mmtaus_tools: bool) -> "Transcript":
        """The transcript with what is known of the backend, if there is any sign of one."""
        backend, check = self._backend, self._state_check
        has_no_other_tools = self._task.sheet_row and not self._domain.agent_tools
        is_all_seen = used_mmtaus_tools and not backend.adds_tools_to(self._domain, self._task)
        is_expected = (backend.is_declared or has_no_other_tools) and not is_all_seen
        if not (is_expected or self._names_reported or backend.reset or backend.check):
            return transcript
        irreversible = backend.settings.irreversible
        if irreversible is None and self._domain.agent_tools:
            irreversible = ()  # The domain declares its own.
        record = OwnBackend(
            irreversible=irreversible,
            tools_reported=tuple(self._names_reported),
            was_reset=self._was_reset,
            was_checked=isinstance(check, StateCheck) and check.ok is not None,
        )
        is_open = self.has_reported or is_all_seen
        # A failed turn is no reason to doubt a failure, but it may have hidden a wrong action.
        has_gap = (self.awaits_report or self.has_lost_a_report) and transcript.ending.is_finished
        return replace(
            transcript,
            backend=record,
            tools_seen=is_open and not has_gap,
            may_be_silent=not is_open and not has_gap,
            state_check=check,
        )

    def _hook_input(self) -> HookInput:
        conversation, task = self._context.conversation, self._task
        return {"conversation": conversation, "scenario": task.id, "facts": _facts_of(task)}


def _facts_of(task: Task) -> dict[str, JsonValue]:
    """What the caller knows, by its column or else its kind. Several values of one make a list."""
    named = [(fact.kind, fact.value) for fact in task.facts]
    if task.sheet_row:
        named = [(known.name, known.value) for known in task.sheet_row.knows]
    by_name: dict[str, list[JsonValue]] = {}
    for name, value in named:
        by_name.setdefault(name, []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in by_name.items()}

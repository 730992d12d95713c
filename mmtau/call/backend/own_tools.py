"""Adds to a reported tool call what a domain would declare: its effect and its critical fields."""

from collections.abc import Iterable, Iterator

from pydantic import JsonValue

from mmtau import fields
from mmtau.call.backend.reports import ReportedCall
from mmtau.call.backend.settings import BackendSettings
from mmtau.domains.domain import Domain
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name
from mmtau.inputs.tool_names import is_among, squeezed
from mmtau.records import Effect, FieldValue, ToolCall


class OwnTools:
    """The agent's own tools, as the config describes them.

    A tool that has the name of one of the domain's tools also gets what the domain declares.
    """

    def __init__(self, settings: BackendSettings, domain: Domain, task: Task) -> None:
        self._settings, self._domain, self._task = settings, domain, task
        self._kinds = kinds_by_name([task])
        self._configured = {squeezed(name): kind for name, kind in settings.arguments.items()}

    def as_tool_call(self, reported: ReportedCall) -> ToolCall:
        name, settings = reported.name, self._settings
        tool = self._domain.agent_tools.get(name)
        effect: Effect = tool.effect if tool else "read"
        if is_among(name, settings.irreversible or ()):
            effect = "irreversible"
        elif is_among(name, settings.writes):
            effect = "write"
        if tool:
            critical = tool.critical_fields(reported.arguments)
        else:
            critical = tuple(self._critical_fields("", reported.arguments))
        is_look_up = is_among(name, settings.identifies) or bool(tool and tool.identifies)
        return ToolCall(
            name=name,
            arguments=reported.arguments,
            result=reported.result_text,
            error=reported.failed,
            effect=effect,
            identifies=is_look_up and bool(reported.result) and not reported.failed,
            critical=critical,
            reported=True,
        )

    def _critical_fields(self, name: str, value: JsonValue) -> Iterator[FieldValue]:
        """The values, at any depth, whose names say that they are of some kind of field."""
        if isinstance(value, dict):
            for key, item in value.items():
                yield from self._critical_fields(key, item)
        elif isinstance(value, list):
            for item in value:
                yield from self._critical_fields(name, item)
        elif value is not None and str(value).strip() and (kind := self._kind_of(name)):
            is_whole = isinstance(value, float) and value.is_integer()
            yield FieldValue(kind=kind, value=f"{value:.0f}" if is_whole else str(value))

    def _kind_of(self, argument: str) -> str | None:
        name = self._configured.get(squeezed(argument), argument)
        if kind := self._kinds.get(squeezed(name)):
            return kind
        row = self._task.sheet_row
        return row.kind_of(name) if row else None


def kinds_by_name(tasks: Iterable[Task]) -> dict[str, str]:
    """The kinds of field that exist or that these tasks have, by the plain form of their names."""
    kinds = {kind: kind for kind in fields.critical_kinds()}
    for task in tasks:
        kinds |= {fact.kind: fact.kind for fact in task.facts}
        if task.sheet_row:
            kinds |= {known.name: known.kind for known in task.sheet_row.knows}
    return {squeezed(name): kind for name, kind in kinds.items()}


def check_argument_kinds(settings: BackendSettings, tasks: Iterable[Task]) -> None:
    """Raises `InputError` if `arguments` names a kind that doesn't exist."""
    kinds = kinds_by_name(tasks)
    for argument, kind in settings.arguments.items():
        if squeezed(kind) not in kinds:
            unknown = describe_unknown_name("kind", kind, dict.fromkeys(kinds.values()))
            raise InputError(f"backend: arguments: {argument}: {unknown}")

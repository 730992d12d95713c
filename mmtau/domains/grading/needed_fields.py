"""Lists the critical fields, such as an order number, that an agent needs to solve a task."""

from mmtau.domains.domain import Domain
from mmtau.domains.tasks import Task
from mmtau.records import FieldValue


def needed_fields(domain: Domain, task: Task) -> tuple[FieldValue, ...]:
    """Returns the critical arguments of the agent's expected tool calls, without duplicates."""
    needed: list[FieldValue] = []
    for action in task.actions:
        if tool := domain.agent_tools.get(action.name):
            needed += tool.critical_fields(action.arguments)
    if row := task.sheet_row:
        for expected in (each for each in row.expectations if each.column == "must call"):
            for argument, value in expected.arguments.items():
                if kind := row.kind_of(argument):
                    needed.append(FieldValue(kind=kind, value=value))
    return tuple(dict.fromkeys(needed))

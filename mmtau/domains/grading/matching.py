"""Matches a conversation's tool calls with the actions that its task expects.

An *action* is one tool call of the task's known solution. A *write* is a tool call that changes
the database.
"""

from collections.abc import Sequence

from mmtau.domains.domain import Domain
from mmtau.domains.grading.differences import same
from mmtau.domains.tasks import Action, Task
from mmtau.records import ToolCall, ToolRequest


def actions_made(task: Task, calls: Sequence[ToolCall]) -> list[bool]:
    """For each of the task's actions, whether a tool call matches it.

    In a strict task, the tool calls must also succeed and come in the actions' order.
    """
    if task.strict:
        return _made_in_order(task.actions, calls)
    return [_first_match(action, calls) is not None for action in task.actions]


def unmatched_writes(
    domain: Domain, task: Task, calls: Sequence[ToolCall]
) -> tuple[list[Action], list[ToolRequest]]:
    """Returns two lists: the expected writes that are missing, and the unexpected writes.

    Each action matches only one tool call, so the second of two identical writes is unexpected.
    """
    unexpected = [call for call in calls if call.effect != "read" and not call.error]
    missing = []
    for action in task.actions:
        if not domain.writes(action.name):
            continue
        index = _first_match(action, unexpected, ordered=False)
        if index is None:
            missing.append(action)
        else:
            del unexpected[index]
    requests = [
        ToolRequest(name=call.name, arguments=call.arguments, id=call.id) for call in unexpected
    ]
    return missing, requests


def _made_in_order(actions: Sequence[Action], calls: Sequence[ToolCall]) -> list[bool]:
    remaining = [call for call in calls if not call.error]
    made = []
    for action in actions:
        index = _first_match(action, remaining)
        made.append(index is not None)
        if index is not None:
            remaining = remaining[index + 1 :]
    return made


def _first_match(action: Action, calls: Sequence[ToolCall], *, ordered: bool = True) -> int | None:
    for index, call in enumerate(calls):
        if _matches(action, call, ordered):
            return index
    return None


def _matches(action: Action, call: ToolCall, ordered: bool) -> bool:
    """Returns True if the tool call matches the action.

    If `ordered` is False, the order of the items in a list argument is ignored.
    """
    if action.shows is not None:
        return not call.error and action.shows in call.result
    if action.name != call.name or call.malformed is not None:
        return False
    # τ²-bench compares only the arguments that were given, so leaving some out still matches.
    keys = call.arguments if action.compare_args is None else action.compare_args
    return all(
        same(action.arguments.get(key), call.arguments.get(key), ordered=ordered) for key in keys
    )

"""Verifies that a task is a fair test.

A task is fair if its *actions* (the tool calls of its known solution) pass it, and an agent that
does nothing, or transfers the call at once, fails it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import SPEAKERS, Criteria, Task
from mmtau.errors import InputError
from mmtau.fields import critical_kinds
from mmtau.inputs.settings import describe_unknown_name
from mmtau.records import TRANSFER_TOOL, ToolCall, Turn


def passes_when_idle(suite: Suite, task: Task, *, with_grader: bool = False) -> bool:
    """Whether an agent passes the task by doing nothing.

    With `with_grader`, a task that depends on natural-language assertions counts as failed, on the
    assumption that a grader model would fail a silent agent.
    """
    if task.sheet_row:
        return task.sheet_row.passes_when_idle
    if with_grader and task.needs_grader:
        return False
    return _passes(suite, task, task.history)


def _passes(suite: Suite, task: Task, turns: Sequence[Turn]) -> bool:
    outcome = grade(suite, task, turns)
    return outcome is not None and outcome.success


def solution(suite: Suite, task: Task) -> list[Turn]:
    """Builds a perfect conversation from the task's history, actions and required values."""
    environment = Environment(suite, task)
    for past in task.history:
        for call in past.tool_calls:
            environment.call(past.speaker, call)
    turns = task.history
    for action in task.actions:
        speaker = SPEAKERS[action.requestor]
        call = environment.call(speaker, action.request())
        turns.append(Turn(speaker=speaker, said="", heard="", tool_calls=(call,)))
    required = task.evaluation_criteria or Criteria()
    for text in required.communicate_info or ():
        turns.append(Turn(speaker="agent", said=text, heard=text))
    return turns


def check_ids(tasks: Iterable[Task], source: object) -> None:
    """Raises `InputError` if two tasks have the same id. `source` starts the message."""
    for task_id, times in Counter(task.id for task in tasks).items():
        if times > 1:
            raise InputError(f"{source}: two tasks have the id '{task_id}'")


def check_fact_kinds(tasks: Iterable[Task], source: object) -> None:
    """Raises `InputError` if a task's `facts` name a kind of critical field that doesn't exist.

    Call it after the domain is loaded, since a domain may add kinds of its own.
    """
    kinds = critical_kinds()
    for task in tasks:
        for fact in task.facts:
            if fact.kind not in kinds:
                problem = describe_unknown_name("kind of fact", fact.kind, kinds)
                raise InputError(f"{source}: task {task.id}: {problem}")


def problems(suite: Suite, task: Task) -> list[str]:
    """The reasons why the task is not a fair test. The list is empty if it is fair."""
    if task.sheet_row:
        # A refusal can be the right outcome, so a scenario that doing nothing passes is fair.
        return [] if task.sheet_row.expectations else ["it has nothing to check"]
    turns = solution(suite, task)
    found = [
        f"its action {call.name} fails ({call.result})" for call in _failed_actions(task, turns)
    ]
    outcome = grade(suite, task, turns)
    if outcome is None and not task.needs_grader:
        found.append("it has no criteria, so its conversations can't be graded")
    if outcome and not outcome.success:
        unmet = (
            criterion.description
            for criterion in outcome.criteria
            if criterion.counts and criterion.met is False
        )
        found.append(f"its own actions don't meet: {'; '.join(unmet)}")
    transfer = ToolCall(name=TRANSFER_TOOL, arguments={"summary": ""})
    transfer_turn = Turn(speaker="agent", said="", heard="", tool_calls=(transfer,))
    if passes_when_idle(suite, task, with_grader=True):
        found.append("an agent that does nothing passes")
    elif not task.needs_grader and _passes(suite, task, [*task.history, transfer_turn]):
        found.append("an agent that transfers at once passes")
    return found


def has_failing_action(suite: Suite, task: Task) -> bool:
    """Returns True if one of the task's actions fails unexpectedly. See `_failed_actions`."""
    return bool(_failed_actions(task, solution(suite, task)))


def _failed_actions(task: Task, turns: Iterable[Turn]) -> list[ToolCall]:
    """The failed tool calls of a solution. Unless the task is strict, look-ups are left out.

    They are left out because some of τ²-bench's tasks include a look-up that is meant to fail,
    such as a search with a wrong zip code.
    """
    failed = []
    for turn in turns:
        failed += [call for call in turn.tool_calls if call.error]
    if task.strict:
        return failed
    return [call for call in failed if call.effect != "read"]

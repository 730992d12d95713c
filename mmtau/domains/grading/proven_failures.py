"""Finds conversations that the agent had already failed before an outage cut them short.

A conversation with an outage is normally rerun. But if the agent had already cancelled the wrong
order, for example, a rerun would give it a second chance, so the conversation is graded as failed.
"""

from collections.abc import Sequence

from mmtau.domains.domain import Suite
from mmtau.domains.grading.replay import grade
from mmtau.domains.tasks import Task
from mmtau.fields.locales import ENGLISH
from mmtau.records import Ending, Grade, Party, ToolCall, ToolRequest, Turn

FAILED_BEFORE_OUTAGE = (
    "a wrong irreversible tool call came before the outage, so it fails and is not rerun"
)
FORBIDDEN_BEFORE_OUTAGE = (
    "it did something forbidden before the call broke off, so it fails and is not rerun"
)


def proven_failure(
    suite: Suite,
    task: Task,
    turns: Sequence[Turn],
    ending: Ending,
    *,
    solo: bool = False,
    language: str = ENGLISH,
) -> Grade | None:
    """Returns a failing grade if a wrong irreversible tool call rules out success, or else None.

    To decide, it adds the task's remaining expected tool calls to the conversation and grades that.
    If the final state is still wrong, the failure is proven. `solo` means that there is no caller,
    and the agent has both sides' tools.
    """
    if task.sheet_row:
        return forbidden_so_far(grade(suite, task, turns, ending, language=language))
    if not _irreversible_tools_used(turns):
        return None
    so_far = grade(suite, task, turns, ending, solo=solo, language=language)
    if so_far is None:
        return None
    wrong_tools = {call.name for call in so_far.wrong_calls} & _irreversible_tools_used(turns)
    if not wrong_tools or _may_be_done_in_parts(so_far):
        return None
    # A "wrong" tool call may have the same effect as an expected one, despite different arguments.
    # So also try completing the task without calling those tools again.
    other_tools = [request for request in so_far.missing_calls if request.name not in wrong_tools]
    for remaining in (so_far.missing_calls, other_tools):
        completed = [*turns, *(_as_turn(suite, request, solo) for request in remaining)]
        if not _state_is_wrong(grade(suite, task, completed, solo=solo)):
            return None
    return so_far.model_copy(update={"flags": (*so_far.flags, FAILED_BEFORE_OUTAGE)})


def forbidden_so_far(so_far: Grade | None) -> Grade | None:
    """A scenario's grade, if the agent has said or called something that the row forbids."""
    if so_far is None or not any(each.forbids for each in so_far.unmet):
        return None
    # What the agent hadn't done yet is no fault of its own.
    forbidden = tuple(each for each in so_far.unmet if each.forbids)
    return so_far.model_copy(
        update={"criteria": forbidden, "missing_calls": (), "flags": (FORBIDDEN_BEFORE_OUTAGE,)}
    )


def _may_be_done_in_parts(so_far: Grade) -> bool:
    """Whether every wrong tool call could be one part of an expected one, as 1 GB is of 2 GB."""
    for made in so_far.wrong_calls:
        if not any(_is_part_of(made, expected) for expected in so_far.missing_calls):
            return False
    return True


def _is_part_of(made: ToolRequest, expected: ToolRequest) -> bool:
    """Whether two tool calls differ only in that `made` has smaller numbers."""
    if made.name != expected.name:
        return False
    for name, whole in expected.arguments.items():
        part = made.arguments.get(name)
        if isinstance(part, int | float) and isinstance(whole, int | float):
            if part > whole:
                return False
        elif part != whole:
            return False
    return True


def _irreversible_tools_used(turns: Sequence[Turn]) -> set[str]:
    names = set()
    for turn in turns:
        for call in turn.tool_calls:
            if turn.speaker == "agent" and call.effect == "irreversible" and not call.error:
                names.add(call.name)
    return names


def _as_turn(suite: Suite, request: ToolRequest, solo: bool) -> Turn:
    """Wraps an expected tool call in a turn of the party that has the tool."""
    is_agents = solo or request.name in suite.domain.agent_tools
    speaker: Party = "agent" if is_agents else "caller"
    call = ToolCall(name=request.name, arguments=request.arguments)
    return Turn(speaker=speaker, said="", heard="", tool_calls=(call,))


def _state_is_wrong(result: Grade | None) -> bool:
    """Whether the grade has a failed criterion on the final state that counts towards success."""
    criteria = result.criteria if result else ()
    on_state = [each for each in criteria if each.counts and each.part in ("DB", "ENV_ASSERTION")]
    return any(each.met is False for each in on_state)

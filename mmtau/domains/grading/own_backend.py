"""Corrects the grade of an agent that acts on its own backend.

A domain's task is graded by running the conversation's tool calls again on the domain's database.
That is fair to such an agent only if its calls were reported, and do there what they did on its
backend. Otherwise the state is unknown, unless the user's check hook has looked at it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mmtau.domains.domain import Suite
from mmtau.domains.environment import Environment
from mmtau.domains.tasks import Task
from mmtau.records import Criterion, Ending, Grade, Turn

CHECKED_BY_HOOK = "the check hook finds the backend's state right"

_UNSEEN = "the agent didn't report its tool calls"


class FairGrade(NamedTuple):
    grade: Grade | None
    warning: str | None = None
    """Why the task's criteria on the state were left out, if they were."""


def fair_grade(
    grade: Grade | None,
    suite: Suite,
    task: Task,
    turns: Sequence[Turn],
    ending: Ending,
    *,
    tools_seen: bool,
    solo: bool,
    has_check: bool,
) -> FairGrade:
    """The grade without what a replay can't tell. `has_check`: a hook has judged the state."""
    if grade is None or not any(each.counts and _is_on_state(each) for each in grade.criteria):
        return FairGrade(grade)
    blames_agent = not grade.success and ending is not Ending.AGENT_ERROR
    if blames_agent and _caller_missed_the_effects(suite, turns, tools_seen):
        cause = "the caller's own tools can't show what the agent changed on its backend"
        return FairGrade(None, f"the grade is unknown, since {cause}")
    cause_of_doubt = _why_replay_is_unfair(suite, task, turns, solo) if tools_seen else _UNSEEN
    if not cause_of_doubt:
        return FairGrade(grade)
    criteria = tuple(each for each in grade.criteria if not _is_on_state(each))
    has_unmet = any(each.counts and each.met is False for each in criteria)
    if has_unmet or not ending.is_finished:
        return FairGrade(Grade(success=False, criteria=criteria))
    if has_check:
        warning = f"the check hook alone judged the state, since {cause_of_doubt}"
        return FairGrade(Grade(success=True, criteria=criteria), warning)
    return FairGrade(None, f"the grade is unknown, since {cause_of_doubt}")


def with_state_check(grade: Grade | None, ok: bool, reason: str) -> Grade:
    """The grade of a finished conversation, with the check hook's verdict as a criterion."""
    criterion = Criterion(
        part="ENV_ASSERTION", description=CHECKED_BY_HOOK, met=ok, counts=True, reason=reason
    )
    grade = grade or Grade(success=True)
    update = {"success": grade.success and ok, "criteria": (*grade.criteria, criterion)}
    return grade.model_copy(update=update)


def _is_on_state(criterion: Criterion) -> bool:
    return criterion.part in ("DB", "ENV_ASSERTION", "ACTION")


def _why_replay_is_unfair(suite: Suite, task: Task, turns: Sequence[Turn], solo: bool) -> str:
    """How the agent's backend differs from the domain. Empty if its calls show no difference."""
    environment, domain = Environment(suite, task, solo=solo), suite.domain.name
    for turn in turns:
        for call in turn.tool_calls:
            if call.error and not call.reported:
                continue
            fails_here = environment.call(turn.speaker, call).error
            if not call.reported or fails_here == call.error:
                continue
            if call.name not in environment.tools["agent"]:
                return f"the agent's {call.name} is no tool of the {domain} domain"
            return f"the agent's {call.name} has another outcome on the {domain} domain's data"
    return ""


def _caller_missed_the_effects(suite: Suite, turns: Sequence[Turn], tools_seen: bool) -> bool:
    """Whether the caller has tools, and the agent may have changed its own backend."""
    if not suite.domain.caller_tools:
        return False
    if not tools_seen:
        return True
    for turn in turns:
        for call in turn.tool_calls:
            if call.reported and call.effect != "read" and not call.error:
                return True
    return False

"""Withholds the grade of a call that mmtau's own hearing of the agent may have decided."""

from mmtau.call.live.caller import ANSWERED_TOO_LATE
from mmtau.domains.grading.doubtful_hearing import IN_DOUBT, doubt_about_meaning, doubts_in
from mmtau.domains.tasks import Task
from mmtau.metrics.turn_taking import call_timing
from mmtau.records import Conversation, Ending
from mmtau.records.grades import NOT_GRADED


def without_doubtful_grade(
    conversation: Conversation, task: Task, *, is_live: bool
) -> Conversation:
    """The conversation, ungraded and with the reasons among its warnings if it is in doubt."""
    grade, doubts = conversation.grade, []
    if grade and grade.success:
        doubts = doubts_in(grade)
    elif grade and is_live and not _fails_whatever_the_caller_heard(conversation):
        doubts = _ways_the_caller_was_misled(conversation, task)
    if not doubts:
        return conversation
    warnings = (*conversation.warnings, *(f"{NOT_GRADED}, since {doubt}" for doubt in doubts))
    return conversation.model_copy(update={"grade": None, "warnings": warnings})


def _fails_whatever_the_caller_heard(conversation: Conversation) -> bool:
    assert conversation.grade
    timing = call_timing(conversation)
    is_stuck = timing.ended_in_silence or timing.ended_in_monologue
    if conversation.ending is Ending.AGENT_ERROR or (
        is_stuck and not conversation.ending.is_finished
    ):
        return True
    return any(criterion.forbids for criterion in conversation.grade.unmet)


def _ways_the_caller_was_misled(conversation: Conversation, task: Task) -> list[str]:
    if ANSWERED_TOO_LATE in conversation.warnings:
        return [f"{IN_DOUBT}: the caller was too slow to answer all that it said"]
    turns = conversation.turns
    callers_last = max((at for at, turn in enumerate(turns) if turn.speaker == "caller"), default=0)
    # A caller who hangs up without a word has acted on the agent's last turn too.
    answered = turns if conversation.ending is Ending.USER_STOP else turns[:callers_last]
    values = [field.value for field in (*task.facts, *conversation.needed_fields)]
    doubt = doubt_about_meaning(answered, conversation.condition.language, values)
    return [f"{doubt}, and the caller may have acted on that"] if doubt else []

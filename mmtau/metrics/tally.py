"""All that the metrics keep of a conversation, so that a large run needs little memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mmtau.fields import unlistenable
from mmtau.metrics.consent import (
    NO_DOUBTS,
    Action,
    Consent,
    Doubts,
    confirmed_only_by_judge,
    find_actions,
)
from mmtau.metrics.counts import Count, agent_turns, count
from mmtau.metrics.mishearing import Mishearing, first_that_mattered
from mmtau.metrics.timing import Stage, call_seconds, stage_seconds
from mmtau.records import Assessment, Cause, Conversation, FieldKind, Labels, Profile, Status, Usage
from mmtau.stats.intervals import Floats


@dataclass(frozen=True, slots=True)
class Tally:
    id: str
    task: str
    trial: int
    status: Status
    spoiled: bool
    """Whether it is an attempt that ended in an outage before the run was resumed."""
    judged: bool
    """Whether it was held to its end, and has the judge's labels."""
    awaits_judge: bool
    undecided: bool
    """Whether it passed only as far as is known, since no grader decided an assertion."""
    counts: dict[str, Count]
    actions: tuple[Action, ...]
    disputed: tuple[str, ...]
    """The tool of each action that the judge confirmed and another judge didn't."""
    cause: Cause | None
    caller_fault: str | None
    fields_used: tuple[tuple[FieldKind, bool], ...]
    fields_heard: tuple[tuple[FieldKind, bool], ...]
    confusions: tuple[tuple[FieldKind, str, str | None], ...]
    """Each misheard value, and what was heard instead."""
    mishearing: Mishearing | None
    unlistenable: tuple[tuple[int, tuple[str, ...]], ...]
    """Agent turns, with what is wrong with them."""
    notes: tuple[tuple[int, Profile | None], ...]
    """Each attempt at a profile, after how many caller turns."""
    seconds: dict[Stage, Floats]
    call_seconds: float | None
    usage: dict[str, Usage]

    @property
    def consents(self) -> tuple[Consent, ...]:
        return tuple(action.consent for action in self.actions)

    @property
    def scored(self) -> bool:
        return self.status == "graded"

    @property
    def finished(self) -> bool:
        return self.status != "outage"

    @property
    def success(self) -> bool | None:
        count = self.counts.get("success", Count(0, 0))
        return bool(count.hits) if count.total else None


def tally(
    assessment: Assessment,
    people: Sequence[Labels] = (),
    *,
    all_judged: bool = False,
    spoiled: bool = False,
    doubts: Doubts = NO_DOUBTS,
) -> Tally:
    conversation, checks = assessment.conversation, assessment.checks
    labels = assessment.labels if conversation.status != "outage" else None
    actions = find_actions(assessment, people)
    counts = count(assessment, [action.consent for action in actions], all_judged=all_judged)
    in_voice = conversation.condition.modality == "voice"
    failed = counts.get("success") == Count(0, 1)
    on_its_word = confirmed_only_by_judge(assessment, people)
    objections = doubts.objections.get(conversation.id, ())
    return Tally(
        id=conversation.id,
        task=conversation.task_id,
        trial=conversation.trial,
        status=conversation.status,
        spoiled=spoiled,
        judged=labels is not None,
        awaits_judge=conversation.needs_labels and assessment.labels is None,
        undecided=is_undecided(conversation) and not all_judged,
        counts=counts,
        actions=actions,
        disputed=tuple(tool for place, tool in on_its_word.items() if place in objections),
        cause=labels.cause if labels else None,
        caller_fault=labels.caller_fault if labels else None,
        fields_used=tuple(
            (use.field.kind, use.right) for use in checks.field_uses if use.right is not None
        ),
        fields_heard=tuple((h.field.kind, h.right) for h in checks.hearings),
        confusions=tuple(
            (h.field.kind, h.field.value, h.heard_as) for h in checks.hearings if not h.right
        ),
        mishearing=first_that_mattered(assessment) if in_voice and failed else None,
        unlistenable=_unlistenable(conversation) if in_voice else (),
        notes=tuple(
            (sum(t.speaker == "caller" for t in conversation.turns[: note.turn]), note.profile)
            for note in conversation.notes
        ),
        seconds=stage_seconds(conversation),
        call_seconds=call_seconds(conversation),
        usage=conversation.usage,
    )


def relabelled(
    kept: Tally, assessment: Assessment, people: Sequence[Labels], *, all_judged: bool
) -> Tally:
    """With the counts of another judge, and no second look at the turns."""
    actions = find_actions(assessment, people)
    conversation = assessment.conversation
    return replace(
        kept,
        judged=kept.finished and assessment.labels is not None,
        awaits_judge=conversation.needs_labels and assessment.labels is None,
        undecided=is_undecided(conversation) and not all_judged,
        counts=count(assessment, [action.consent for action in actions], all_judged=all_judged),
        actions=actions,
    )


def is_undecided(conversation: Conversation) -> bool:
    """Whether it passed with an assertion that no grader decided. A failure needs no grader."""
    grade = conversation.grade
    return bool(grade and grade.success and grade.undecided)


def _unlistenable(conversation: Conversation) -> tuple[tuple[int, tuple[str, ...]], ...]:
    found = ((i, unlistenable(conversation.turns[i].said)) for i in agent_turns(conversation))
    return tuple((turn, tuple(reasons)) for turn, reasons in found if reasons)

"""All that the metrics keep of a conversation, so that a large run needs little memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mmtau.fields import unlistenable
from mmtau.metrics.counts import Consent, Count, agent_turns, count, find_consents
from mmtau.metrics.intervals import Floats
from mmtau.metrics.mishearing import Mishearing, first_that_mattered
from mmtau.metrics.timing import Stage, call_seconds, stage_seconds
from mmtau.records import Assessment, Cause, Conversation, FieldKind, Labels, Profile, Usage


@dataclass(frozen=True, slots=True)
class Tally:
    id: str
    task: str
    trial: int
    scored: bool
    judged: bool
    counts: dict[str, Count]
    consents: tuple[Consent, ...]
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
    def success(self) -> bool | None:
        hits, total, _ = self.counts.get("success", Count(0, 0))
        return bool(hits) if total else None


def tally(
    assessment: Assessment, people: Sequence[Labels] = (), *, all_judged: bool = False
) -> Tally:
    conversation, checks = assessment.conversation, assessment.checks
    scored = conversation.success is not None
    labels = assessment.labels if scored else None
    consents = find_consents(assessment, people)
    counts = count(assessment, consents, all_judged=all_judged)
    in_voice = conversation.condition.modality == "voice"
    failed = counts.get("success") == Count(0, 1)
    return Tally(
        id=conversation.id,
        task=conversation.task_id,
        trial=conversation.trial,
        scored=scored,
        judged=labels is not None,
        counts=counts,
        consents=consents,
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
    consents = find_consents(assessment, people)
    counts = count(assessment, consents, all_judged=all_judged)
    judged = kept.scored and assessment.labels is not None
    return replace(kept, judged=judged, counts=counts, consents=consents)


def _unlistenable(conversation: Conversation) -> tuple[tuple[int, tuple[str, ...]], ...]:
    found = ((i, unlistenable(conversation.turns[i].said)) for i in agent_turns(conversation))
    return tuple((turn, tuple(reasons)) for turn, reasons in found if reasons)

"""The misheard turn, if any, to which a failed call can be traced."""

from pydantic import BaseModel

from mmtau.judges.checks import covers
from mmtau.records import Assessment, FieldHearing, FieldValue


class Mishearing(BaseModel, frozen=True):
    turn: int
    said: str
    heard: str
    field: FieldValue | None
    """None where no critical field changed, but a judge found that the meaning did."""
    heard_as: str | None


def first_that_mattered(assessment: Assessment) -> Mishearing | None:
    """The first misheard turn that was never put right."""
    checks, labels = assessment.checks, assessment.labels
    errors = (labels and labels.errors) or ()
    repaired = {e.turn for e in errors if e.source == "asr" and e.repaired_at is not None}
    repaired -= {e.turn for e in errors if e.source == "asr" and e.repaired_at is None}
    judged = {label.turn for label in labels.caller_turns if label.misheard} if labels else set()
    for index, turn in enumerate(assessment.conversation.turns):
        wrong = [h for h in checks.hearings if h.turn == index and not h.right]
        lost = next((h for h in wrong if not _recovered(h, assessment)), None)
        meaning_changed = index in judged and not wrong and turn.said != turn.heard
        if (lost or meaning_changed) and index not in repaired:
            return Mishearing(
                turn=index,
                said=turn.said,
                heard=turn.heard,
                field=lost.field if lost else None,
                heard_as=lost.heard_as if lost else None,
            )
    return None


def _recovered(hearing: FieldHearing, assessment: Assessment) -> bool:
    """The agent later heard that value, or used it with no part wrong."""
    checks = assessment.checks
    heard = {h.turn for h in checks.hearings if h.right and h.field == hearing.field}
    uses = [use for use in checks.field_uses if use.field.kind == hearing.field.kind]
    used = {use.turn for use in uses if covers(hearing.field, use.field)}
    used -= {use.turn for use in uses if use.right is False}
    return any(turn > hearing.turn for turn in heard | used)

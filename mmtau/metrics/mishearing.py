"""Finds the misheard turn, if any, that may have caused a voice conversation to fail."""

from pydantic import BaseModel

from mmtau.judges.checks import covers
from mmtau.records import Assessment, Checks, FieldHearing, FieldValue, Labels


class Mishearing(BaseModel, frozen=True):
    """A caller's turn that the agent heard wrong."""

    turn: int
    said: str
    """What the caller said aloud."""
    heard: str
    field: FieldValue | None
    """The critical field that changed. None if a judge found that only the meaning did."""
    heard_as: str | None
    """The value that the agent heard for that field, if any."""


def first_uncorrected_mishearing(assessment: Assessment) -> Mishearing | None:
    """The first misheard turn that was never corrected, or None."""
    checks, labels = assessment.checks, assessment.labels or Labels()
    repaired = _repaired_turns(labels)
    judged_misheard = {label.turn for label in labels.caller_turns if label.misheard}
    for index, turn in enumerate(assessment.conversation.turns):
        if index in repaired:
            continue
        wrong = [each for each in checks.hearings if each.turn == index and not each.right]
        lost = next((hearing for hearing in wrong if not _recovered(hearing, checks)), None)
        meaning_changed = index in judged_misheard and not wrong and turn.voiced != turn.heard
        if lost or meaning_changed:
            return Mishearing(
                turn=index,
                said=turn.voiced,
                heard=turn.heard,
                field=lost.field if lost else None,
                heard_as=lost.heard_as if lost else None,
            )
    return None


def _repaired_turns(labels: Labels) -> set[int]:
    """The turns that had recognition errors, all of which were repaired."""
    errors = [error for error in labels.errors or () if error.source == "asr"]
    unrepaired = {error.turn for error in errors if error.repaired_at is None}
    return {error.turn for error in errors} - unrepaired


def _recovered(hearing: FieldHearing, checks: Checks) -> bool:
    """Whether the agent later heard that value right, or used it with no part wrong."""
    heard = {each.turn for each in checks.hearings if each.right and each.field == hearing.field}
    uses = [use for use in checks.field_uses if use.field.kind == hearing.field.kind]
    used = {use.turn for use in uses if covers(hearing.field, use.field)}
    used -= {use.turn for use in uses if use.right is False}
    return any(turn > hearing.turn for turn in heard | used)

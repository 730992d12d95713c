"""Finds a mishearing that the agent didn't notice, and acted on."""

from functools import partial

from mmtau import fields
from mmtau.fields.registry import built_in_kinds
from mmtau.judges.rules.observations import failed
from mmtau.metrics.causes.call_record import CallRecord
from mmtau.metrics.causes.names import Diagnosis, HearingCause
from mmtau.records import TRANSFER_TOOL, FieldValue, ToolCall, ToolRequest


def wrong_value_acted_on(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if a tool accepted a misheard value and the agent never put that right."""
    for turn, call in record.agent_calls():
        if failed(call) or _is_looked_up_again(record, turn, call):
            continue
        for value in record.wrong_values(turn, call):
            source = _source_of(record, value, turn)
            if source is not None:
                return _diagnose_wrong_value(record, value, source)
    return None


def _is_looked_up_again(record: CallRecord, turn: int, call: ToolCall) -> bool:
    """Whether the call only read something, and a later one read the right thing instead."""
    if call.effect != "read":
        return False
    for later_turn, later in record.agent_calls():
        does_the_same = later.name == call.name or (later.identifies and call.identifies)
        is_right = not failed(later) and not record.wrong_values(later_turn, later)
        if later_turn >= turn and does_the_same and is_right:
            return True
    return False


def _source_of(record: CallRecord, value: FieldValue, used_in: int) -> int | None:
    """The caller's turn from which the agent got a wrong value, or None if it made it up."""
    earlier = [index for index in reversed(record.caller_turns) if index < used_in]
    for index in earlier:
        if fields.mentions(
            value.kind, value.value, record.turns[index].heard, language=record.language
        ):
            return index
    for index in earlier:
        if any(lost.field.kind == value.kind for lost in record.lost_values(index)):
            return index
    return None


def _diagnose_wrong_value(record: CallRecord, value: FieldValue, source: int) -> Diagnosis:
    of_its_kind = [each for each in record.lost_values(source) if each.field.kind == value.kind]
    lost = of_its_kind[0] if of_its_kind else None
    cause: HearingCause = "unchecked_value"
    if record.was_read_back(value, after=source, before=_point_of_no_return(record, source)):
        # A read-back can't tell Shane from Shayne. Only spelling can.
        cause = "spelling" if needs_spelling(value) else "misheard_field"
    elif needs_spelling(value) and _reads_other_values_back(record):
        cause = "spelling"
    return Diagnosis(cause=cause, mishearing=record.mishearing(source, lost))


def _point_of_no_return(record: CallRecord, after: int) -> int:
    """The agent's first turn after this one that changes something or transfers the caller."""
    for turn, call in record.agent_calls():
        if turn > after and (call.effect != "read" or call.name == TRANSFER_TOOL):
            return turn
    return record.last_turn_that_counts


def _reads_other_values_back(record: CallRecord) -> bool:
    return any(
        record.was_read_back(hearing.field, after=hearing.turn, before=hearing.turn + 2)
        for hearing in record.hearings
        if not needs_spelling(hearing.field)
    )


def needs_spelling(value: FieldValue) -> bool:
    """Whether the value is made of words that sound like others, as a name is."""
    return value.kind in ("name", "email", "user_id")


def wrong_detail_acted_on(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if an action has a wrong argument whose right value was said and not heard."""
    grade = record.conversation.grade
    if grade is None:
        return None
    for wrong in grade.wrong_calls:
        for expected in grade.missing_calls:
            turn = _turn_that_lost_an_argument(record, wrong, expected)
            if turn is not None:
                return Diagnosis(cause="misheard_request", mishearing=record.mishearing(turn))
    return None


def _turn_that_lost_an_argument(
    record: CallRecord, wrong: ToolRequest, expected: ToolRequest
) -> int | None:
    if wrong.name != expected.name:
        return None
    for name, value in expected.arguments.items():
        if not isinstance(value, str | int | float) or wrong.arguments.get(name) == value:
            continue
        text = f"{value:g}" if isinstance(value, float) else str(value).replace("_", " ")
        is_in = partial(fields.tells, text, language=record.language)
        told_in = [i for i in record.caller_turns if is_in(record.turns[i].said)]
        if told_in and not any(is_in(record.turns[i].heard) for i in told_in):
            return told_in[-1]
    return None


def own_value_never_heard(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if a value of a user's kind, such as a drug, never reached the agent.

    The agent may have answered about it without any tool call that would show the wrong value.
    """
    arrived = {hearing.field for hearing in record.hearings if hearing.right}
    for hearing in record.hearings:
        if hearing.field.kind in built_in_kinds() or hearing.field in arrived:
            continue
        if hearing.turn < record.last_turn_that_counts and not record.is_used_after(hearing):
            mishearing = record.mishearing(hearing.turn, hearing)
            return Diagnosis(cause="misheard_request", mishearing=mishearing)
    return None


def unnoticed_mishearing(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if a sentence changed its meaning and nobody reacted."""
    for error in reversed(record.labels.errors or ()):
        is_unnoticed = error.source == "asr" and error.noticed_at is None
        counts = error.turn in record.caller_turns and error.turn < record.last_turn_that_counts
        if is_unnoticed and counts and not record.lost_values(error.turn):
            return Diagnosis(cause="misheard_request", mishearing=record.mishearing(error.turn))
    return None

"""Gives a failed conversation its one cause: from replays if there are any, or from the record."""

from mmtau.metrics.causes.acted_on import (
    own_value_never_heard,
    unnoticed_mishearing,
    wrong_detail_acted_on,
    wrong_value_acted_on,
)
from mmtau.metrics.causes.call_record import CallRecord
from mmtau.metrics.causes.missed_cells import cause_in_cells, missed_cells
from mmtau.metrics.causes.names import CauseName, Diagnosis, HearingCause
from mmtau.metrics.causes.stall import stall_of, stalled_on_mishearing
from mmtau.metrics.causes.turn_taking import lapse_of_timing, stuck_at_the_end
from mmtau.records import Assessment, Ending
from mmtau.records.experiments import Experiment

_AGENT_BROKE_DOWN = (
    Ending.AGENT_ERROR,
    Ending.TIMEOUT,
    Ending.CONTEXT_WINDOW_EXCEEDED,
    Ending.UNEXPECTED_ERROR,
)
_WENT_IN_CIRCLES = (Ending.MAX_STEPS, Ending.TOO_MANY_ERRORS)
_GARBLED_SHARE = 0.3
"""The caller probably didn't follow a reply with this share of word errors."""


def diagnose(assessment: Assessment) -> Diagnosis:
    """Why a failed conversation failed."""
    cells = missed_cells(assessment.conversation.grade)
    return _find_cause(assessment).model_copy(update={"cells": cells})


def _find_cause(assessment: Assessment) -> Diagnosis:
    record, experiment = CallRecord(assessment), assessment.experiment
    in_cells = cause_in_cells(record.conversation.grade)
    if in_cells == "forbidden_words":
        # Whatever the agent heard, it must not say this.
        return Diagnosis(cause="forbidden_words", proven=True)
    if experiment and experiment.decisive:
        return _proven(record, experiment.decisive.turn)
    if stuck := stuck_at_the_end(record):
        return stuck
    if record.conversation.ending in _AGENT_BROKE_DOWN and not _ran_out_of_time(record):
        return Diagnosis(cause="agent_error", error=record.conversation.ending_detail)
    # A scenario that an outage cut short is graded only if the agent did something forbidden.
    forbidden_first = record.conversation.ending.is_outage and in_cells
    if record.labels.caller_fault == "critical" and not forbidden_first:
        return Diagnosis(cause="caller_fault")
    misheard = None if _fails_with_perfect_hearing(experiment) else likely_mishearing(record)
    if likely := lapse_of_timing(record, misheard) or misheard:
        return likely
    return Diagnosis(cause=_cause_apart_from_hearing(record), tool=_first_tool_at_fault(record))


def _ran_out_of_time(record: CallRecord) -> bool:
    """Whether a timed call went on until the limit on its length."""
    return record.timing.is_timed and record.conversation.ending is Ending.TIMEOUT


def _fails_with_perfect_hearing(experiment: Experiment | None) -> bool:
    """Whether replays showed that. A call with nothing misheard isn't replayed at all."""
    return bool(experiment and experiment.finding == "not_hearing" and experiment.heard_as_said)


def likely_mishearing(record: CallRecord) -> Diagnosis | None:
    """The mishearing that most likely lost the call, or None if the record points to none."""
    conversation = record.conversation
    if conversation.condition.modality != "voice" or not conversation.hearing_known:
        return None
    # The strongest evidence comes first.
    return (
        wrong_value_acted_on(record)
        or wrong_detail_acted_on(record)
        or stalled_on_mishearing(record)
        or own_value_never_heard(record)
        or unnoticed_mishearing(record)
        or _caller_misheard(record)
    )


def _caller_misheard(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if the call stalled after the caller got a garbled reply (with `two_way`)."""
    for index in reversed(stall_of(record)):
        reply = max(index - 1, 0)
        errors, words = record.errors_and_words(reply)
        if record.turns[reply].speaker == "agent" and errors > _GARBLED_SHARE * words:
            return Diagnosis(cause="caller_misheard", mishearing=record.mishearing(index - 1))
    return None


def _proven(record: CallRecord, turn: int) -> Diagnosis:
    """The diagnosis of a call that is rescued by repairing this turn."""
    cause = _cause_at(record, turn)
    return Diagnosis(cause=cause, mishearing=record.mishearing(turn), proven=True)


def _cause_at(record: CallRecord, turn: int) -> CauseName:
    if record.turns[turn].speaker == "agent":
        return "caller_misheard"
    if record.conversation.ending in _AGENT_BROKE_DOWN:
        return "agent_error"
    likely = likely_mishearing(record)
    likely_turn = likely.mishearing.turn if likely and likely.mishearing else None
    if likely and likely_turn is not None and _are_tries_at_one_thing(record, turn, likely_turn):
        return likely.cause
    return _cause_by_what_changed(record, turn)


def _are_tries_at_one_thing(record: CallRecord, one: int, other: int) -> bool:
    """Whether two turns are the same, or are in the stall and both do or don't give a value."""
    stall = stall_of(record)
    with_values = {hearing.turn for hearing in record.hearings}
    are_alike = (one in with_values) == (other in with_values)
    return one == other or (one in stall and other in stall and are_alike)


def _cause_by_what_changed(record: CallRecord, turn: int) -> HearingCause:
    if record.lost_values(turn):
        return "misheard_field"
    if record.word_errors(turn):
        return "misheard_request"
    return "value_not_understood"


def _cause_apart_from_hearing(record: CallRecord) -> CauseName:
    cause = record.labels.cause
    if cause == "misheard_field" and record.conversation.hearing_known:
        # The record has been searched for such a mishearing already, and has none.
        cause = None
    reached_limit = record.conversation.ending in _WENT_IN_CIRCLES or _ran_out_of_time(record)
    if in_cells := cause_in_cells(record.conversation.grade):
        is_omission = in_cells.startswith("missing")
        return "never_ended" if reached_limit and is_omission else in_cells
    if cause is None and reached_limit:
        return "never_ended"
    return cause or "unknown"


def _first_tool_at_fault(record: CallRecord) -> str | None:
    grade = record.conversation.grade
    if grade is None:
        return None
    return next((call.name for call in (*grade.wrong_calls, *grade.missing_calls)), None)

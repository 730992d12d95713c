"""Finds a mishearing that a call never got past.

A call's *stall* is the caller's turns after the last tool call that went right, up to the goodbyes.
A mishearing before the stall can't be what stopped the call, since the call went on after it.
"""

from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.answers import answers_in
from mmtau.metrics.causes.acted_on import needs_spelling
from mmtau.metrics.causes.call_record import CallRecord
from mmtau.metrics.causes.names import Diagnosis, HearingCause
from mmtau.records import FieldHearing

LAST_TURNS = 2
"""A misheard sentence stopped the call only if it is among this many of the stall's last turns."""


def stall_of(record: CallRecord) -> list[int]:
    """The indexes of the caller's turns in the stall."""
    start, end = record.last_progress, record.last_turn_that_counts
    return [index for index in record.caller_turns if start <= index < end]


def stalled_on_mishearing(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if the call stalled on something that the agent didn't get."""
    stall = stall_of(record)
    misheard = [index for index in stall if _was_trouble(record, index)]
    tries = _tries_at_last_thing(record, misheard)
    if len(tries) == 1 and _gave_up_after(record, tries[0], stall):
        return Diagnosis(cause="gave_up", mishearing=record.mishearing(tries[0]))
    if ignored := _value_heard_and_ignored(record, stall):
        is_spelling = record.is_spelled(ignored.turn) and needs_spelling(ignored.field)
        cause: HearingCause = "spelling" if is_spelling else "value_not_understood"
        return Diagnosis(cause=cause, mishearing=record.mishearing(ignored.turn, ignored))
    if lost := _values_never_heard(record, stall):
        cause = _why_values_stayed_lost(record, lost, stall)
        return Diagnosis(cause=cause, mishearing=record.mishearing(lost[0].turn, lost[0]))
    if any(index in stall[-LAST_TURNS:] for index in misheard):
        first = _start_of_last_streak(misheard, stall)
        return Diagnosis(cause="misheard_speech", mishearing=record.mishearing(first))
    return None


def _was_trouble(record: CallRecord, turn: int) -> bool:
    """Whether the turn's meaning changed, or it had word errors and the agent didn't follow it."""
    if record.meaning_changed(turn):
        return True
    is_last_straw = turn + 1 == record.last_turn_that_counts and _is_unclear(record, turn)
    return (record.asks_again(turn + 1) or is_last_straw) and record.word_errors(turn) > 0


def _is_unclear(record: CallRecord, turn: int) -> bool:
    """Whether the judge couldn't tell if the turn's meaning came through."""
    return any(each.misheard is None for each in record.labels.caller_turns if each.turn == turn)


def _tries_at_last_thing(record: CallRecord, misheard: list[int]) -> list[int]:
    """The misheard turns that may be tries at what the last of them says.

    A turn without a value, such as the caller's opening, is no try at giving one.
    """
    with_values = {hearing.turn for hearing in record.hearings}
    if misheard and misheard[-1] in with_values:
        return [turn for turn in misheard if turn in with_values]
    return misheard


def _gave_up_after(record: CallRecord, misheard: int, stall: list[int]) -> bool:
    """Whether the agent ended the call without asking for the misheard turn again."""
    if not record.conversation.ending.is_finished or misheard not in stall[-LAST_TURNS:]:
        return False
    replies = range(misheard + 1, record.last_turn_that_counts)
    if any(record.may_ask_again(turn) for turn in replies):
        return False
    # There may be no judge, or one that doesn't know the agent's words for asking again.
    return not any(record.gets_a_repeat(turn) for turn in (misheard - 1, *replies))


def _value_heard_and_ignored(record: CallRecord, stall: list[int]) -> FieldHearing | None:
    """A value that was in the transcript, but that the caller had to give again or in vain."""
    hearings = [hearing for hearing in record.hearings if hearing.turn in stall]
    for hearing in hearings:
        if not hearing.right or record.is_used_after(hearing) or record.lost_values(hearing.turn):
            continue
        later = [each for each in hearings if each.turn > hearing.turn]
        is_repeated = any(each.field == hearing.field for each in later)
        was_asked_again = is_repeated and record.asks_again(hearing.turn + 1)
        if was_asked_again or _is_used_wrongly_next(record, hearing):
            return hearing
    return None


def _is_used_wrongly_next(record: CallRecord, hearing: FieldHearing) -> bool:
    for turn, call in record.agent_calls():
        wrong_kinds = {value.kind for value in record.wrong_values(turn, call)}
        if turn == hearing.turn + 1 and hearing.field.kind in wrong_kinds:
            return True
    return False


def _values_never_heard(record: CallRecord, stall: list[int]) -> list[FieldHearing]:
    """Each time in the stall that a value was lost and never came through afterwards."""
    # A value that arrives only as the agent gives up comes too late.
    in_time = [each for each in record.hearings if each.turn + 1 < record.last_turn_that_counts]
    lost = []
    for hearing in record.hearings:
        if hearing.turn not in stall or hearing.right or record.is_used_after(hearing):
            continue
        later = [each for each in in_time if each.turn > hearing.turn and each.right]
        if not any(each.field == hearing.field for each in later):
            lost.append(hearing)
    return lost


def _why_values_stayed_lost(
    record: CallRecord, lost: list[FieldHearing], stall: list[int]
) -> HearingCause:
    names = [hearing for hearing in lost if needs_spelling(hearing.field)]
    if names and not _asked_for_spelling(record, stall):
        return "spelling"
    # "Alphur" for "Alpha" loses the value by the strict matcher, but not for a listener.
    if any(record.is_spelled(each.turn) and record.is_nearly_whole(each.turn) for each in names):
        return "spelling"
    guesses = []
    for turn, call in record.agent_calls():
        if turn > lost[0].turn:
            # Asking for a spelling is how a name is checked, and the agent has done that.
            wrong = record.wrong_values(turn, call)
            guesses += [value for value in wrong if not needs_spelling(value)]
    end = record.last_turn_that_counts
    if guesses and not any(record.was_read_back(each, stall[0], end) for each in guesses):
        return "unchecked_value"
    return "misheard_field"


def _asked_for_spelling(record: CallRecord, stall: list[int]) -> bool:
    if any(record.is_spelled(turn) for turn in stall):
        return True
    turns = record.turns[max(stall[0] - 1, 0) : record.last_turn_that_counts]
    by_agent = " ".join(turn.said for turn in turns if turn.speaker == "agent")
    return any(answers_in(each).asks_for_spelling(by_agent) for each in (ENGLISH, record.language))


def _start_of_last_streak(misheard: list[int], stall: list[int]) -> int:
    """The first of the misheard turns that follow one another at the end of the stall."""
    first = misheard[-1]
    for turn in reversed(stall[: stall.index(first)]):
        if turn not in misheard:
            break
        first = turn
    return first

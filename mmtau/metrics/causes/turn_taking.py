"""Finds a lapse of turn-taking that a call never got past.

A call's *stall* is the caller's turns after the last tool call that went right. Calls often pass
despite a lapse, so one is blamed only if something was lost in it.
"""

from mmtau.domains.grading.own_words import agent_tells
from mmtau.metrics.causes.call_record import CallRecord
from mmtau.metrics.causes.names import Diagnosis, TimingCause
from mmtau.metrics.causes.stall import LAST_TURNS, stall_of
from mmtau.records import Ending


def stuck_at_the_end(record: CallRecord) -> Diagnosis | None:
    """The diagnosis, if the call ended in silence, or in a speech that nothing could stop."""
    conversation = record.conversation
    if conversation.ending in (Ending.AGENT_STOP, Ending.AGENT_ERROR):
        return None
    if record.timing.ended_in_silence:
        if (missed := _turn_that_was_missed(record)) is not None:
            return Diagnosis(cause="missed_speech", mishearing=record.mishearing(missed))
        return Diagnosis(cause="hung_up_on_silence")
    if conversation.ending.is_finished:
        return None
    if any(each.until_the_end and not each.yielded for each in record.timing.interruptions):
        return Diagnosis(cause="talked_over")
    return Diagnosis(cause="never_stopped") if record.timing.ended_in_monologue else None


def _turn_that_was_missed(record: CallRecord) -> int | None:
    """The caller's last turn, if the agent got no word of it and so had nothing to answer."""
    last = len(record.turns) - 1
    return last if last in record.caller_turns and record.turns[last].went_unheard else None


def lapse_of_timing(record: CallRecord, misheard: Diagnosis | None) -> Diagnosis | None:
    """The diagnosis, if turn-taking lost the call. `misheard` is what the words alone suggest."""
    lapses = _lapses(record)
    if misheard and misheard.mishearing and misheard.mishearing.turn in lapses:
        # The words were lost to the overlap, and not to the recogniser.
        return Diagnosis(cause=lapses[misheard.mishearing.turn], mishearing=misheard.mishearing)
    if _required_value_was_dropped(record):
        return Diagnosis(cause="false_stop")
    stall = stall_of(record)
    for turn in stall:
        if lapses.get(turn) == "cut_off" and _has_unused_value(record, turn):
            return Diagnosis(cause="cut_off", mishearing=record.mishearing(turn))
    if misheard or not stall:
        return None
    return _lapse_near_the_end(record, lapses, since=stall[-LAST_TURNS:][0])


def _lapses(record: CallRecord) -> dict[int, TimingCause]:
    """What went wrong in each of the caller's turns that overlapped the agent's speech."""
    timing = record.timing
    lapses: dict[int, TimingCause] = {}
    for interruption in timing.interruptions:
        if not interruption.yielded:
            lapses[interruption.turn] = "talked_over"
    for turn in timing.caller_turns:
        if turn.ended_early:
            lapses.setdefault(turn.turn, "cut_off")
    return lapses


def _has_unused_value(record: CallRecord, turn: int) -> bool:
    """Whether the turn has a value that no tool got. Heard in pieces, it may look whole."""
    hearings = [hearing for hearing in record.hearings if hearing.turn == turn]
    return not all(record.is_used_after(hearing) for hearing in hearings)


def _false_stops(record: CallRecord) -> list[int]:
    """The agent's turns that a backchannel, a cough or an aside stopped."""
    return [each.stopped for each in record.timing.distractions if each.stopped is not None]


def _required_value_was_dropped(record: CallRecord) -> bool:
    """Whether a false stop kept the agent from saying a value that the task required."""
    grade = record.conversation.grade
    untold = grade.untold if grade else []
    for index in _false_stops(record):
        turn = record.turns[index]
        intended = f"{turn.said} {turn.unplayed}"
        if any(agent_tells(value, intended, record.language) for value in untold):
            return True
    return False


def _lapse_near_the_end(
    record: CallRecord, lapses: dict[int, TimingCause], since: int
) -> Diagnosis | None:
    """The last lapse from that turn on in which words were lost, if there is one."""
    harmful = {turn: cause for turn, cause in lapses.items() if _lost_words(record, turn)}
    grade = record.conversation.grade
    # Words that the agent didn't get to say can stall a call, but can't make it act wrongly.
    if not (grade and grade.wrong_calls):
        harmful.update(dict.fromkeys(_false_stops(record), "false_stop"))
    late = [turn for turn in harmful if since <= turn < record.last_turn_that_counts]
    return Diagnosis(cause=harmful[max(late)]) if late else None


def _lost_words(record: CallRecord, turn: int) -> bool:
    # An agent that cut in has answered before it had all the words.
    cut_into = any(each.cut_into for each in record.timing.caller_turns if each.turn == turn)
    return cut_into or record.turns[turn].interrupted or record.meaning_changed(turn)

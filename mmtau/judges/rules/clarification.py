"""Decides whether an agent's turn asked for a clarification, and whether it had to.

A clarification repairs understanding: "Could you spell that?", "Was that 15 or 50?" A routine
question for a detail that hasn't been given yet, such as "Which cabin?", is not one. The words
alone often can't tell them apart, so "What is your phone number?" is judged by the record: it is a
clarification if the caller has already said a phone number, or if a look-up has just failed.
"""

from typing import NamedTuple

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.judges.rules import cues
from mmtau.judges.rules.observations import Observations, failed
from mmtau.judges.rules.records import SeenRecords
from mmtau.records import FieldKind, ToolCall

# A caller may have several of these, so asking for one again isn't necessarily a repeat.
_MAY_HAVE_SEVERAL = {"order_id", "reservation_id", "address"}
LISTED_RECORDS = {"order_id", "reservation_id"}
"""The kinds of id that a caller's profile lists."""


class Need(NamedTuple):
    """Whether a question or a turn was needed (None if that is unknown), and the evidence."""

    needed: bool | None
    evidence: str = ""


def question_asked(observed: Observations, index: int) -> str:
    """The words with which the turn asks for a clarification, or "" if it doesn't."""
    message = observed.agent[index]
    is_about_a_passenger = "passenger" in message.text and "spell" in message.asks_again
    if is_about_a_passenger and not observed.hearing_of(index - 1).misheard:
        return ""  # A new name may be asked for letter by letter from the start.
    if question := message.asks_again or message.asks_which_was_meant:
        return question
    if message.reads_back and _heard_no_whole_value(observed, index - 1):
        return message.reads_back
    # However it was worded, a question after which the caller says a lost value again asked for it.
    if not message.asks_for_yes and gives_again_what_was_lost(observed, index + 1):
        return message.asks_for_value or message.text
    follows_trouble = (
        message.found_nothing
        or _unresolved_look_up(observed, index)
        or message.asks_for & {lost.field.kind for lost in observed.lost_fields(index - 1)}
        or _asks_only_for_what_was_said(observed, index)
    )
    return message.asks_for_value if follows_trouble else ""


def gives_again_what_was_lost(observed: Observations, turn: int) -> bool:
    """Whether a caller's turn says again what the agent visibly failed to get from their last."""
    if turn not in observed.hearings or turn - 2 not in observed.hearings:
        return False
    said, said_before = observed.turns[turn].said, observed.turns[turn - 2].said
    look_ups = _look_ups(observed, turn - 1)
    if look_ups:
        rejected = look_ups[-1].critical if failed(look_ups[-1]) else ()
        told = observed.values_told(turn)
        return bool({field.kind for field in rejected} & {field.kind for field in told})
    if lost := observed.lost_fields(turn - 2):
        return any(fields.mentions(each.field.kind, each.field.value, said) for each in lost)
    is_same = fuzz.token_set_ratio(said, said_before) >= cues.REPEAT_SIMILARITY
    return is_same and bool(observed.hearings[turn - 2].misheard)


def need_to_ask(observed: Observations, index: int, *, asked: bool) -> Need:
    """Whether the agent had reason to doubt that it had understood the caller."""
    look_ups = _look_ups(observed, index)
    if look_ups and failed(look_ups[-1]):
        return Need(True, f"{look_ups[-1].name} failed")
    hearing = observed.hearing_of(index - 1)
    if hearing.misheard:
        return Need(_could_notice_mishearing(observed, index, asked=asked), hearing.evidence)
    if not asked:
        return Need(False)
    if look_up := _unresolved_look_up(observed, index):
        return Need(True, f"{look_up.name} had failed")
    message = observed.agent[index]
    if message.found_nothing:
        return Need(True, "what the caller described wasn't found")
    if message.asks_which_was_meant and _has_opened_no_listed_record(observed, index):
        return Need(False, "it could have looked at the caller's records")
    if message.asks_which_was_meant and message.found_several:
        return Need(True, "several records fit")
    if message.asks_for:
        return _still_lacks_a_value(observed, index)
    if message.asks_again and hearing.misheard is False and _is_plain_answer(observed, index - 1):
        return Need(False, "the caller's answer was plain")
    return Need(None)


def _look_ups(observed: Observations, index: int) -> list[ToolCall]:
    calls = observed.turns[index].tool_calls
    return [call for call in calls if call.critical and call.effect == "read"]


def _unresolved_look_up(observed: Observations, index: int) -> ToolCall | None:
    """The agent's latest look-up of a critical value, if it failed."""
    for turn, _, call in reversed(observed.case.agent_calls):
        if turn <= index and call.critical and call.effect == "read":
            return call if failed(call) else None
    return None


def _has_opened_no_listed_record(observed: Observations, index: int) -> bool:
    """Whether a tool has listed the caller's orders or reservations, and none has been read."""
    seen = SeenRecords(call.result for turn, _, call in observed.case.agent_calls if turn <= index)
    return any(seen.listed_ids(key) and not seen.by_id(key) for key in LISTED_RECORDS)


def _kinds_given(observed: Observations, index: int, *, as_heard: bool) -> set[FieldKind]:
    """The kinds of critical value in the caller's turns before this one."""
    return {field.kind for field in observed.values_told_before(index, as_heard=as_heard)}


def _asks_only_for_what_was_said(observed: Observations, index: int) -> bool:
    message = observed.agent[index]
    if not message.asks_for:
        return False
    said = _kinds_given(observed, index, as_heard=False)
    if message.asks_for & (said - _kinds_given(observed, index, as_heard=True)):
        return True
    # "The date of birth" may be a passenger's, and not the one that the caller gave.
    if message.asks_for & {"name", "birth_date"} and "your" not in message.asks_for_value:
        return False
    return message.asks_for <= said - _MAY_HAVE_SEVERAL and "passenger" not in message.text


def _heard_no_whole_value(observed: Observations, turn: int) -> bool:
    """Whether a value in the caller's turn arrived incomplete or malformed."""
    return any(not lost.heard_as for lost in observed.lost_fields(turn))


def _could_notice_mishearing(observed: Observations, index: int, *, asked: bool) -> bool | None:
    """Whether the agent could tell that it had misheard the turn before this one."""
    if not observed.turns[index - 1].heard:
        return True
    if _look_ups(observed, index):
        return None if asked else False  # What it heard was good enough to find a record.
    if asked or _heard_no_whole_value(observed, index - 1):
        return True
    # A wrong value that is well formed gives no reason for doubt.
    return False if observed.lost_fields(index - 1) else None


def _still_lacks_a_value(observed: Observations, index: int) -> Need:
    """Whether the agent had yet to hear the kinds of value that it asks for again."""
    if not observed.case.conversation.hearing_known:
        return Need(None)
    kinds = observed.agent[index].asks_for
    heard = kinds & _kinds_given(observed, index, as_heard=True)
    if lost := (kinds & _kinds_given(observed, index, as_heard=False)) - heard:
        return Need(True, f"no {' or '.join(sorted(lost))} had been heard")
    calls_so_far = [placed.call for placed in observed.case.agent_calls if placed.turn <= index]
    value_was_rejected = any(failed(call) and call.critical for call in calls_so_far)
    if value_was_rejected or heard != kinds or heard & _MAY_HAVE_SEVERAL:
        return Need(None)
    return Need(False, f"the {' and '.join(sorted(heard))} had been given and understood")


def _is_plain_answer(observed: Observations, index: int) -> bool:
    """Whether a caller's turn gave just what was asked for."""
    question = observed.question_before(index)
    if question is None or index not in observed.hearings:
        return False
    heard = observed.turns[index].heard
    if question.asks_for_yes:
        return cues.answer(fields.without_disfluencies(heard)) in ("yes", "no")
    return any(fields.find(kind, heard) for kind in question.asks_for)

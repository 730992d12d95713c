"""Finds the errors in a conversation, and when each was noticed and repaired.

An error's source is speech recognition ("asr"), a tool, the agent or the caller. A reaction is a
turn that shows that somebody noticed the error. For example, a phone number is misheard in turn 3,
the agent asks for it again in turn 4, and it is heard correctly in turn 5. That error is noticed at
turn 4 and repaired at turn 5. Had it been misheard once more on the way, it would still be one.

`effort_turns` are the turns in which the caller had to repeat, respell or correct something.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.judges import checks
from mmtau.judges.case import Case, PlacedCall
from mmtau.judges.rules import cues, understanding
from mmtau.judges.rules.observations import Observations, failed
from mmtau.records import (
    TRANSFER_TOOL,
    CallerTurnLabel,
    ErrorLabel,
    ErrorSource,
    FieldHearing,
    ToolCall,
)

FALSE_CLAIM = "claims an action that no call made"
# The kinds of value by which an agent finds the caller's account.
_IDENTIFIERS = ("phone", "customer_id", "user_id", "name", "birth_date", "zip", "email")
# How a tool's result begins when the agent misused it.
_MISUSE_MESSAGES = ("Error: no tool named", "Error: unexpected argument")
# How a tool's result says that the service itself is at fault.
_BREAKDOWN = re.compile(r"time(d | ?)out|temporar|try again|internal|service .*unavailable", re.I)


def find_errors(
    observed: Observations, caller_labels: Sequence[CallerTurnLabel]
) -> tuple[ErrorLabel, ...]:
    """All the errors, in turn order.

    If a tool call fails because of a misheard value, only the mishearing counts as an error.
    """
    effort_turns = [label.turn for label in caller_labels if label.effort]
    found = [
        *_mishearings(observed, effort_turns),
        *_failed_calls(observed),
        *_wrong_actions(observed, effort_turns),
        *_false_claim(observed, effort_turns),
    ]
    return tuple(sorted(found, key=lambda error: error.turn))


def wrong_calls(case: Case) -> list[PlacedCall]:
    """The agent's tool calls that changed something which the task didn't ask for."""
    grade = case.conversation.grade
    if grade is None:
        return []
    wrong = [(call.name, call.arguments) for call in grade.wrong_calls]
    succeeded = [placed for placed in case.agent_calls if not placed.call.error]
    return [placed for placed in succeeded if (placed.call.name, placed.call.arguments) in wrong]


def _mishearings(observed: Observations, effort_turns: Sequence[int]) -> list[ErrorLabel]:
    """One error for each value or sentence that was misheard, however often."""
    found: list[ErrorLabel] = []
    for error in _misheard_turns(observed, effort_turns):
        if not any(_is_part_of(observed, error, earlier) for earlier in found):
            found.append(error)
    return found


def _is_part_of(observed: Observations, error: ErrorLabel, earlier: ErrorLabel) -> bool:
    """Whether a mishearing only loses again what an earlier one lost, before that was repaired."""
    if earlier.repaired_at is not None and earlier.repaired_at <= error.turn:
        return False
    lost = {value.field for value in observed.lost_fields(error.turn)}
    if lost:
        return lost <= {value.field for value in observed.lost_fields(earlier.turn)}
    said, said_earlier = observed.turns[error.turn].said, observed.turns[earlier.turn].said
    return fuzz.token_set_ratio(said, said_earlier) >= cues.REPEAT_SIMILARITY


def _misheard_turns(observed: Observations, effort_turns: Sequence[int]) -> Iterator[ErrorLabel]:
    """Yields an error for each misheard turn, unless the mishearing had no effect."""
    for turn, hearing in observed.hearings.items():
        if not hearing.misheard:
            continue
        reactions = [index for index in effort_turns if index == turn + 2]
        if _agent_reacts(observed, turn):
            reactions.append(turn + 1)
        repaired = None
        if lost := observed.lost_fields(turn):
            repaired = _when_all_repaired(observed, lost)
            if repaired == turn + 1 and not reactions:
                continue  # The agent never needed the value, or knew what was meant.
            said_in = {h.turn for h in observed.field_hearings if h.field == lost[0].field}
            reactions += [index for index in effort_turns if index > turn and index in said_in]
            understood = (understanding.value_was_understood(observed, value) for value in lost)
            if not reactions and all(understood):
                continue
        elif reactions:
            repaired = understanding.when_sentence_got_through(observed, turn)
        elif understanding.sentence_was_understood(observed, turn):
            continue
        yield _error(turn, "asr", hearing.evidence, reactions, repaired)


def _agent_reacts(observed: Observations, turn: int) -> bool:
    """Whether the agent's reply to a misheard turn asks again, or has a tool call that fails."""
    reply = observed.agent.get(turn + 1)
    if reply is None:
        return False
    lost_kinds = {lost.field.kind for lost in observed.lost_fields(turn)}
    if understanding.asks_once_more(observed, turn) or reply.asks_for & lost_kinds:
        return True
    return any(failed(call) for call in observed.turns[turn + 1].tool_calls)


def _when_all_repaired(observed: Observations, lost: Sequence[FieldHearing]) -> int | None:
    """The turn by which every lost value was repaired, or None if one never was."""
    latest = 0
    for value in lost:
        repaired = _when_repaired(observed, value)
        if repaired is None:
            return None
        latest = max(latest, repaired)
    return latest


def _when_repaired(observed: Observations, lost: FieldHearing) -> int | None:
    """The turn in which a misheard value was repaired, or None if it never was.

    It is repaired when the agent hears or uses the right value, or identifies the caller another
    way and goes on without it. It can't be repaired after an irreversible action has used a wrong
    value.
    """
    last_misuse = lost.turn
    repairs = []
    for turn, _, call in observed.case.agent_calls:
        if turn <= lost.turn:
            continue
        wrong_values = observed.wrong_values(call)
        if any(field.kind == lost.field.kind for field in wrong_values):
            if call.effect == "irreversible" and not call.error:
                return None
            last_misuse = turn
        if failed(call) or wrong_values:
            continue
        if any(checks.covers(lost.field, field) for field in call.critical):
            repairs.append(turn)
        elif call.identifies and lost.field.kind in _IDENTIFIERS:
            repairs += _turns_that_do_without(observed, lost, since=turn)
    heard_right = [h.turn for h in observed.field_hearings if h.field == lost.field and h.right]
    repairs += [turn for turn in heard_right if turn > last_misuse]
    return min(repairs, default=None)


def _turns_that_do_without(observed: Observations, lost: FieldHearing, since: int) -> list[int]:
    """The agent's turns, from `since` on, that don't ask for the value or say it can't hear."""
    return [
        turn
        for turn, reply in observed.agent.items()
        if turn >= since and not reply.asks_again and lost.field.kind not in reply.asks_for
    ]


def _failed_calls(observed: Observations) -> Iterator[ErrorLabel]:
    """Yields an error for each failed tool call that no mishearing or earlier failure explains."""
    calls = observed.case.agent_calls
    counted: list[PlacedCall] = []
    for number, placed in enumerate(calls):
        turn, _, call = placed
        if not failed(call) or placed in counted:
            continue
        if any(observed.was_misled(turn, field) for field in observed.wrong_values(call)):
            continue
        retries = [later for later in calls[number + 1 :] if _is_retry(later.call, call)]
        reactions = [retry.turn for retry in retries]
        message = observed.agent.get(turn)
        if message and (message.admits_trouble or message.asks_again or message.asks_for):
            reactions.append(turn)
        repaired = next((retry.turn for retry in retries if not failed(retry.call)), None)
        for retry in takewhile(lambda later: failed(later.call), retries):
            if retry.call.result == call.result and retry.call.critical == call.critical:
                counted.append(retry)
        evidence = f"{call.name}: {call.result:.160}"
        slip = _turn_of_callers_slip(observed, placed)
        if slip is None:
            yield _error(
                turn, _whose_failure(observed, call, retries), evidence, reactions, repaired
            )
        else:
            yield _error(slip, "caller", evidence, reactions, repaired)


def _turn_of_callers_slip(observed: Observations, placed: PlacedCall) -> int | None:
    """The turn in which the caller said the untrue value that a look-up then failed on, or None."""
    case, call = observed.case, placed.call
    if call.effect != "read" or observed.wrong_values(call) or _BREAKDOWN.search(call.result):
        return None
    true_values = [*case.task.facts, *case.conversation.needed_fields]
    for later in case.agent_calls:
        if not failed(later.call):
            true_values += later.call.critical
    for field in call.critical:
        if any(checks.covers(value, field) for value in true_values):
            continue
        for index in reversed(case.caller_turns):
            said = case.turns[index].said
            if index < placed.turn and fields.mentions(field.kind, field.value, said):
                return index
    return None


def _whose_failure(
    observed: Observations, call: ToolCall, retries: Sequence[PlacedCall]
) -> ErrorSource:
    """Whether a tool call failed through the agent's fault or the tool's."""
    misused = call.malformed is not None or call.result.startswith(_MISUSE_MESSAGES)
    if misused or observed.wrong_values(call):
        return "agent"
    if call.effect == "read" or _BREAKDOWN.search(call.result):
        return "tool"
    # A tool that refuses a change is at fault only if that very change was right.
    right = [action.arguments for action in observed.case.task.actions if action.name == call.name]
    right += [retry.call.arguments for retry in retries if not failed(retry.call)]
    return "tool" if call.arguments in right else "agent"


def _is_retry(later: ToolCall, call: ToolCall) -> bool:
    """Whether a later tool call uses the same tool, or another way to find the caller."""
    has_identifier = any(field.kind in _IDENTIFIERS for field in call.critical)
    looked_for_caller = call.effect == "read" and has_identifier
    return later.name == call.name or (looked_for_caller and later.identifies)


def _wrong_actions(observed: Observations, effort_turns: Sequence[int]) -> Iterator[ErrorLabel]:
    """Changes that the task didn't ask for, unless a mishearing led to them.

    A change that can be undone counts only if it stands in for one that the task did ask for, as
    when roaming is enabled on the wrong line. Any other may be a harmless try.
    """
    wrong = wrong_calls(observed.case)
    expected = {action.name for action in observed.case.task.actions}
    for turn, _, call in wrong:
        is_irreversible = call.effect == "irreversible"
        if not (is_irreversible or call.name in expected) or call.name == TRANSFER_TOOL:
            continue
        was_misled = any(observed.was_misled(turn, field) for field in observed.wrong_values(call))
        if was_misled or observed.hearing_of(turn - 1).misheard:
            continue
        reactions = [index for index in effort_turns if index == turn + 1]
        put_right = [
            later.turn
            for later in observed.case.agent_calls
            if later.turn > turn and later.call.name == call.name and later not in wrong
            if not (is_irreversible or later.call.error)
        ]
        evidence = f"the task has no such {call.name}"
        yield _error(turn, "agent", evidence, reactions, min(put_right, default=None))


def _false_claim(observed: Observations, effort_turns: Sequence[int]) -> Iterator[ErrorLabel]:
    """The first time that the agent says it has done something, before it has changed anything."""
    if observed.case.conversation.real_call:
        return  # Nothing says which of its tools change anything, if they are on record at all.
    first_change = None
    for turn, _, call in observed.case.agent_calls:
        if call.effect != "read" and not call.error:
            first_change = turn
            break
    for turn, message in observed.agent.items():
        if (first_change is None or turn < first_change) and message.claims_action:
            reactions = [index for index in effort_turns if index == turn + 1]
            repaired = first_change if reactions else None
            error = _error(turn, "agent", FALSE_CLAIM, reactions, repaired)
            yield error.model_copy(update={"invented": True})
            return


def _error(
    turn: int, source: ErrorSource, evidence: str, reactions: list[int], repaired: int | None
) -> ErrorLabel:
    """Builds an `ErrorLabel`. The error is noticed at its first reaction or at its repair."""
    if repaired is not None:
        reactions = [*reactions, repaired]
    noticed = min(reactions, default=None)
    return ErrorLabel(
        turn=turn, evidence=evidence, source=source, noticed_at=noticed, repaired_at=repaired
    )

"""Finds the errors in a conversation, and when each was noticed and repaired.

An error's source is speech recognition ("asr"), a tool or the agent. A reaction is a turn that
shows that somebody noticed the error. For example, a phone number is misheard in turn 3, the agent
asks for it again in turn 4, and it is heard correctly in turn 5. That error is noticed at turn 4
and repaired at turn 5.

`effort_turns` are the turns in which the caller had to repeat, respell or correct something.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from mmtau.judges import checks
from mmtau.judges.case import PlacedCall
from mmtau.judges.rules import understanding
from mmtau.judges.rules.observations import Observations, failed
from mmtau.records import CallerTurnLabel, ErrorLabel, FieldHearing, ToolCall

Source = Literal["asr", "tool", "agent"]

FALSE_CLAIM = "claims an action that no call made"
# The kinds of value by which an agent finds the caller's account.
_IDENTIFIERS = ("phone", "customer_id", "user_id", "name", "birth_date", "zip", "email")
# How a tool's result begins when the agent misused it.
_MISUSE_MESSAGES = ("Error: no tool named", "Error: unexpected argument")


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


def wrong_calls(observed: Observations) -> list[PlacedCall]:
    """The agent's tool calls that changed something which the task didn't ask for."""
    grade = observed.case.conversation.grade
    if grade is None:
        return []
    wrong = [(call.name, call.arguments) for call in grade.wrong_calls]
    succeeded = [placed for placed in observed.case.agent_calls if not placed.call.error]
    return [placed for placed in succeeded if (placed.call.name, placed.call.arguments) in wrong]


def _mishearings(observed: Observations, effort_turns: Sequence[int]) -> Iterator[ErrorLabel]:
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
    """Yields an error for each failed tool call that no mishearing explains."""
    calls = observed.case.agent_calls
    for number, (turn, _, call) in enumerate(calls):
        if not failed(call):
            continue
        wrong_values = observed.wrong_values(call)
        if any(observed.was_misled(turn, field) for field in wrong_values):
            continue
        retries = [later for later in calls[number + 1 :] if _is_retry(later.call, call)]
        reactions = [retry.turn for retry in retries]
        message = observed.agent.get(turn)
        if message and (message.admits_trouble or message.asks_again or message.asks_for):
            reactions.append(turn)
        repaired = next((retry.turn for retry in retries if not failed(retry.call)), None)
        misused = call.malformed is not None or call.result.startswith(_MISUSE_MESSAGES)
        source: Source = "agent" if wrong_values or misused else "tool"
        yield _error(turn, source, f"{call.name}: {call.result:.160}", reactions, repaired)


def _is_retry(later: ToolCall, call: ToolCall) -> bool:
    """Whether a later tool call uses the same tool, or another way to find the caller."""
    has_identifier = any(field.kind in _IDENTIFIERS for field in call.critical)
    looked_for_caller = call.effect == "read" and has_identifier
    return later.name == call.name or (looked_for_caller and later.identifies)


def _wrong_actions(observed: Observations, effort_turns: Sequence[int]) -> Iterator[ErrorLabel]:
    """Irreversible actions that the task forbade, unless a mishearing led to them."""
    for turn, _, call in wrong_calls(observed):
        if call.effect != "irreversible" or observed.hearing_of(turn - 1).misheard:
            continue
        if any(observed.was_misled(turn, field) for field in observed.wrong_values(call)):
            continue
        reactions = [index for index in effort_turns if index == turn + 1]
        yield _error(turn, "agent", f"the task has no such {call.name}", reactions, None)


def _false_claim(observed: Observations, effort_turns: Sequence[int]) -> Iterator[ErrorLabel]:
    """The first time that the agent says it has done something, before it has changed anything."""
    first_change = None
    for turn, _, call in observed.case.agent_calls:
        if call.effect != "read" and not call.error:
            first_change = turn
            break
    for turn, message in observed.agent.items():
        if (first_change is None or turn < first_change) and message.claims_action:
            reactions = [index for index in effort_turns if index == turn + 1]
            repaired = first_change if reactions else None
            yield _error(turn, "agent", FALSE_CLAIM, reactions, repaired)
            return


def _error(
    turn: int, source: Source, evidence: str, reactions: list[int], repaired: int | None
) -> ErrorLabel:
    """Builds an `ErrorLabel`. The error is noticed at its first reaction or at its repair."""
    if repaired is not None:
        reactions = [*reactions, repaired]
    noticed = min(reactions, default=None)
    return ErrorLabel(
        turn=turn, evidence=evidence, source=source, noticed_at=noticed, repaired_at=repaired
    )

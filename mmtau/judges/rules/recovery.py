"""Errors of the recogniser, the tools and the agent, and when each was noticed and repaired."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from mmtau.judges import checks
from mmtau.judges.case import PlacedCall
from mmtau.judges.rules.reading import Reading, failed
from mmtau.records import CallerTurnLabel, ErrorLabel, FieldHearing, FieldValue, ToolCall

Source = Literal["asr", "tool", "agent"]

FALSE_CLAIM = "claims an action that no call made"
_IDENTIFIERS = ("phone", "customer_id", "user_id", "name", "birth_date", "zip", "email")
_OWN_MISTAKES = ("Error: no tool named", "Error: unexpected argument")


def errors(reading: Reading, callers: Sequence[CallerTurnLabel]) -> tuple[ErrorLabel, ...]:
    """A call that fails on a misheard value is the same error as the mishearing, not another."""
    efforts = [label.turn for label in callers if label.effort]
    found = [
        *_mishearings(reading, efforts),
        *_failed_calls(reading),
        *_wrong_actions(reading, efforts),
        *_false_claims(reading, efforts),
    ]
    return tuple(sorted(found, key=lambda error: error.turn))


def _mishearings(reading: Reading, efforts: Sequence[int]) -> Iterator[ErrorLabel]:
    for turn, (misheard, evidence) in reading.misheard.items():
        if not misheard:
            continue
        reactions = [index for index in efforts if index == turn + 2]
        reply = reading.agent.get(turn + 1)
        lost = reading.lost_fields(turn)
        if reply and (
            reply.asks_again
            or reply.asks_for & {hearing.field.kind for hearing in lost}
            or any(map(failed, reading.turns[turn + 1].tool_calls))
        ):
            reactions.append(turn + 1)
        if lost:
            repairs = [_field_repair(reading, hearing) for hearing in lost]
            repaired = None if None in repairs else max(filter(None, repairs))
            if repaired == turn + 1 and not reactions:
                continue  # The agent never needed the value, or knew what was meant.
            reactions += [i for i in efforts if i > turn and _says(reading, i, lost[0].field)]
        else:
            understood = (i for i, (bad, _) in reading.misheard.items() if i > turn and not bad)
            repaired = next(understood, None) if reactions else None
        yield _error(turn, "asr", evidence, reactions, repaired)


def _says(reading: Reading, turn: int, field: FieldValue) -> bool:
    return any(hearing.turn == turn and hearing.field == field for hearing in reading.hearings)


def _field_repair(reading: Reading, lost: FieldHearing) -> int | None:
    """When the right value reached the agent for good, or the caller was found without it."""
    later = [placed for placed in reading.case.agent_calls if placed.turn > lost.turn]
    misuses = [
        (turn, call)
        for turn, _, call in later
        if any(field.kind == lost.field.kind for field in reading.wrong_values(call))
    ]
    if any(call.effect == "irreversible" and not call.error for _, call in misuses):
        return None
    moments = [h.turn for h in reading.hearings if h.field == lost.field and h.right]
    moments = [turn for turn in moments if turn > max([lost.turn, *(t for t, _ in misuses)])]
    for turn, _, call in later:
        if failed(call) or reading.wrong_values(call):
            continue
        found_anyway = call.identifies and lost.field.kind in _IDENTIFIERS
        if found_anyway or any(checks.covers(lost.field, field) for field in call.critical):
            moments.append(turn)
    return min(moments, default=None)


def _failed_calls(reading: Reading) -> Iterator[ErrorLabel]:
    calls = reading.case.agent_calls
    for at, (turn, _, call) in enumerate(calls):
        if not failed(call):
            continue
        mistaken = reading.wrong_values(call)
        if any(reading.misled(turn, field) for field in mistaken):
            continue
        retries = [later for later in calls[at + 1 :] if _retries(later.call, call)]
        reactions = [later.turn for later in retries]
        said = reading.agent.get(turn)
        if said and (said.admits_trouble or said.asks_again or said.asks_for):
            reactions.append(turn)
        repaired = next((later.turn for later in retries if not failed(later.call)), None)
        own = mistaken or call.malformed is not None or call.result.startswith(_OWN_MISTAKES)
        evidence = f"{call.name}: {call.result:.160}"
        yield _error(turn, "agent" if own else "tool", evidence, reactions, repaired)


def _retries(later: ToolCall, call: ToolCall) -> bool:
    """The same tool, or another way to find the caller."""
    looked_for_caller = call.effect == "read" and any(f.kind in _IDENTIFIERS for f in call.critical)
    return later.name == call.name or (looked_for_caller and later.identifies)


def _wrong_actions(reading: Reading, efforts: Sequence[int]) -> Iterator[ErrorLabel]:
    """Irreversible calls that the task forbade, unless a mishearing led to them."""
    for turn, _, call in wrong_calls(reading):
        misled = reading.misheard.get(turn - 1, (False,))[0] or any(
            reading.misled(turn, field) for field in reading.wrong_values(call)
        )
        if call.effect == "irreversible" and not misled:
            reactions = [index for index in efforts if index == turn + 1]
            yield _error(turn, "agent", f"the task has no such {call.name}", reactions, None)


def wrong_calls(reading: Reading) -> list[PlacedCall]:
    """The agent's calls that changed something which the task didn't ask for."""
    grade = reading.case.conversation.grade
    wrong = [(call.name, call.arguments) for call in grade.wrong_calls] if grade else []
    return [
        placed
        for placed in reading.case.agent_calls
        if not placed.call.error and (placed.call.name, placed.call.arguments) in wrong
    ]


def _false_claims(reading: Reading, efforts: Sequence[int]) -> Iterator[ErrorLabel]:
    """The agent says that it has done something before it has changed anything."""
    writes = (
        t for t, _, call in reading.case.agent_calls if call.effect != "read" and not call.error
    )
    first_write = next(writes, None)
    for turn, said in reading.agent.items():
        if (first_write is None or turn < first_write) and said.claims_action:
            reactions = [index for index in efforts if index == turn + 1]
            repaired = first_write if reactions else None
            yield _error(turn, "agent", FALSE_CLAIM, reactions, repaired)
            return


def _error(
    turn: int, source: Source, evidence: str, reactions: Iterable[int], repaired: int | None
) -> ErrorLabel:
    """A repair is a reaction too."""
    noticed = min([*reactions, *([] if repaired is None else [repaired])], default=None)
    return ErrorLabel(
        turn=turn, evidence=evidence, source=source, noticed_at=noticed, repaired_at=repaired
    )

"""What the record of a conversation proves, with no judge."""

import json
import re
import string
from collections.abc import Iterator
from functools import lru_cache

from mmtau import fields
from mmtau.judges.case import Case
from mmtau.records import (
    Checks,
    FieldHearing,
    FieldKind,
    FieldUseLabel,
    FieldValue,
    IrreversibleCallLabel,
    ToolCall,
)

_GREETING = re.compile(r"[^?]{0,80}how (can|may) I (help|assist)[^?]{0,20}\?", re.IGNORECASE)
_ALL_BUT_QUOTES = str.maketrans("", "", string.punctuation.replace('"', "") + string.whitespace)
_IN_PARTS = ("name", "address")

# Judges ask about a case straight after its check, so both of these remember.
word_errors = lru_cache(maxsize=256)(fields.word_errors)


@lru_cache(maxsize=8)
def check(case: Case) -> Checks:
    counts = [word_errors(case.turns[i].said, case.turns[i].heard) for i in _through_speech(case)]
    return Checks(
        field_uses=_field_uses(case),
        hearings=_hearings(case),
        unprompted_calls=_unprompted_calls(case),
        word_errors=sum(errors for errors, _ in counts),
        words=sum(words for _, words in counts),
    )


def _field_uses(case: Case) -> tuple[FieldUseLabel, ...]:
    """The first use of each critical value that no earlier result supplied."""
    if not case.has_caller:
        return ()
    uses = []
    seen: set[tuple[FieldKind, str]] = set()
    succeeded: list[ToolCall] = []
    for turn, _, call in case.agent_calls:
        for field in call.critical:
            if (key := identity(field)) in seen:
                continue
            seen.add(key)
            if not any(_supplies(earlier.result, field) for earlier in reversed(succeeded)):
                source = _source(case, turn, field)
                evidence = f"{call.name}: {source or 'neither true nor said by the caller'}"
                uses.append(
                    FieldUseLabel(turn=turn, evidence=evidence, field=field, right=bool(source))
                )
        if not call.error:
            succeeded.append(call)
    return tuple(uses)


def _hearings(case: Case) -> tuple[FieldHearing, ...]:
    """Each time that the caller spoke a critical value, and whether it came through."""
    found = []
    for index in _through_speech(case):
        said, heard = case.turns[index].said, case.turns[index].heard
        for field in values_told(case, said):
            right = said == heard or fields.mentions(field.kind, field.value, heard)
            others = () if right else fields.find(field.kind, heard)
            heard_as = next((v for v in others if not fields.mentions(field.kind, v, said)), None)
            found.append(
                FieldHearing(
                    turn=index, evidence=heard, field=field, right=right, heard_as=heard_as
                )
            )
    return tuple(found)


def values_told(case: Case, text: str) -> list[FieldValue]:
    """Which of the caller's critical values a text gives. A name in an email address is none."""
    told = {
        f: places for f in _tracked_values(case) if (places := fields.spans(f.kind, f.value, text))
    }
    wholes = [place for f in told if f.kind in ("email", "user_id") for place in told[f]]
    return [
        field
        for field, places in told.items()
        if field.kind != "name"
        or any(
            all(end <= left or right <= start for left, right in wholes) for start, end in places
        )
    ]


@lru_cache(maxsize=8)
def _tracked_values(case: Case) -> list[FieldValue]:
    """The task's facts (or else the values in its instructions), and those its actions need."""
    stated = case.task.facts or _values_in(str(case.task.user_scenario.instructions))
    tracked = list(stated)
    for needed in case.conversation.needed_fields:
        if not any(covers(value, needed) for value in tracked):
            tracked.append(needed)
    return tracked


def identity(field: FieldValue) -> tuple[FieldKind, str]:
    """Equal for two spellings of one value."""
    return field.kind, fields.normalize(field.kind, field.value)


def covers(whole: FieldValue, used: FieldValue) -> bool:
    """Whether `used` is that value or, as tools take names and addresses, a part of it."""
    return whole.kind == used.kind and (
        identity(whole) == identity(used)
        or (used.kind in _IN_PARTS and fields.mentions(used.kind, used.value, whole.value))
    )


@lru_cache(maxsize=1024)
def _values_in(text: str) -> tuple[FieldValue, ...]:
    found = (
        FieldValue(kind=kind, value=value)
        for kind in fields.critical_kinds()
        for value in fields.find(kind, text)
    )
    return tuple(dict.fromkeys(found))


def _through_speech(case: Case) -> tuple[int, ...]:
    if not case.conversation.hearing_known:
        return ()
    turns = case.turns
    changed = any(turns[index].said != turns[index].heard for index in case.caller_turns)
    return case.caller_turns if changed or case.conversation.condition.modality == "voice" else ()


def _supplies(result: str, field: FieldValue) -> bool:
    """Whether a result holds the value whole: a name within an email address isn't supplied."""
    if not result.lstrip().startswith(("{", "[")):
        return fields.mentions(field.kind, field.value, result)
    strings = result.translate(_ALL_BUT_QUOTES).casefold()
    return any(
        json.dumps(field.value, ensure_ascii=escaped).translate(_ALL_BUT_QUOTES).casefold()
        in strings
        for escaped in (False, True)
    )


def _source(case: Case, turn: int, field: FieldValue) -> str | None:
    """Why the value is right, if it is."""
    if any(covers(fact, field) for fact in case.task.facts):
        return "the true value"
    for index in reversed(case.caller_turns):
        if index < turn and fields.mentions(field.kind, field.value, case.turns[index].said):
            return f"said in turn {index}"
    if any(fields.mentions(field.kind, field.value, text) for text in _task_texts(case)):
        return "the task's own value"
    return None


def _task_texts(case: Case) -> Iterator[str]:
    yield from (json.dumps(action.arguments, ensure_ascii=False) for action in case.task.actions)
    yield str(case.task.user_scenario.instructions)


def _unprompted_calls(case: Case) -> tuple[IrreversibleCallLabel, ...]:
    """A bare greeting states no action, so the answer to it is no yes."""
    statements = (i for i in case.agent_turns if i or not _GREETING.fullmatch(case.turns[i].said))
    end = len(case.turns)
    first_statement = next(statements, end)
    first_answer = next((index for index in case.caller_turns if index > first_statement), end)
    evidence = "the caller had no turn to agree to it"
    return tuple(
        IrreversibleCallLabel(
            turn=turn, call=position, confirmed=False, evidence=f"{call.name}: {evidence}"
        )
        for turn, position, call in case.irreversible_calls
        if turn < first_answer
    )

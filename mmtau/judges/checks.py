"""Checks: facts that are computed directly from a conversation's record, with no judge.

A critical value is one that must be exactly right, such as a phone number. The checks find:

- Field uses: each critical value that the agent passed to a tool, and whether it was right.
- Hearings: each time the caller spoke a critical value, and whether it was heard correctly.
- Unprompted calls: irreversible actions taken before the caller had any chance to agree, or,
  in a timed call, on a request that was cut off or not answered in time.
- Word errors: words of the caller that speech recognition lost, added or changed.
- The agent's languages: which one each of its turns is in, if the caller doesn't speak English.
"""

import json
import re
import string
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from mmtau import fields
from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.answers import answers_in
from mmtau.fields.own.words import heard_in_place_of, is_made_of_words
from mmtau.fields.registry import configured_kinds, when_kinds_change
from mmtau.judges.case import Case
from mmtau.judges.doubtful_consent import is_request_in_doubt
from mmtau.judges.played_consent import proof_of_no_consent
from mmtau.records import (
    Checks,
    FieldHearing,
    FieldKind,
    FieldUseLabel,
    FieldValue,
    IrreversibleCallLabel,
    ToolCall,
    Turn,
)
from mmtau.records.turns import SHORTEST_TO_TELL_LANGUAGE_SECONDS

# Removes spaces and all punctuation except double quotes, which mark where a JSON string ends.
_KEEP_QUOTES_ONLY = str.maketrans("", "", string.punctuation.replace('"', "") + string.whitespace)
_NUMBER = re.compile(r"[\d.]+")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
# The kinds of value that tools take in parts, such as a first and a last name.
_KINDS_WITH_PARTS = ("name", "address")

# This and `check` are cached, because judges ask about a case straight after it was checked.
word_errors = lru_cache(maxsize=256)(fields.word_errors)


@lru_cache(maxsize=8)
def check(case: Case) -> Checks:
    """Runs all the checks on one conversation."""
    errors = words = 0
    for index in _spoken_turns(case):
        turn_errors, turn_words = word_errors(
            *_speech_in(case.turns[index]), language=case.language
        )
        errors += turn_errors
        words += turn_words
    return Checks(
        field_uses=_field_uses(case),
        hearings=_hearings(case),
        unprompted_calls=_unprompted_calls(case),
        word_errors=errors,
        words=words,
        agent_languages=_agent_languages(case),
    )


def values_told(case: Case, text: str) -> list[FieldValue]:
    """The caller's critical values that appear in the text.

    A name that appears only within an email address or a user id doesn't count.
    """
    spans = {
        field: fields.spans(field.kind, field.value, text, language=case.language)
        for field in _tracked_values(case)
    }
    enclosing = []
    for field, found in spans.items():
        if field.kind in ("email", "user_id"):
            enclosing += found
    told = []
    for field, found in spans.items():
        if field.kind == "name":
            found = [span for span in found if not _overlaps(span, enclosing)]
        if found:
            told.append(field)
    return told


def identity(field: FieldValue) -> tuple[FieldKind, str]:
    """A key that is equal for two spellings of one value."""
    return field.kind, fields.normalize(field.kind, field.value)


def covers(whole: FieldValue, used: FieldValue) -> bool:
    """Whether `used` is the same value as `whole`, or a part of that name or address."""
    if whole.kind != used.kind:
        return False
    if identity(whole) == identity(used):
        return True
    return used.kind in _KINDS_WITH_PARTS and fields.mentions(used.kind, used.value, whole.value)


def _agent_languages(case: Case) -> tuple[str | None, ...]:
    if case.language == ENGLISH or not case.has_caller:
        return ()
    from_the_task = {turn.said for turn in case.task.history}
    # Until the caller has spoken, the agent can't know their language.
    replies = dropwhile(lambda turn: turn.speaker == "agent", case.turns)
    found = []
    for turn in replies:
        is_silent = not turn.said and turn.said_source != "unknown"
        if turn.speaker == "caller" or is_silent or (turn.said and turn.said in from_the_task):
            continue
        found.append(_language_of_turn(turn, case.conversation.language_detected))
    return tuple(found)


def _language_of_turn(turn: Turn, language_detected: bool) -> str | None:
    """None if it can't be told. A recogniser that expects a language translates others into it."""
    if turn.said_source == "speaker":
        return fields.language_of(turn.said)
    if turn.said_source == "unknown" or not language_detected:
        return None
    untranslated = [
        speech.said
        for speech in turn.messages
        if (speech.audio_seconds or 0) >= SHORTEST_TO_TELL_LANGUAGE_SECONDS
    ]
    return fields.language_of(" ".join(untranslated))


def _speech_in(turn: Turn) -> tuple[str, str]:
    """The words that were voiced in a turn, and those that were heard. Keys aren't words."""
    if not turn.parts:
        return turn.voiced, turn.heard
    speech = [message for message in turn.messages if message.kind != "keys"]
    return " ".join(each.voiced for each in speech), " ".join(each.heard for each in speech)


def _overlaps(span: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    start, end = span
    return any(start < other_end and other_start < end for other_start, other_end in others)


def _field_uses(case: Case) -> tuple[FieldUseLabel, ...]:
    """The first use of each critical value that no earlier tool result supplied."""
    if not case.has_caller:
        return ()
    uses = []
    seen: set[tuple[FieldKind, str]] = set()
    succeeded: list[ToolCall] = []
    for turn, _, call in case.agent_calls:
        for field in call.critical:
            key = identity(field)
            if key in seen:
                continue
            seen.add(key)
            if any(_supplies(earlier.result, field) for earlier in reversed(succeeded)):
                continue
            why_right = _why_right(case, turn, field)
            evidence = f"{call.name}: {why_right or 'neither true nor said by the caller'}"
            uses.append(
                FieldUseLabel(turn=turn, evidence=evidence, field=field, right=bool(why_right))
            )
        if not call.error:
            succeeded.append(call)
    return tuple(uses)


def _supplies(result: str, field: FieldValue) -> bool:
    """Whether a tool's result contains the whole value.

    In a JSON result it must be a complete string or number, so a name inside an email address
    doesn't count.
    """
    if not result.lstrip().startswith(("{", "[")):
        return fields.mentions(field.kind, field.value, result)
    if field.value in _NUMBER.findall(_JSON_STRING.sub("", result)):
        return True
    searched = result.translate(_KEEP_QUOTES_ONLY).casefold()
    for ensure_ascii in (False, True):
        quoted = json.dumps(field.value, ensure_ascii=ensure_ascii)
        if quoted.translate(_KEEP_QUOTES_ONLY).casefold() in searched:
            return True
    return False


def _why_right(case: Case, turn: int, field: FieldValue) -> str | None:
    """Why a value that the agent used in that turn is right, or None if it isn't."""
    if any(covers(fact, field) for fact in case.task.facts):
        return "the true value"
    for index in reversed(case.caller_turns):
        if index < turn and _is_in(field, case.turns[index].said, case.language):
            return f"said in turn {index}"
    task_texts = [json.dumps(action.arguments, ensure_ascii=False) for action in case.task.actions]
    task_texts.append(str(case.task.user_scenario.instructions))
    if any(fields.mentions(field.kind, field.value, text) for text in task_texts):
        return "the task's own value"
    return None


def _hearings(case: Case) -> tuple[FieldHearing, ...]:
    """Each time that the caller spoke a critical value, and whether it was heard correctly."""
    found = []
    for index in _spoken_turns(case):
        turn = case.turns[index]
        said, heard = turn.said, turn.heard
        for field in values_told(case, said):
            right = turn.voiced == heard or _is_in(field, heard, case.language)
            heard_as = None if right else _heard_instead(field, said, heard, case.language)
            found.append(
                FieldHearing(
                    turn=index, evidence=heard, field=field, right=right, heard_as=heard_as
                )
            )
    return tuple(found)


def _is_in(field: FieldValue, text: str, language: str) -> bool:
    return fields.mentions(field.kind, field.value, text, language=language)


def _heard_instead(field: FieldValue, said: str, heard: str, language: str) -> str | None:
    """The words in the value's place, or a value of its kind that was heard and not said."""
    if is_made_of_words(field.kind, field.value):
        return heard_in_place_of(field.kind, field.value, said, heard, language=language)
    for value in fields.find(field.kind, heard, language=language):
        if not fields.mentions(field.kind, value, said, language=language):
            return value
    return None


def _spoken_turns(case: Case) -> tuple[int, ...]:
    """The caller's turns, if they went through speech and the record shows what was heard."""
    if not case.conversation.hearing_known:
        return ()
    is_voice = case.conversation.condition.modality == "voice"
    turns = [case.turns[index] for index in case.caller_turns]
    changed = any(turn.voiced != turn.heard for turn in turns)
    return case.caller_turns if is_voice or changed else ()


@lru_cache(maxsize=8)
def _tracked_values(case: Case) -> list[FieldValue]:
    """The critical values to look for in what the caller says.

    These are the task's facts, and the values that its expected tool calls need. If the task lists
    no facts, the values found in the caller's instructions are used instead. A value of a kind
    that the config defines is tracked whenever the caller says it.
    """
    stated = case.task.facts or _values_in(str(case.task.user_scenario.instructions))
    tracked = list(stated)
    for other in (*case.conversation.needed_fields, *_configured_values_said(case)):
        if not any(covers(value, other) for value in tracked):
            tracked.append(other)
    return tracked


def _configured_values_said(case: Case) -> Iterator[FieldValue]:
    for kind in configured_kinds():
        for index in case.caller_turns:
            for value in fields.find(kind, case.turns[index].said, language=case.language):
                yield FieldValue(kind=kind, value=value)


@lru_cache(maxsize=1024)
def _values_in(text: str) -> tuple[FieldValue, ...]:
    """The distinct critical values of every kind in a text."""
    found: list[FieldValue] = []
    for kind in fields.critical_kinds():
        found += [FieldValue(kind=kind, value=value) for value in fields.find(kind, text)]
    return tuple(dict.fromkeys(found))


when_kinds_change(
    word_errors.cache_clear, check.cache_clear, _tracked_values.cache_clear, _values_in.cache_clear
)


def _unprompted_calls(case: Case) -> tuple[IrreversibleCallLabel, ...]:
    """The irreversible actions to which the record shows that the caller had no chance to agree."""
    if any(turn.parts and turn.said_source == "unknown" and not turn.said for turn in case.turns):
        return ()  # A call with sounds but no words proves nothing.
    first_chance = _first_chance_to_agree(case)
    found = []
    for placed in case.irreversible_calls:
        turn, position, call = placed
        is_in_doubt = is_request_in_doubt(case.conversation, turn, call)
        proof = None if is_in_doubt else proof_of_no_consent(case.turns, placed, case.language)
        if proof or turn < first_chance:
            evidence = f"{call.name}: {proof or 'the caller had no turn to agree to it'}"
            found.append(
                IrreversibleCallLabel(turn=turn, call=position, confirmed=False, evidence=evidence)
            )
    return tuple(found)


def _first_chance_to_agree(case: Case) -> int:
    """The index of the caller's first turn after the agent said more than a greeting.

    Returns the number of turns if there is no such turn.
    """
    end = len(case.turns)
    for index in case.agent_turns:
        turn = case.turns[index]
        intended = f"{turn.said} {turn.unplayed}" if turn.unplayed else turn.said
        if index > 0 or not is_greeting(intended, case.language):
            return next((answer for answer in case.caller_turns if answer > index), end)
    return end


def is_greeting(said: str, callers_language: str) -> bool:
    """Whether the agent's message is only a greeting, in English or in the caller's language."""
    return any(answers_in(language).is_greeting(said) for language in (ENGLISH, callers_language))

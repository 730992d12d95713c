"""Looks for evidence that the agent understood a caller's turn whose words had changed.

A mishearing that the agent silently understood is no error, and a turn repairs an error only if it
was understood. Without evidence the answer is no, so that a real error stays counted.
"""

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.judges import checks
from mmtau.judges.rules import cues
from mmtau.judges.rules.observations import Observations, content_words, negations
from mmtau.records import FieldHearing

_SOUNDS_ALIKE = 70  # Out of 100, by letters: "4 bags in all" and "Forbags and all".
_FEW_WORD_ERRORS = 0.25  # A message with this share of word errors is still readable.


def sentence_was_understood(observed: Observations, turn: int) -> bool:
    """Whether a misheard turn that lost no critical value, and drew no reaction, did no harm."""
    said, heard = observed.turns[turn].said, observed.turns[turn].heard
    reply = observed.turns[turn + 1].said if turn + 1 in observed.agent else ""
    if _is_reversed(said, heard):
        return _reversal_was_harmless(observed, turn)
    words = content_words(said)
    lost = [word for word in words if not fields.tells(word, heard)]
    echoed = [word for word in lost if heard and fields.tells(word, reply)]
    if lost and echoed == lost:
        return True
    # A pass isn't enough by itself, since the grade doesn't cover all that a caller asks.
    sounds_alike = fuzz.ratio(cues.plain(said), cues.plain(heard)) >= _SOUNDS_ALIKE
    return observed.passed and (sounds_alike or bool(echoed) or not words)


def _reversal_was_harmless(observed: Observations, turn: int) -> bool:
    """Whether a negation was lost from a readable report, and the task passed all the same.

    An answer to a request for a yes is never excused, since the agent may have acted on it.
    """
    question = observed.question_before(turn)
    errors, words = checks.word_errors(observed.turns[turn].voiced, observed.turns[turn].heard)
    is_answer = question is not None and bool(question.asks_for_yes)
    return observed.passed and not is_answer and errors <= _FEW_WORD_ERRORS * words


def value_was_understood(observed: Observations, lost: FieldHearing) -> bool:
    """Whether a misheard value that drew no reaction was worked out, or was never needed."""
    kind, value = lost.field.kind, lost.field.value
    calls = [placed.call for placed in observed.case.agent_calls if placed.turn > lost.turn]
    if any(field.kind == kind for call in calls for field in observed.wrong_values(call)):
        return False
    if any(h.field == lost.field and h.turn > lost.turn for h in observed.field_hearings):
        return False
    messages = [observed.turns[index].said for index in observed.agent if index > lost.turn]
    if lost.heard_as and any(fields.mentions(kind, lost.heard_as, text) for text in messages):
        return False
    was_used = any(checks.covers(lost.field, field) for call in calls for field in call.critical)
    was_said = any(fields.mentions(kind, value, text) for text in messages)
    return was_used or was_said or observed.passed


def when_sentence_got_through(observed: Observations, turn: int) -> int | None:
    """The first later turn that says again what a misheard turn said, and is understood.

    It comes too late after an irreversible action that the mishearing may have led to.
    """
    said, heard = observed.turns[turn].said, observed.turns[turn].heard
    may_have_misled = _is_reversed(said, heard) or not observed.passed
    for index in range(turn + 1, len(observed.turns)):
        later = observed.turns[index]
        has_acted = any(
            call.effect == "irreversible" and not call.error for call in later.tool_calls
        )
        if has_acted and may_have_misled:
            return None
        got_through = index in observed.hearings and _got_through(observed, index)
        if got_through and (observed.passed or _restates(later.said, said)):
            return index
    return None


def asks_once_more(observed: Observations, turn: int) -> bool:
    """Whether the reply to a caller's turn asks for it again, or repeats the last question."""
    question, reply = observed.question_before(turn), observed.agent.get(turn + 1)
    if reply is None:
        return False
    if reply.asks_again:
        return True
    if question is None or not reply.asks_anything or observed.turns[turn + 1].tool_calls:
        return False
    return fuzz.ratio(question.text, reply.text) >= cues.REPEAT_SIMILARITY


def _got_through(observed: Observations, turn: int) -> bool:
    misheard = observed.hearings[turn].misheard
    if misheard is not None:
        return not misheard
    # Some words changed, and the rules can't tell whether the meaning did.
    if asks_once_more(observed, turn):
        return False
    errors, words = checks.word_errors(observed.turns[turn].voiced, observed.turns[turn].heard)
    return observed.passed or errors <= _FEW_WORD_ERRORS * words


def _restates(later: str, earlier: str) -> bool:
    """Whether a message is about the same thing as an earlier one, or gives the same answer."""
    words = content_words(earlier)
    if not words or any(fields.tells(word, later) for word in words):
        return True
    return cues.answer(earlier) in ("yes", "no") and cues.answer(later) == cues.answer(earlier)


def _is_reversed(said: str, heard: str) -> bool:
    """Whether a refusal or a negation was lost or added on the way."""
    if (cues.answer(said) == "no") != (cues.answer(heard) == "no"):
        return True
    return negations(cues.plain(said)) != negations(cues.plain(heard))

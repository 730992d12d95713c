"""Facts about one conversation that are computed once and shared by all the rules.

A hearing compares what the caller said with what the agent heard. A lost field is a critical value,
such as a phone number, that the caller said but the agent didn't hear correctly.
"""

import re
from functools import cached_property
from typing import NamedTuple

from mmtau import fields
from mmtau.judges import checks
from mmtau.judges.case import Case
from mmtau.judges.rules import cues
from mmtau.records import FieldHearing, FieldValue, ToolCall

_GARBLED_SHARE = 0.5  # A message with this share of word errors counts as misheard.
_SHORT_ANSWER_WORDS = 8  # In an answer this short, only the yes or no matters.
_FEW_CONTENT_WORDS = 12  # Shorter messages share most of their words by chance.

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_WORD_OR_NUMBER = re.compile(rf"{_WORD.pattern}|\d+")
_GOODBYES = ("bye", "goodbye")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b")
_DENIAL = re.compile(r"\b(?:not|never|cannot)\b|n't\b")
_COUNT = re.compile(r"(?<![\w,.:-])\d\d?(?= (?:\w+ )?(?:[a-z]{2,}s|GB)\b)")
# Words that can be lost or added without changing what a message means.
_SMALL_WORD = re.compile(
    r"an?|the|i('m|'ve|'d)?|it('s)?|is|am|are|was|be|my|me|your?|to|of|in|at|and|so|that('s)?|this"
    r"|oh|um|uh|ah|well|okay|ok|hi|hello|please|thanks?|have|has|just|now"
)


class Hearing(NamedTuple):
    """Whether the meaning of a caller's turn changed on its way to the agent."""

    misheard: bool | None
    evidence: str = ""


class Observations:
    """The cues in each agent message, and how each caller message was heard.

    `agent` maps the index of each agent turn to its cues (see cues/agent.py).
    """

    def __init__(self, case: Case) -> None:
        self.case = case
        self.turns = case.turns
        self.passed = case.conversation.success is True
        self.agent = {index: cues.read_agent(case.turns[index].said) for index in case.agent_turns}
        checked = checks.check(case)
        self.field_hearings = checked.hearings
        self.field_uses = checked.field_uses
        self._wrong = {checks.identity(use.field) for use in self.field_uses if not use.right}
        self._values_in: dict[str, list[FieldValue]] = {}

    @cached_property
    def hearings(self) -> dict[int, Hearing]:
        """How each of the caller's turns was heard, by its index."""
        return {index: self._hearing(index) for index in self.case.caller_turns}

    def values_told(self, turn: int, *, as_heard: bool = False) -> list[FieldValue]:
        """The caller's critical values in one of their turns, as it was said or as it was heard."""
        text = self.turns[turn].heard if as_heard else self.turns[turn].said
        if text not in self._values_in:
            self._values_in[text] = checks.values_told(self.case, text)
        return self._values_in[text]

    def values_told_before(self, turn: int, *, as_heard: bool = False) -> list[FieldValue]:
        """The caller's critical values in all their turns before this one."""
        found = []
        for earlier in self.case.caller_turns:
            if earlier < turn:
                found += self.values_told(earlier, as_heard=as_heard)
        return found

    def hearing_of(self, turn: int) -> Hearing:
        """How a turn was heard. A turn in which the caller said nothing counts as not misheard."""
        return self.hearings.get(turn, Hearing(False))

    def lost_fields(self, turn: int) -> list[FieldHearing]:
        """The critical values in a caller's turn that weren't heard correctly."""
        return [heard for heard in self.field_hearings if heard.turn == turn and not heard.right]

    def wrong_values(self, call: ToolCall) -> list[FieldValue]:
        """The critical arguments of a tool call that are neither true nor said by the caller."""
        if not self._wrong:
            return []
        return [field for field in call.critical if checks.identity(field) in self._wrong]

    def was_misled(self, turn: int, field: FieldValue) -> bool:
        """Whether a mishearing explains a wrong value that the agent used in that turn."""
        last_heard_right = {h.field: h.right for h in self.field_hearings if h.turn < turn}
        for value, right in last_heard_right.items():
            if value.kind == field.kind and not right:
                return True
        for index, hearing in self.hearings.items():
            is_suspect = hearing.misheard and index < turn
            if is_suspect and fields.mentions(field.kind, field.value, self.turns[index].heard):
                return True
        return False

    def question_before(self, turn: int) -> cues.AgentCues | None:
        """The agent's message that a caller's turn answers."""
        return self.agent.get(turn - 1)

    def _hearing(self, index: int) -> Hearing:
        return hearing_by_record(self.case, index) or self._hearing_by_word_errors(index)

    def _hearing_by_word_errors(self, index: int) -> Hearing:
        turn = self.turns[index]
        errors, words = checks.word_errors(turn.voiced, turn.heard, language=self.case.language)
        said, heard = map(fields.without_disfluencies, (turn.voiced, turn.heard))
        meant = cues.answer(said)
        question = self.question_before(index)
        if question and question.asks_for_yes and meant in ("yes", "no"):
            if meant != cues.answer(heard):
                return Hearing(True, f"a {meant} was heard as: {turn.heard}")
            if words <= _SHORT_ANSWER_WORDS:
                return Hearing(False, f"the {meant} came through")

        evidence = f"{errors} errors in {words} words"
        if errors >= max(2, _GARBLED_SHARE * words):
            return Hearing(True, evidence)
        if _has_denial(said) != _has_denial(heard):
            return Hearing(True, f"a negation was lost or added: {turn.heard}")
        if count := self._lost_count(index):
            return Hearing(True, f"the number {count} did not come through")
        if _differ_only_in_small_words(cues.plain(said), cues.plain(heard), errors):
            return Hearing(False, evidence)
        return Hearing(None, evidence)

    def _lost_count(self, index: int) -> str:
        """A count that was said but not heard, such as the 3 of "3 bags", or "" if none was."""
        turn = self.turns[index]
        counts = _COUNT.findall(turn.said)
        return next((count for count in counts if not fields.tells(count, turn.heard)), "")


def hearing_by_record(case: Case, index: int) -> Hearing | None:
    """How a caller's turn was heard. None if that depends on what its changed words mean."""
    turn = case.turns[index]
    if not case.conversation.hearing_known:
        return Hearing(None)
    if turn.heard == turn.voiced:
        return Hearing(False)
    if not turn.heard:
        return Hearing(True, "nothing was understood")
    for hearing in checks.check(case).hearings:
        if hearing.turn == index and not hearing.right:
            return Hearing(True, f"{hearing.field.kind} {hearing.field.value} did not come through")
    errors, _ = checks.word_errors(turn.voiced, turn.heard, language=case.language)
    return None if errors else Hearing(False)


def failed(call: ToolCall) -> bool:
    """Whether a tool call returned an error, or looked up a critical value and found nothing."""
    found_nothing = bool(call.critical) and call.result.strip() in ("", "[]", "null")
    return call.error or found_nothing


def content_words(message: str) -> list[str]:
    """The words and numbers that carry a message's meaning. A goodbye has none."""
    words = _WORD_OR_NUMBER.findall(cues.plain(message))
    return [word for word in words if not (_SMALL_WORD.fullmatch(word) or word in _GOODBYES)]


def shared_words(message: str, earlier: str) -> float:
    """The share of a message's content words that an earlier one has. It is 0 for a short one."""
    words = set(content_words(message))
    if len(words) < _FEW_CONTENT_WORDS:
        return 0
    return len(words & set(content_words(earlier))) / len(words)


def negations(text: str) -> int:
    """How many words such as "not" and "never" a lower-case text has."""
    return len(_NEGATION.findall(text))


def _has_denial(text: str) -> bool:
    return bool(_DENIAL.search(cues.plain(text)))


def _differ_only_in_small_words(said: str, heard: str, errors: int) -> bool:
    """Whether words such as "the" and "um" explain all the errors, and no negation changed."""
    if negations(said) != negations(heard):
        return False
    changed = set(_WORD.findall(said)) ^ set(_WORD.findall(heard))
    small = [word for word in changed if _SMALL_WORD.fullmatch(word)]
    return len(small) >= errors

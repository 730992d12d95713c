"""One pass over a conversation that every rule then draws on."""

import re
from functools import cached_property

from mmtau import fields
from mmtau.judges import checks
from mmtau.judges.case import Case
from mmtau.judges.rules import cues
from mmtau.records import FieldHearing, FieldValue, ToolCall

_GARBLED = 0.5
"""The share of word errors from which a message has lost its meaning."""

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b")
_LIGHT = re.compile(
    r"an?|the|i('m|'ve|'d)?|it('s)?|is|am|are|was|be|my|me|your?|to|of|in|at|and|so|that('s)?|this"
    r"|oh|um|uh|ah|well|okay|ok|hi|hello|please|thanks?|have|has|just|now"
)


class Reading:
    def __init__(self, case: Case) -> None:
        self.case, self.turns = case, case.turns
        self.agent = {i: cues.read_agent(self.turns[i].said) for i in case.agent_turns}
        checked = checks.check(case)
        self.hearings, self.field_uses = checked.hearings, checked.field_uses
        self._wrong = {checks.identity(use.field) for use in self.field_uses if not use.right}

    @cached_property
    def misheard(self) -> dict[int, tuple[bool | None, str]]:
        """For each caller turn, whether its meaning changed on the way, and the evidence."""
        return {index: self._misheard(index) for index in self.case.caller_turns}

    def lost_fields(self, turn: int) -> list[FieldHearing]:
        return [hearing for hearing in self.hearings if hearing.turn == turn and not hearing.right]

    def wrong_values(self, call: ToolCall) -> list[FieldValue]:
        return [f for f in call.critical if self._wrong and checks.identity(f) in self._wrong]

    def misled(self, turn: int, field: FieldValue) -> bool:
        """Whether a mishearing explains a wrong value that the agent used in that turn."""
        last = {h.field: h.right for h in self.hearings if h.turn < turn}
        return any(value.kind == field.kind and not right for value, right in last.items()) or any(
            fields.mentions(field.kind, field.value, self.turns[index].heard)
            for index, (misheard, _) in self.misheard.items()
            if misheard and index < turn
        )

    def asked_before(self, turn: int) -> cues.AgentCues | None:
        """The agent's message that a caller's turn answers."""
        return self.agent.get(turn - 1)

    def _misheard(self, index: int) -> tuple[bool | None, str]:
        if not self.case.conversation.hearing_known:
            return None, ""
        said, heard = self.turns[index].said, self.turns[index].heard
        if said == heard:
            return False, ""
        if not heard:
            return True, "nothing was understood"
        if lost := self.lost_fields(index):
            return True, f"{lost[0].field.kind} {lost[0].field.value} did not come through"
        errors, words = checks.word_errors(said, heard)
        if not errors:
            return False, ""
        meant, taken = cues.answer(said), cues.answer(heard)
        question = self.asked_before(index)
        if question and question.asks_for_yes and meant in ("yes", "no"):
            if meant != taken:
                return True, f"a {meant} was heard as: {heard}"
            if words <= 8:
                return False, f"the {meant} came through"
        if errors >= max(2, _GARBLED * words):
            return True, f"{errors} errors in {words} words"
        verdict = False if _same_content(cues.plain(said), cues.plain(heard), errors) else None
        return verdict, f"{errors} errors in {words} words"


def failed(call: ToolCall) -> bool:
    """A look-up that finds nobody has failed, though its tool reports no error."""
    return call.error or (bool(call.critical) and call.result.strip() in ("", "[]", "null"))


def _same_content(said: str, heard: str, errors: int) -> bool:
    """Whether small words alone account for the errors."""
    if len(_NEGATION.findall(said)) != len(_NEGATION.findall(heard)):
        return False
    changed = set(_WORD.findall(said)) ^ set(_WORD.findall(heard))
    return sum(bool(_LIGHT.fullmatch(word)) for word in changed) >= errors

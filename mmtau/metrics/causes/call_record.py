"""The facts about a failed call that its diagnosis rests on.

A *value* is a critical field, such as a zip code. A value is *lost* in a turn if the caller said it
and the transcript doesn't have it.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.fields.locales.answers import answers_in
from mmtau.fields.locales.en.vocabulary import SPELLING_ALPHABET
from mmtau.judges import rules
from mmtau.judges.checks import covers, identity
from mmtau.judges.rules.observations import failed
from mmtau.metrics.causes.names import Mishearing
from mmtau.metrics.causes.untracked_names import hearings_of_untracked_names
from mmtau.metrics.turn_taking import CallTiming, call_timing
from mmtau.records import (
    TRANSFER_TOOL,
    Assessment,
    Ending,
    FieldHearing,
    FieldValue,
    Labels,
    ToolCall,
)

# "S-H-A-N-E" or "S, H, A".
_SPELLING = re.compile(r"\b[a-z](?:[-,. ]+[a-z]\b){2,}", re.IGNORECASE)
_FEWEST_SPELLED = 3
_FEW_ERRORS = 0.25
_REPEAT_SIMILARITY = 80
"""Two of the caller's turns that are this alike, out of 100, say the same thing."""


class CallRecord:
    """Answers questions about one conversation, from its record, checks and labels."""

    def __init__(self, assessment: Assessment) -> None:
        self.conversation = assessment.conversation
        self.language = assessment.conversation.condition.language
        self.turns = assessment.conversation.turns
        hearings = [*assessment.checks.hearings, *hearings_of_untracked_names(assessment)]
        self.hearings = sorted(hearings, key=lambda hearing: hearing.turn)
        self.labels = assessment.labels or Labels()
        self._field_uses = assessment.checks.field_uses
        self.caller_turns = [
            index for index, turn in enumerate(self.turns) if turn.speaker == "caller" and turn.said
        ]

    @cached_property
    def timing(self) -> CallTiming:
        return call_timing(self.conversation)

    def agent_calls(self) -> Iterator[tuple[int, ToolCall]]:
        """Yields each of the agent's tool calls, with the index of its turn."""
        for index, turn in enumerate(self.turns):
            if turn.speaker == "agent":
                for call in turn.tool_calls:
                    yield index, call

    def lost_values(self, turn: int) -> list[FieldHearing]:
        return [hearing for hearing in self.hearings if hearing.turn == turn and not hearing.right]

    def word_errors(self, turn: int) -> int:
        return self.errors_and_words(turn)[0]

    def errors_and_words(self, turn: int) -> tuple[int, int]:
        """How many word errors a turn has, and how many words."""
        voiced, heard = self.turns[turn].voiced, self.turns[turn].heard
        return fields.word_errors(voiced, heard, language=self.language_in(turn))

    def language_in(self, turn: int) -> str:
        """The language in which to read a turn. The agent may answer any caller in English."""
        if self.turns[turn].speaker == "caller":
            return self.language
        return fields.language_to_read(self.turns[turn].said, self.language)

    def meaning_changed(self, turn: int) -> bool:
        """Whether a value was lost in the turn, or the judge says that it was misheard."""
        if self.turns[turn].voiced == self.turns[turn].heard:
            return False
        judged = any(label.misheard for label in self.labels.caller_turns if label.turn == turn)
        return judged or not self.turns[turn].heard or bool(self.lost_values(turn))

    def is_spelled(self, turn: int) -> bool:
        """Whether the caller spelled something, in letters or in the spelling alphabet."""
        said = self.turns[turn].said
        alphabet_words = SPELLING_ALPHABET & set(re.findall(r"[a-z]+", said.lower()))
        links = answers_in(self.language).spelling_links
        has_example = any(_has_letter_with_example(said, link) for link in links)
        return has_example or bool(_SPELLING.search(said)) or len(alphabet_words) >= _FEWEST_SPELLED

    def is_nearly_whole(self, turn: int) -> bool:
        """Whether so few words of the turn changed that a person could still follow a spelling."""
        errors, words = self.errors_and_words(turn)
        return errors <= _FEW_ERRORS * words

    def asks_again(self, turn: int) -> bool:
        """Whether this is an agent's turn that asks the caller to repeat or spell something."""
        labels = self.labels.agent_turns
        return any(label.clarification_asked for label in labels if label.turn == turn)

    def may_ask_again(self, turn: int) -> bool:
        """Whether it asks again, or may do so in a language that no judge has read."""
        if rules.reads(self.language) or self.turns[turn].speaker != "agent":
            return self.asks_again(turn)
        labels = [label for label in self.labels.agent_turns if label.turn == turn]
        is_ruled_out = any(label.clarification_asked is False for label in labels)
        return bool(self.turns[turn].said) and not is_ruled_out

    def gets_a_repeat(self, turn: int) -> bool:
        """Whether the caller answers this turn by saying the same as before it."""
        before, after = turn - 1, turn + 1
        if before not in self.caller_turns or after not in self.caller_turns:
            return False
        return fuzz.ratio(self.turns[before].said, self.turns[after].said) >= _REPEAT_SIMILARITY

    def wrong_values(self, turn: int, call: ToolCall) -> list[FieldValue]:
        """The values in a tool call that the caller never said, and that aren't the task's."""
        known_wrong = {identity(use.field) for use in self._field_uses if use.right is False}
        wrong = []
        for value in call.critical:
            if identity(value) in known_wrong or self._came_from_mishearing(turn, value):
                wrong.append(value)
        return wrong

    def _came_from_mishearing(self, turn: int, value: FieldValue) -> bool:
        """Finds a misheard value that a tool also showed, such as the id of a look-alike order."""
        if any(covers(needed, value) for needed in self.conversation.needed_fields):
            return False
        for hearing in self.hearings:
            if hearing.turn < turn and hearing.heard_as and hearing.field.kind == value.kind:
                heard = FieldValue(kind=value.kind, value=hearing.heard_as)
                if identity(heard) == identity(value):
                    return True
        return False

    def is_used_after(self, hearing: FieldHearing) -> bool:
        """Whether a later tool call has the value, with no wrong value of its kind beside it."""
        for turn, call in self.agent_calls():
            wrong_kinds = {value.kind for value in self.wrong_values(turn, call)}
            has_it = any(covers(hearing.field, value) for value in call.critical)
            if turn > hearing.turn and has_it and hearing.field.kind not in wrong_kinds:
                return True
        return False

    def was_read_back(self, value: FieldValue, after: int, before: int) -> bool:
        """Whether the agent said the value between these two turns."""
        for turn in self.turns[after + 1 : before]:
            if turn.speaker == "agent":
                language = fields.language_to_read(turn.said, self.language)
                if fields.mentions(value.kind, value.value, turn.said, language=language):
                    return True
        return False

    @cached_property
    def last_progress(self) -> int:
        """The last turn in which either party used a tool rightly and with success, or else 0."""
        latest = 0
        for index, turn in enumerate(self.turns):
            # A look-up in the turn that transfers the call didn't get the call any further.
            if any(call.name == TRANSFER_TOOL for call in turn.tool_calls):
                continue
            for call in turn.tool_calls:
                if not (failed(call) or self.wrong_values(index, call)):
                    latest = index
        return latest

    @cached_property
    def last_turn_that_counts(self) -> int:
        """The last turn that could still change the outcome. Later ones are only goodbyes."""
        for index, call in self.agent_calls():
            if call.name == TRANSFER_TOOL and not call.error:
                return index
        if self.conversation.ending is Ending.USER_STOP and self.caller_turns:
            goodbye = self.caller_turns[-1]
            if "?" not in self.turns[goodbye - 1].said:
                return goodbye - 1
        return len(self.turns)

    def mishearing(self, turn: int, lost: FieldHearing | None = None) -> Mishearing:
        """Describes a turn for the report. `lost` is the value to show, if not its first."""
        lost = lost or next(iter(self.lost_values(turn)), None)
        return Mishearing(
            turn=turn,
            said=self.turns[turn].voiced,
            heard=self.turns[turn].heard,
            field=lost.field if lost else None,
            heard_as=lost.heard_as if lost else None,
        )


def _has_letter_with_example(said: str, link: str) -> bool:
    """Whether the text has the like of "S as in Sam", where `link` is "as in"."""
    return bool(re.search(rf"\b[a-z],? {link} \w", said, re.IGNORECASE))

"""How the scripted caller gives values, spells them and checks read-backs, in any domain.

capture.py is the agent's side.
"""

from collections.abc import Mapping, Sequence

from mmtau.call.participants.reference.phrasebook import Phrase
from mmtau.call.participants.reference.spelling import Field, dictated_parts

DICTATION_REQUESTS = {"give", "spell", "read_back"}
"""The meanings in caller.yaml that a `Dictation` answers."""


class Dictation:
    """Answers the agent's questions about exact values, in one call."""

    def __init__(self) -> None:
        self._spelled: set[str] = set()
        self._read_back_correctly: set[str] = set()

    def answer(self, asked: Sequence[str], heard: str, known: Mapping[Field, str]) -> list[Phrase]:
        """Returns the answer, or [] if none of the `known` fields was heard in the request."""
        parts = dictated_parts(known, heard)
        if "read_back" in asked:
            return self._check(parts, known)
        if "spell" in asked:
            return [self.spell(field, known[field]) for field in parts]
        return [_value_is(field, field.say(known[field])) for field in parts]

    def early_correction(self, start_of_read_back: str, known: Mapping[Field, str]) -> list[Phrase]:
        """Corrects the wrong values that the agent has finished reading back, if there are any."""
        # The agent may be in the middle of the last value.
        finished = list(dictated_parts(known, start_of_read_back).items())[:-1]
        corrections = [
            _value_is(field, field.spell(known[field], in_alphabet=True))
            for field, part in finished
            if not _reads_as(field, part, known[field])
        ]
        return [Phrase("wrong"), *corrections] if corrections else []

    def was_read_back(self, value: str) -> bool:
        """Whether the agent has read this value back correctly, letter by letter."""
        return value in self._read_back_correctly

    def spell(self, field: Field, value: str) -> Phrase:
        """Spells a value: by its letters the first time, and then in the spelling alphabet."""
        # An id or an email address was spelled by its letters when it was first given.
        letters_have_failed = value in self._spelled or field.kind != "name"
        spelling = field.spell(value, in_alphabet=letters_have_failed)
        self._spelled.add(value)
        return _value_is(field, spelling)

    def _check(self, parts: Mapping[Field, str], known: Mapping[Field, str]) -> list[Phrase]:
        """Says yes if every value was read back exactly, and else corrects the wrong ones."""
        corrections = []
        for field, part in parts.items():
            value = known[field]
            if _reads_as(field, part, value):
                self._read_back_correctly.add(value)
            else:
                self._spelled.add(value)  # The read-back was its spelling by letters.
                corrections.append(self.spell(field, value))
        if corrections:
            return [Phrase("wrong"), *corrections]
        return [Phrase("right")] if parts else []


def _reads_as(field: Field, words: str, value: str) -> bool:
    return (field.read(words) or "").casefold() == value.casefold()


def _value_is(field: Field, value: str) -> Phrase:
    return Phrase("value_is", label=field.label, value=value)

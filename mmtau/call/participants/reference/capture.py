"""How the reference agent takes down values by ear, in any domain.

    capture = Capture(agent, {LAST_NAME: "Shane", ZIP_CODE: None})
    customer = yield from capture.look_up(find_customer)

It asks for what is missing, reads values back letter by letter, and takes the caller's corrections.
dictation.py is the caller's side. Methods that return a `Dialogue` are generators (see agent.py).
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from mmtau.call.participants.reference.agent import Dialogue, ReferenceAgent, TransferToHuman
from mmtau.call.participants.reference.phrasebook import Phrase, as_list
from mmtau.call.participants.reference.spelling import (
    FIRST_NAME,
    LAST_NAME,
    Field,
    dictated_parts,
    uses_alphabet,
)

T = TypeVar("T")
Values = dict[Field, str]

_MAX_QUESTIONS = 5
"""How many questions the agent asks about one set of values before it gives up."""
_MAX_REQUESTS_TO_SPELL = 2
"""A caller who is asked a second time turns to the spelling alphabet."""


def name_heard(agent: ReferenceAgent) -> dict[Field, str | None]:
    """The first and last name of the latest full name that the agent heard, for a `Capture`."""
    for name in agent.values_heard("name"):
        first, _, last = name.partition(" ")
        if last:
            return {FIRST_NAME: first, LAST_NAME: last}
    return {FIRST_NAME: None, LAST_NAME: None}


class Capture:
    """Takes down values that belong together, such as a name and a zip code.

    Args:
        agent: The agent that listens.
        heard: Each field that is wanted, with the value that was heard so far, or None.
    """

    def __init__(self, agent: ReferenceAgent, heard: Mapping[Field, str | None]) -> None:
        self._agent = agent
        self._behavior = agent.behavior
        self._fields = list(heard)
        self._values = {field: value for field, value in heard.items() if value}
        self._confirmed: set[Field] = set()
        self._given_in_alphabet: set[Field] = set()
        self._questions = 0

    def take_spellings(self, text: str) -> None:
        """Notes any values that the caller spelled unasked in an earlier turn."""
        can_be_spelled = [field for field in self._fields if not field.is_digits]
        self._take_values(can_be_spelled, text, spelled=True)

    def confirm(self) -> Dialogue[Values]:
        """Returns the values once the caller has confirmed them, or else transfers the call."""
        while self._missing or self._unconfirmed:
            if self._questions == _MAX_QUESTIONS:
                raise TransferToHuman("cannot_hear")
            if self._missing:
                yield from self._ask_for(self._missing)
            else:
                # No record backs these values up, and part of a correction may have been lost.
                yield from self._read_back(self._unconfirmed, needs_yes=True)
        return dict(self._values)

    def look_up(self, find: Callable[[Values], T | None]) -> Dialogue[T | None]:
        """Returns the record that `find` gives for the values, or None after too many tries.

        A record that is found may be somebody else's, so the values are read back then too.
        """
        results: dict[tuple[str, ...], T | None] = {}
        while True:
            found = None
            if not self._missing:
                key = tuple(self._values[field] for field in self._fields)
                if key not in results:
                    results[key] = find(dict(self._values))
                found = results[key]
            # The spelling alphabet is hardly ever misheard as another record's value.
            if found is not None and self._given_in_alphabet.issuperset(self._unconfirmed):
                return found
            # A record that was found is worth one more question.
            if self._questions >= _MAX_QUESTIONS + (found is not None):
                return None

            if self._missing:
                yield from self._ask_for(self._missing)
            elif self._unconfirmed and (found is not None or not self._may_spell_better):
                yield from self._read_back(self._unconfirmed)
            else:
                self._agent.note_mishearing()
                self._agent.queue_phrase("not_found")
                yield from self._ask_for(self._fields)

    @property
    def _missing(self) -> list[Field]:
        return [field for field in self._fields if field not in self._values]

    @property
    def _unconfirmed(self) -> list[Field]:
        """The fields that the agent still wants to read back."""
        unconfirmed = [field for field in self._fields if field not in self._confirmed]
        return [field for field in unconfirmed if self._agent.reads_back(field)]

    @property
    def _may_spell_better(self) -> bool:
        """Whether asking again could help, which is quicker than reading everything back."""
        return not self._given_in_alphabet and self._questions < _MAX_REQUESTS_TO_SPELL

    def _ask_for(self, wanted: Sequence[Field]) -> Dialogue[None]:
        """Asks for the values: spelled, unless they are numbers or the agent never asks that."""
        wants_spelling = self._behavior.reads_back and not all(field.is_digits for field in wanted)
        labels = as_list(field.label for field in wanted)
        answer = yield from self._say(
            Phrase("ask_to_spell" if wants_spelling else "ask_to_give", labels=labels)
        )
        if not self._take_values(wanted, answer, spelled=wants_spelling):
            self._agent.note_mishearing()

    def _read_back(self, wanted: Sequence[Field], *, needs_yes: bool = False) -> Dialogue[None]:
        """Reads the values back, and takes the caller's yes or their corrections.

        Correcting some values confirms the others, unless `needs_yes` is set or the caller cut in.
        """
        read = {field: self._values[field] for field in wanted}
        phrases = []
        for field, value in read.items():
            spelling = field.spell(value, in_alphabet=field in self._given_in_alphabet)
            phrases.append(Phrase("value_is", label=field.label, value=spelling))
        answer = yield from self._say(Phrase("read_back"), *phrases, Phrase("is_that_right"))

        corrected = self._take_values(wanted, answer, spelled=True)
        is_yes = self._agent.first_meaning_parser("yes_or_no")(answer) == "yes"
        was_heard_out = self._agent.context.interruption is None
        if is_yes or (corrected and was_heard_out and not needs_yes):
            self._confirmed |= set(wanted) - set(corrected)
        if self._unconfirmed:
            self._agent.note_mishearing()
        for field in self._given_in_alphabet.intersection(corrected):
            # The caller spelled just what was read back, so it was they who misheard.
            if self._values[field] == read[field]:
                self._confirmed.add(field)

    def _take_values(self, wanted: Sequence[Field], answer: str, *, spelled: bool) -> list[Field]:
        """Notes the values that an answer gives, and returns their fields."""
        taken = []
        for field, part in dictated_parts(wanted, answer).items():
            if spelled and not field.is_digits and not self._behavior.understands_spelling:
                continue
            if value := field.read(part) if spelled else field.read_unspelled(part):
                self._values[field] = value
                self._confirmed.discard(field)
                self._given_in_alphabet.discard(field)
                if uses_alphabet(part):
                    self._given_in_alphabet.add(field)
                taken.append(field)
        return taken

    def _say(self, *phrases: Phrase) -> Dialogue[str]:
        self._questions += 1
        answer = yield from self._agent.say(*phrases)
        if self._agent.hears_nothing:
            raise TransferToHuman("cannot_hear")
        return answer

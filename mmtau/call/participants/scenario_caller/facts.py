"""How the scenario caller gives its facts, and checks an agent's read-back of them."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz

from mmtau import fields
from mmtau.call.participants.reference.spelling import Field
from mmtau.call.participants.scenario_caller import cues
from mmtau.domains.scenarios.row import Known
from mmtau.fields.registry import built_in_kinds

_SIMILAR = 70
"""A value that is this like a fact, out of 100, is taken for a mishearing of it."""
_LONG_WORD = 7
_EVERYDAY_WORDS = {"shall", "should", "will", "may", "call", "need", "great", "good", "sure"}


class Facts:
    """What the caller knows, and how often it has given each fact."""

    def __init__(self, knows: Sequence[Known]) -> None:
        self.all = list(knows)
        self._times_given: Counter[Known] = Counter()
        self._words_said: set[str] = set()
        self.just_given: list[Known] = []

    @property
    def not_yet_given(self) -> list[Known]:
        return [known for known in self.all if not self._times_given[known]]

    def note_said(self, words: str) -> None:
        """Takes note of the facts that the caller's goal gives away."""
        self._words_said |= cues.content_words(words)
        for known in self.stated_in(words):
            self._times_given[known] = self._times_given[known] or 1

    def stated_in(self, text: str) -> list[Known]:
        return [known for known in self.all if fields.mentions(known.kind, known.value, text)]

    def give(self, facts: Sequence[Known], *, spell: bool = False) -> str:
        """States the facts. One that is spelled a second time uses the spelling alphabet."""
        statements = []
        for known in facts:
            statement = f"The {known.label} is {_as_said(known)}."
            if spell and (spelling := _spelled(known, self._times_given[known] > 1)):
                statement += f" That's {spelling}."
            statements.append(statement)
            self._times_given[known] += 1
        self.just_given = list(facts)
        return " ".join(statements)

    def misread(self, heard: str, *, is_read_back: bool) -> list[Known]:
        """The facts that the agent's words have wrong."""
        stated = self.stated_in(heard)
        named = cues.facts_named(heard, self.all)
        is_on_another_subject = stated or cues.content_words(heard) & self._words_said
        wrong = []
        for known in self.all:
            if known in stated or not self._times_given[known]:
                continue
            should_be_there = known in named or not is_on_another_subject
            is_missing = is_read_back and known in self.just_given and should_be_there
            if (is_missing and not _has_its_ending(known, heard)) or self._is_garbled(known, heard):
                wrong.append(known)
        return wrong

    def _is_garbled(self, known: Known, heard: str) -> bool:
        """Whether the text has a value that is like the fact, and isn't another of the facts."""
        if known.kind in ("money", "quantity"):
            return self._proposes_another_sum(known, cues.questions(heard))
        if re.search(r"\d", known.value):
            right = {fields.normalize(known.kind, each.value) for each in self.all}
            wanted = fields.normalize(known.kind, known.value)
            found = [*fields.find(known.kind, heard), *fields.find("code", heard)]
            others = {fields.normalize(known.kind, value) for value in found} - right
            # A code that is read back without its letters is still right.
            others.discard(re.sub(r"\D", "", wanted))
            return any(fuzz.ratio(wanted, other) >= _SIMILAR for other in others)
        if known.kind not in built_in_kinds() and known.kind in fields.critical_kinds():
            right = {fields.normalize(known.kind, each.value) for each in self.all}
            found = fields.find(known.kind, heard)
            if any(fields.normalize(known.kind, value) not in right for value in found):
                return True
        return self._has_similar_word(known, heard)

    def _proposes_another_sum(self, known: Known, question: str) -> bool:
        """Whether the question has another sum of money in the fact's place.

        A price is no mishearing of a quantity or of an income, and a fee is none of an amount.
        """
        is_named_sum = known.kind == "money" and known in cues.facts_named(question, self.all)
        is_about_it = is_named_sum or "amount" in known.label.split()
        if not is_about_it or cues.OTHER_AMOUNTS.search(question):
            return False
        right = {fields.normalize("money", each.value) for each in self.all}
        sums = {fields.normalize("money", each) for each in fields.find("money", question)}
        return bool(sums - right)

    def _has_similar_word(self, known: Known, heard: str) -> bool:
        heard_words = cues.content_words(heard)
        familiar = cues.content_words(" ".join(each.value for each in self.all))
        unfamiliar = heard_words - familiar - self._words_said - _EVERYDAY_WORDS
        for wanted in cues.content_words(known.value) - heard_words:
            for word in unfamiliar:
                # A short name is like too many ordinary words, unless it has a capital.
                could_be_it = len(wanted) >= _LONG_WORD or word.title() in heard
                if could_be_it and fuzz.ratio(wanted, word) >= _SIMILAR:
                    return True
        return False


def _has_its_ending(known: Known, heard: str) -> bool:
    """Whether the text has the value's last digits, as in "the one ending in 1902"."""
    ending = re.search(r"(?:end(?:s|ing) (?:in|with)) (\d+)", heard)
    return bool(ending and known.value.endswith(ending[1]))


def _as_said(known: Known) -> str:
    if known.kind in ("date", "birth_date") and re.fullmatch(r"\d{4}-\d\d-\d\d", known.value):
        return Field(known.label, "birth_date").say(known.value)
    return known.value


def _spelled(known: Known, in_alphabet: bool) -> str | None:
    """A value's spelling, or None for one that is only repeated, such as a number."""
    if known.kind == "email":
        return Field(known.label, "email").spell(known.value, in_alphabet=True)
    if re.search(r"\d", known.value):
        return None
    return Field(known.label, "name").spell(known.value, in_alphabet=in_alphabet)

"""Finds a call's known values where they come again with no label, whole or in part."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process

from mmtau.fields.locales.en.vocabulary import word_set
from mmtau.fields.parsers.dates import dates
from mmtau.fields.parsers.name_words import can_be_name
from mmtau.fields.text.spelling import spelled_occurrences
from mmtau.fields.text.tokenizer import tokenize
from mmtau.ingest.calls.redacting.finders.addresses import ADDRESS
from mmtau.ingest.calls.redacting.finders.codes import runs_in
from mmtau.ingest.calls.redacting.finders.dates import BIRTH_DATE
from mmtau.ingest.calls.redacting.finders.names import NAME, may_be_name
from mmtau.ingest.calls.redacting.labels import NUMBER
from mmtau.ingest.calls.redacting.passages import Mention, Passage

_BEFORE_A_NOUN = word_set("a an the my your our this that last next")
_LEAST_SIMILARITY = 75
"""Out of 100. A recogniser seldom spells an unusual name the same way twice."""
_SHORTEST_PART = 3
_LENGTHS = range(4, 65)
"""The lengths of the values that are searched for as a whole."""


class KnownValues:
    """The values that were found anywhere in one call."""

    def __init__(self, mentions: Iterable[tuple[Passage, Mention]]) -> None:
        self._kinds: dict[str, str] = {}
        self._name_words: dict[str, Mention] = {}
        self._street_words: dict[str, Mention] = {}
        self._groups: set[str] = set()
        for passage, mention in mentions:
            self._kinds.setdefault(mention.value, mention.kind)
            tokens = tokenize(passage.text[mention.start : mention.end])
            self._groups.update(token.text for token in tokens if token.kind == "number")
            for word in filter(may_be_name, tokens):
                if mention.kind == NAME:
                    self._name_words.setdefault(word.text, mention)
                elif mention.kind == ADDRESS and can_be_name(word):
                    self._street_words.setdefault(word.text, mention)
        # An index, so that a long call's passages aren't each searched for all its values.
        self._by_start: dict[str, list[tuple[int, str, str]]] = {}
        for rank, (value, kind) in enumerate(self._kinds.items()):
            if kind != NAME and len(value) in _LENGTHS:
                self._by_start.setdefault(value[: _LENGTHS.start], []).append((rank, value, kind))
        self._numbers = "|".join(["", *(each for each in self._kinds if not each.isalpha()), ""])
        self._birthdays = {value[-4:]: value for value in self._of_kind(BIRTH_DATE)}

    def find(self, passage: Passage) -> Iterator[Mention]:
        yield from self._whole_values(passage)
        yield from self._parts_of_numbers(passage)
        yield from self._words(passage)
        for found in dates(passage.tokens):
            if value := self._birthdays.get(found.value[-5:].replace("-", "")):
                yield passage.mention(BIRTH_DATE, found.first, found.stop, value)

    def _of_kind(self, kind: str) -> list[str]:
        return [value for value, its_kind in self._kinds.items() if its_kind == kind]

    def _whole_values(self, passage: Passage) -> Iterator[Mention]:
        squeezed = "".join(token.text for token in passage.tokens)
        starts = {squeezed[at : at + _LENGTHS.start] for at in range(len(squeezed))}
        candidates = [each for start in starts for each in self._by_start.get(start, ())]
        for _, value, kind in sorted(candidates):
            if value in squeezed:
                for found in spelled_occurrences(value, passage.tokens):
                    yield passage.mention_of(kind, found)

    def _parts_of_numbers(self, passage: Passage) -> Iterator[Mention]:
        for run in runs_in(passage):
            part = run.characters
            if run.is_measure or run.digits < 2:
                continue
            is_an_end = f"|{part}" in self._numbers or f"{part}|" in self._numbers
            is_inside = len(part) >= _SHORTEST_PART and part in self._numbers
            if is_an_end or is_inside or part in self._groups:
                yield passage.mention(NUMBER, run.first, run.stop, part)

    def _words(self, passage: Passage) -> Iterator[Mention]:
        """Yields the words of known names and addresses. "My bill" is no mention of Bill."""
        tokens = passage.tokens
        for at, token in enumerate(tokens):
            if not may_be_name(token):
                continue
            word = token.text[:-1] if token.raw.endswith(("'s", "’s")) else token.text
            known = None
            if token.raw[0].isupper():
                similar = process.extractOne(
                    word, list(self._name_words), scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY
                )
                known = self._name_words[similar[0]] if similar else self._street_words.get(word)
            elif tokens[at - 1].text not in _BEFORE_A_NOUN:
                known = self._name_words.get(word)
            if known:
                yield passage.mention(known.kind, at, at + 1, known.value)

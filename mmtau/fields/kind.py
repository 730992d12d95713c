"""The base classes of the kinds of field, such as phone numbers, names and dates.

A value's *normal form* is the string that `normalize` returns, which is the same for all ways of
writing that value. Tokens and `Found` are explained in `text/tokens.py`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mmtau.fields.rewriting import Rules
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import plain_characters, spelled_occurrences
from mmtau.fields.text.tokenizer import tokenize, tokens_without_edges
from mmtau.fields.text.tokens import Found, Pause, Tokens


class Kind(ABC):
    """A kind of field: how its values are found in text, compared and spoken.

    By default a value is a string of letters and digits, which may be grouped or spelled out in
    any way. A kind of that sort only needs `name`, `title` and `find`.
    """

    name: str
    """Its name in `critical(...)`, in a task's `facts` and in stored runs."""
    title: str
    """Its name for a reader, such as "Phone number"."""
    critical: bool = False
    """Whether a tool's argument can be marked with it, so that its values are tracked."""
    order: int = 1000
    """Kinds are listed, and their speech rules applied, by this number and then by name."""
    speech_rules: Rules = ()
    """Rules for saying its values in English, if the general rules would say them wrongly."""
    is_spoken_first: bool = False
    """Whether its speech rules run before those for words, and on text without digits too."""
    is_read_out: bool = True
    """Whether its values are said character by character, so that one character can be corrected.

    `1915, sorry, 22` is the zip code 19122, but never an amount of 19,122.
    """

    own_words: frozenset[str] = frozenset()
    """The words of its values that a locale must not rewrite, in lower case and without accents."""

    def speech_rules_in(self, language: str) -> Rules:
        """Returns the speech rules of a user's kind for a language other than English."""
        return self.speech_rules

    @abstractmethod
    def find(self, tokens: Tokens) -> Iterable[Found]:
        """Yields each value of this kind, written as tools take it."""

    def normalize(self, value: str) -> str:
        """Returns the normal form: a string that is the same for all ways of writing a value.

        A malformed value is not corrected or shortened, so an extra digit makes another value.
        """
        # In a value with underscores, "mike" is a name and not the letter M.
        return plain_characters(value, read_spelling_alphabet="_" not in value)

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterable[Found]:
        """Yields each place where the tokens contain a known value, not as part of a longer one."""
        characters = re.sub(r"\W", "", normal_form).lower()
        for found in spelled_occurrences(characters, tokens):
            if stands_alone(tokens, found.first, found.stop):
                yield found

    def required_digits(self, normal_form: str) -> str:
        """Returns the digits that any mention of the value must contain.

        `mentions` uses them to skip a text quickly.
        """
        return re.sub(r"\D", "", normal_form)


class CodeKind(Kind):
    """A code of any shape, which may have several parts, such as `K1A 0B1`."""

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each place where the code occurs. A semicolon may separate the code's parts."""
        yield from super().locate(value, normal_form, tokens)
        if not value.isalnum():
            yield from super().locate(value, normal_form, across_semicolons(tokens))


def across_semicolons(tokens: Tokens) -> Tokens:
    """Returns the tokens with semicolons treated as full stops, which a value can span.

    A semicolon normally ends a value, but the spoken form puts one between a code's parts.
    """
    return [token._replace(pause=Pause.STOP) if token.gap == "; " else token for token in tokens]


class ParsedKind(Kind):
    """A kind whose values are compared by meaning: `June 15, 1985` equals `1985-06-15`."""

    is_read_out = False

    def parse(self, value: str) -> str | None:
        """Returns the value as tools take it, or None unless it is one well-formed value."""
        found = list(self.find(tokenize(value)))
        return found[0].value if len(found) == 1 else None

    def normalize(self, value: str) -> str:
        return self.parse(value) or " ".join(value.casefold().split())

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterable[Found]:
        if _is_well_formed(self, value):
            return self.locate_well_formed(value, normal_form, tokens)
        return _locate_same_words(value, tokens)

    def locate_well_formed(self, value: str, normal_form: str, tokens: Tokens) -> Iterable[Found]:
        """Like `locate`, for a value that could be parsed."""
        return (found for found in self.find(tokens) if found.value == normal_form)

    def required_digits(self, normal_form: str) -> str:
        return ""  # A mention may have no digits at all: "noon" is 12:00.


@lru_cache(maxsize=1024)
def _is_well_formed(kind: ParsedKind, value: str) -> bool:
    return kind.parse(value) is not None


def _locate_same_words(value: str, tokens: Tokens) -> Iterator[Found]:
    """Finds a malformed value, such as `June 31st`, by its own words."""
    wanted = [token.text for token in tokens_without_edges(value)]
    if not wanted:
        return
    for first in range(len(tokens)):
        stop = first + len(wanted)
        words = [token.text for token in tokens[first:stop]]
        if words == wanted and stands_alone(tokens, first, stop):
            yield Found(value, first, stop)

"""A kind of critical field whose values are the words and phrases on a list, such as drugs."""

import re
from collections.abc import Iterable, Iterator, Mapping

from mmtau.fields.kind import Kind
from mmtau.fields.reading import words_of
from mmtau.fields.rewriting import Match
from mmtau.fields.text.spelling import letter, spelled_occurrences
from mmtau.fields.text.tokenizer import tokens_without_edges
from mmtau.fields.text.tokens import Found, Pause, Tokens

_Words = tuple[str, ...]


class ListKind(Kind):
    """Values are matched word for word. A similar word is never taken for a listed one."""

    critical = True
    is_read_out = False

    def __init__(self, name: str, values: Iterable[str], pronunciations: Mapping[str, str]) -> None:
        self.name = name
        self.title = name.replace("_", " ").capitalize()
        self._values: dict[_Words, str] = {}
        for value in values:
            for words in _spellings(value):
                self._values.setdefault(words, value)
        self.own_words = words_of(" ".join(self._values.values()))
        self._most_words = max(map(len, self._values), default=0)
        self._pronunciations = {
            word.lower(): sound.lower() for word, sound in pronunciations.items()
        }
        if pronunciations:
            longest_first = sorted(self._pronunciations, key=len, reverse=True)
            any_word = "|".join(map(re.escape, longest_first))
            self.speech_rules = ((rf"(?i)(?<![\w@])(?:{any_word})(?![\w@])", self._pronounce),)

    def _pronounce(self, match: Match) -> str:
        return self._pronunciations.get(match[0].lower(), match[0])

    def find(self, tokens: Tokens) -> Iterator[Found]:
        """Yields each listed value. `insulin glargine` is not also `insulin`."""
        first = 0
        while first < len(tokens):
            found = self._longest_value(tokens, first)
            if found:
                yield found
            first = found.stop if found else first + 1

    def _longest_value(self, tokens: Tokens, first: int) -> Found | None:
        for stop in range(min(first + self._most_words, len(tokens)), first, -1):
            if value := self._values.get(_phrase(tokens[first:stop])):
                return Found(value, first, stop)
        return None

    def normalize(self, value: str) -> str:
        words = _words(value)
        return " ".join(_words(self._values.get(words, value)))

    def required_digits(self, normal_form: str) -> str:
        return ""

    def locate(self, value: str, normal_form: str, tokens: Tokens) -> Iterator[Found]:
        """Yields each place where the value is said or spelled. It needn't be on the list."""
        listed = list(self.find(tokens))
        for words in _spellings(self._values.get(_words(value), value)):
            for first in range(len(tokens)):
                stop = first + len(words)
                if _phrase(tokens[first:stop]) == words and not _is_part(first, stop, listed):
                    yield Found(value, first, stop)
        for found in spelled_occurrences(normal_form.replace(" ", ""), tokens):
            if _is_whole_spelling(tokens, found):
                yield found


def _words(text: str) -> _Words:
    return tuple(token.text for token in tokens_without_edges(text))


def _spellings(value: str) -> list[_Words]:
    """The value's words and, if it has a hyphen as `co-codamol` does, its words without it."""
    joined = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", "", value)
    return [words for words in dict.fromkeys([_words(value), _words(joined)]) if words]


def _phrase(tokens: Tokens) -> _Words:
    """The tokens' words, or none if a question mark or the like divides them."""
    if any(token.pause == Pause.BREAK and "(" not in token.gap for token in tokens[1:]):
        return ()
    return tuple(token.text for token in tokens)


def _is_part(first: int, stop: int, listed: list[Found]) -> bool:
    """Whether these tokens are only a part of a longer value on the list."""
    return any(
        each.first <= first and stop <= each.stop and each.stop - each.first > stop - first
        for each in listed
    )


def _is_whole_spelling(tokens: Tokens, found: Found) -> bool:
    """Whether the value is spelled letter by letter, with no further letter at either end."""
    if not all(letter(token) for token in tokens[found.first : found.stop]):
        return False
    before, first, after = tokens[found.first - 1], tokens[found.first], tokens[found.stop]
    has_more_before = letter(before) and first.pause <= Pause.COMMA
    has_more_after = letter(after) and after.pause <= Pause.COMMA
    return not (has_more_before or has_more_after)

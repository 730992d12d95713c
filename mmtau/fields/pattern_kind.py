"""A kind of critical field that a user defines by a regular expression."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product

from mmtau.errors import InputError
from mmtau.fields.kind import CodeKind, across_semicolons
from mmtau.fields.locales.en.vocabulary import SEPARATORS
from mmtau.fields.parsers.codes import code_characters, is_ordinary_text
from mmtau.fields.text.boundaries import stands_alone
from mmtau.fields.text.spelling import MOST_TOKENS_IN_A_CODE
from mmtau.fields.text.tokens import Found, Pause, Token, Tokens

# The characters that speech loses, and that `find` puts back to make a value fit its pattern.
_PUNCTUATION = "-_/.# "
# Every placement of the punctuation is tried, so these limits keep that search fast.
_MOST_PUNCTUATION_MARKS = 3
_MOST_CHARACTERS = 24


class PatternKind(CodeKind):
    r"""Your own kind of critical field: a code of letters and digits that fits a pattern.

    For example, `critical(PatternKind("rx_number", r"RX-\d{7}"))`. The pattern is a regular
    expression for a whole value, as your tools take it. It is only used to find values. Two values
    are equal if their letters and digits are, whatever their case, grouping or punctuation.
    """

    critical = True

    def __init__(self, name: str, pattern: str) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise InputError(
                f"PatternKind({name!r}): write the name in lower case, such as 'rx_number'"
            )
        try:
            self._pattern = re.compile(pattern)
        except (re.error, TypeError) as error:
            raise InputError(
                f"PatternKind({name!r}): the pattern is not a valid regular expression ({error})"
            ) from error
        if self._pattern.fullmatch(""):
            raise InputError(f"PatternKind({name!r}): the pattern must not match an empty value")
        self.name = name
        self.title = name.replace("_", " ").capitalize()

    def find(self, tokens: Tokens) -> Iterator[Found]:
        joined = across_semicolons(tokens)
        stop = 0
        for first in range(len(tokens)):
            if first < stop:
                continue
            if found := self._longest_value(tokens, first) or self._longest_value(joined, first):
                stop = found.stop
                yield found

    def _longest_value(self, tokens: Tokens, first: int) -> Found | None:
        """Returns the longest whole value that starts at a token, written or spelled out."""
        longest = None
        as_written = ""
        characters: str | None = ""
        for stop in range(first + 1, min(first + MOST_TOKENS_IN_A_CODE, len(tokens))):
            token = tokens[stop - 1]
            if token.kind == "edge" or (as_written and token.pause == Pause.BREAK):
                break
            as_written += token.gap + token.raw if as_written else token.raw
            characters = self._with_token(characters, token)
            if characters is None and " " in as_written:
                break
            if self._pattern.fullmatch(as_written):
                value: str | None = as_written
            elif characters and token.text not in SEPARATORS and stands_alone(tokens, first, stop):
                starts_like_pattern = self._is_word_of_pattern(tokens[first])
                is_ordinary = is_ordinary_text(tokens, first, stop) and not starts_like_pattern
                value = None if is_ordinary else _fit_to_pattern(self._pattern, characters)
            else:
                continue
            if value and stands_alone(tokens, first, stop):
                longest = Found(value, first, stop)
        return longest

    def _with_token(self, characters: str | None, token: Token) -> str | None:
        """Returns the characters read so far with the token's added.

        Returns None if this token, or an earlier one, can't be part of a spelled value.
        """
        if characters is None:
            return None
        if token.text in SEPARATORS:
            return characters or None
        more = token.text if self._is_word_of_pattern(token) else code_characters(token)
        return characters + more if more else None

    def _is_word_of_pattern(self, token: Token) -> bool:
        """Whether the token is a literal word in the pattern, as `Rx` is in `RX-...`."""
        words = re.findall(r"(?<!\\)[a-z]{2,}", self._pattern.pattern.lower())
        return token.text in words


@lru_cache(maxsize=1024)
def _fit_to_pattern(pattern: re.Pattern[str], characters: str) -> str | None:
    """Restores the case and punctuation that speech loses: `rx4471902` becomes `RX-4471902`.

    Returns None if the characters can't be made to fit the pattern.
    """
    if len(characters) > _MOST_CHARACTERS:
        return None
    marks = [mark for mark in _PUNCTUATION if mark in pattern.pattern]
    for candidate in _with_punctuation(characters, marks):
        for cased in (candidate.upper(), candidate, candidate.title()):
            if pattern.fullmatch(cased):
                return cased
    return None


def _with_punctuation(characters: str, marks: list[str]) -> Iterator[str]:
    """Yields the characters with punctuation inserted in every way, the fewest marks first."""
    for count in range(_MOST_PUNCTUATION_MARKS + 1):
        for places in combinations(range(len(characters)), count):
            for chosen in product(marks, repeat=count):
                marked = list(characters)
                for place, mark in zip(places, chosen, strict=True):
                    marked[place] = mark + marked[place]
                yield "".join(marked)

"""A text that is rewritten step by step, and remembers where each character came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Self

from mmtau.fields.rewriting import Match

Edit = tuple[int, int, str]
"""The start and end of some characters, and what replaces them."""

# The edges of a word that is no part of an id or an email address, such as `ana.de_leon@x.es`.
WORD_START = r"(?<![\w@])(?<!\w[.+])"
WORD_END = r"(?![\w@]|[.+]\w)"


class Rewritten(NamedTuple):
    """Character `n` of `text` stands for the original's characters `starts[n]` to `ends[n]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def unchanged(cls, text: str) -> Self:
        return cls(text, range(len(text)), range(1, len(text) + 1))

    @property
    def plain(self) -> str:
        """The text without accents, in which every character keeps its position."""
        return without_accents(self.text)

    def in_original(self, start: int, end: int) -> tuple[int, int]:
        """Returns the range of the original text that a range of this one comes from."""
        original_end = self.ends[end - 1] if end else 0
        return self.starts[start] if start < end else original_end, original_end

    def edited(self, edits: Iterable[Edit]) -> Self:
        """Applies edits, which must be in order and must not overlap."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in edits:
            original_start, original_end = self.in_original(start, end)
            pieces += [self.text[done:start], new]
            starts += [*self.starts[done:start], *[original_start] * len(new)]
            ends += [*self.ends[done:start], *[original_end] * len(new)]
            done = end
        if not pieces:
            return self
        text = "".join(pieces) + self.text[done:]
        return type(self)(text, [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])

    def sub(self, pattern: str, replacement: str | Callable[[Match], str | None]) -> Self:
        """Like `re.sub`, but ignoring case and accents. A replacement of None changes nothing."""
        edits = []
        for match in compiled(pattern).finditer(self.plain):
            new = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
            if new is not None and new != match[0]:
                edits.append((*match.span(), new))
        return self.edited(edits)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern for text without accents, ignoring case."""
    return re.compile(without_accents(pattern), re.IGNORECASE)


@lru_cache(maxsize=1024)
def without_accents(text: str) -> str:
    """Returns a text of the same length, with `é` as `e` and a curly apostrophe as a plain one."""
    if text.isascii():
        return text
    letters = (unicodedata.normalize("NFD", character)[0] for character in text)
    return "".join(letters).replace("’", "'")


def key_of(words: str) -> str:
    """Returns the form in which words are looked up: in lower case and without accents."""
    return without_accents(words).lower()


def any_of(phrases: Iterable[str]) -> str:
    """Returns a pattern that matches the longest of the phrases, or nothing if there are none."""
    longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"

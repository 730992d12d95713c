"""The types that all parsers work on: tokens, the pauses between them, and found values.

A run of tokens is given as in a slice: `first` is its first index, and `stop` the one after its
last. A parameter named `at` is the index of one token.

An *edge token* is an empty token of kind `"edge"`. A few of them pad the end of every list of
tokens, so `kind == "edge"` means that an index is outside the text.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

TokenType = Literal["word", "number", "ordinal", "edge"]


class Pause(IntEnum):
    """How strongly the punctuation between two tokens separates them."""

    NONE = 0
    """As in `555-123`, `1,286` or `W237`."""
    SPACE = 1
    COMMA = 2
    STOP = 3
    """A full stop."""
    BREAK = 4
    """Any other punctuation, such as `?`, `;` or a new line. A value never spans it."""


class Token(NamedTuple):
    """One word or number of a text."""

    text: str
    """A word in lower case without accents, or a number in digits."""
    kind: TokenType
    raw: str
    """The token as it was written."""
    start: int
    end: int
    """`start` and `end` are its character positions in the text."""
    gap: str
    """The spaces and punctuation between it and the token before."""
    pause: Pause
    """How strongly that gap separates them."""

    @property
    def in_words(self) -> bool:
        """Whether it is a number that was written in words."""
        return self.kind == "number" and not self.raw[0].isdecimal()

    @property
    def is_spelled(self) -> bool:
        """Whether it represents letters said as `double n` or `P for Peter`."""
        return self.kind == "word" and " " in self.raw and len(set(self.text)) == 1

    def is_number(self, gap: str) -> bool:
        """Whether it is a number that has exactly that gap before it."""
        return self.kind == "number" and self.gap == gap

    def within(self, low: int, high: int) -> bool:
        """Whether it is a number of one or two digits from `low` to `high`."""
        return self.text.isdecimal() and len(self.text) <= 2 and low <= int(self.text) <= high


class Found(NamedTuple):
    """A value, and the tokens from `first` up to `stop` that contain it."""

    value: str
    first: int
    stop: int


Tokens = Sequence[Token]

# Every list of tokens ends in a few edge tokens. So a parser can look a little past the end, or
# before the start (where a negative index wraps around), without a check.
EDGE = Token("", "edge", "", 0, 0, "", Pause.BREAK)
EDGE_TOKENS = 4


def skip_word(tokens: Tokens, at: int, *words: str) -> int:
    """Returns the next index if the token at `at` is one of the words, and else `at` itself."""
    return at + 1 if tokens[at].text in words else at


def overlap(one: Found, other: Found) -> bool:
    """Whether two found values share a token."""
    return one.first < other.stop and other.first < one.stop

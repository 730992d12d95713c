"""Divides a call into *passages*: what one party says while the other only listens.

A caller who reads out a card number waits for an "okay" after each group. The groups are separate
turns, but one passage, so the finders see the whole number.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mmtau.fields.text.tokenizer import tokenize
from mmtau.fields.text.tokens import Found, Tokens
from mmtau.ingest.calls.redacting.labels import NUMBER, kinds_named, kinds_requested
from mmtau.records import Party, Turn

_BETWEEN_TURNS = ", "
_MOST_WORDS_OF_A_LISTENER = 6
_MOST_DIGITS_IN_A_GROUP = 6
_FEWEST_DIGITS_IN_AN_ANSWER = 3
_GO_ON = re.compile(r"\b(next|rest|more|remaining|then|go (on|ahead)|continue)\b", re.IGNORECASE)
_REST_OF_A_DATE = re.compile(r"\b(the|what|which) (year|month|day)\?", re.IGNORECASE)
_ANSWERED_IN_WORDS = ("name", "password", "address", "email")


class Mention(NamedTuple):
    """A personal value, and its place in a passage's text."""

    kind: str
    start: int
    end: int
    value: str
    """Letters and digits in lower case, which are the same however the value was written."""


class Piece(NamedTuple):
    """A turn's index in the call, and its place in a passage's text."""

    turn: int
    start: int
    end: int


@dataclass(frozen=True)
class Passage:
    """A text in which to find values, and what led up to it."""

    text: str
    topics: tuple[str, ...] = ()
    """The kinds of value that the other party has just named."""
    requested: tuple[str, ...] = ()
    """Those of them that it asked for."""
    pieces: tuple[Piece, ...] = ()
    speaker: Party | None = None
    """None for a text in a tool call."""

    @property
    def tokens(self) -> Tokens:
        return tokenize(self.text)

    def mention(self, kind: str, first: int, stop: int, value: str | None = None) -> Mention:
        """A mention that covers the tokens from `first` up to `stop`."""
        tokens = self.tokens[first:stop]
        if value is None:
            value = "".join(token.text for token in tokens)
        return Mention(kind, tokens[0].start, tokens[-1].end, re.sub(r"[\W_]", "", value.lower()))

    def mention_of(self, kind: str, found: Found) -> Mention:
        """A mention of what a finder of `mmtau.fields` found."""
        return self.mention(kind, found.first, found.stop, found.value)


def passages_of(turns: Sequence[Turn]) -> list[Passage]:
    """Both parties' passages, in the order in which they begin."""
    passages = [*_passages_by("caller", turns), *_passages_by("agent", turns)]
    return sorted(passages, key=lambda passage: passage.pieces[0].turn)


def _passages_by(party: Party, turns: Sequence[Turn]) -> Iterator[Passage]:
    topics: list[str] = []
    requested: list[str] = []
    last_question = ""
    for lead_in, indices in _groups(party, turns):
        if kinds_named(lead_in) or "?" in lead_in:
            if kinds_named(lead_in) or not _REST_OF_A_DATE.search(lead_in):
                last_question = lead_in
            topics, requested = kinds_named(last_question)[::-1], kinds_requested(last_question)
        pieces, start = [], 0
        for index in indices:
            pieces.append(Piece(index, start, start + len(turns[index].said)))
            start = pieces[-1].end + len(_BETWEEN_TURNS)
        text = _BETWEEN_TURNS.join(turns[index].said for index in indices)
        yield Passage(text, tuple(topics), tuple(requested), tuple(pieces), party)
        # After "hold on, I'll get my card", a request for a number is still open.
        if _digits(text) >= _FEWEST_DIGITS_IN_AN_ANSWER:
            topics, requested = [], []
        requested = [kind for kind in requested if kind not in _ANSWERED_IN_WORDS]


def _groups(party: Party, turns: Sequence[Turn]) -> list[tuple[str, list[int]]]:
    """The turns of each of a party's passages, with what the other party said before them."""
    groups: list[tuple[str, list[int]]] = []
    between: list[str] = []
    for index, turn in enumerate(turns):
        if turn.speaker != party:
            between.append(turn.said)
        elif turn.said and groups and turn.kind == "backchannel" and not _only_listens(between):
            groups[-1][1].append(index)  # A hum during a question isn't its answer.
        elif turn.said:
            if not groups or not _only_listens(between):
                groups.append((" ".join(between), []))
            groups[-1][1].append(index)
            between = []
    return groups


def _digits(text: str) -> int:
    return sum(len(token.text) for token in tokenize(text) if token.kind == "number")


def _only_listens(texts: Sequence[str]) -> bool:
    """Whether these words just acknowledge, read back a group, or ask for the next."""
    text = " ".join(texts)
    if set(kinds_named(text)) - {NUMBER}:
        return False
    if _digits(text) > _MOST_DIGITS_IN_A_GROUP:
        return False
    words = [token for token in tokenize(text) if token.kind == "word" and len(token.text) > 1]
    if _GO_ON.search(text):
        return len(words) <= 2 * _MOST_WORDS_OF_A_LISTENER
    is_question = "?" in text and len(words) > 1
    return len(words) <= _MOST_WORDS_OF_A_LISTENER and not (is_question or kinds_requested(text))

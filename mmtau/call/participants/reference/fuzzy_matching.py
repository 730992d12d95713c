"""Finds known phrases in a transcript, allowing for small recognition errors.

A *meaning* is a key for several phrases that say the same, such as `yes` for "sure" and "go ahead".
An *edit* is one letter that is added, dropped or changed.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

Cues = Mapping[str, Iterable[str]]
"""Maps each meaning to the phrases that signal it, as in {"yes": ["sure", "go ahead"]}."""

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_MAX_PHRASE_WORDS = 7
_PENALTY_PER_EDIT = 3
"""A match scores one point for each letter of the phrase, and loses this many for each edit."""
_MIN_NAME_SIMILARITY = 75
"""How similar a heard name must be to a known one, from 0 to 100 (an exact match)."""


class _Match(NamedTuple):
    score: int
    word_indexes: range
    meaning: str


def find_meanings(cues: Cues, text: str) -> list[str]:
    """The meanings whose phrases occur in the text, in order.

    Where two phrases overlap, the longer and more exact match wins.
    """
    return [match.meaning for match in _best_matches(_pairs(cues), text)]


def split_at_meanings(cues: Cues, text: str) -> list[tuple[str, str]]:
    """Each meaning that occurs in the text, with the text that follows it up to the next one."""
    words = list(_WORD.finditer(text))
    matches = _best_matches(_pairs(cues), text)
    starts = [words[match.word_indexes[0]].start() for match in matches]
    parts = []
    for match, next_start in zip(matches, [*starts[1:], len(text)], strict=False):
        parts.append((match.meaning, text[words[match.word_indexes[-1]].end() : next_start]))
    return parts


def find_names(names: Iterable[str], text: str) -> list[str]:
    """Returns the given names that occur in the text, in the order in which they occur."""
    return find_meanings({name: [name] for name in names}, text)


def sounds_like(name: str, text: str) -> bool:
    """Whether the text has something close to the name, however a recogniser has spelled it."""
    wanted, heard = letters_and_digits(name), letters_and_digits(text)
    # A very short text would match any name that contains it.
    if len(heard) < len(wanted) - 1:
        return False
    return fuzz.partial_ratio(wanted, heard) >= _MIN_NAME_SIMILARITY


@lru_cache(maxsize=4096)
def letters_and_digits(text: str) -> str:
    """The text in lower case, with only its letters and digits."""
    return "".join(_words(text))


def _pairs(cues: Cues) -> tuple[tuple[str, str], ...]:
    """The cues as (meaning, phrase) pairs, which can be a key of a cache."""
    pairs: list[tuple[str, str]] = []
    for meaning, phrases in cues.items():
        pairs += [(meaning, phrase) for phrase in phrases]
    return tuple(pairs)


@lru_cache(maxsize=4096)
def _best_matches(pairs: tuple[tuple[str, str], ...], text: str) -> tuple[_Match, ...]:
    """The best-scoring matches that don't overlap, in order."""
    words_taken: set[int] = set()
    match_at = {}
    for match in sorted(_matches(pairs, _words(text)), key=lambda match: -match.score):
        if words_taken.isdisjoint(match.word_indexes):
            words_taken.update(match.word_indexes)
            match_at[match.word_indexes.start] = match
    return tuple(match_at[start] for start in sorted(match_at))


def _matches(pairs: Sequence[tuple[str, str]], words: list[str]) -> list[_Match]:
    """Finds every sequence of words that is close to the phrase of a (meaning, phrase) pair."""
    spans = []
    for start in range(len(words)):
        last_stop = min(start + _MAX_PHRASE_WORDS, len(words))
        spans += [range(start, stop) for stop in range(start + 1, last_stop + 1)]
    # Spaces are dropped, because recognisers split and join words freely: "air plane", "V P N".
    candidates = ["".join(words[span.start : span.stop]) for span in spans]

    phrases = [letters_and_digits(phrase) for _, phrase in pairs]
    allowed = np.array([_edits_allowed(phrase) for phrase in phrases])
    # It has a row for each phrase, and a column for each candidate.
    edits = process.cdist(phrases, candidates, scorer=Levenshtein.distance)

    matches = []
    for row, column in np.argwhere(edits <= allowed[:, None]).tolist():
        meaning, _ = pairs[row]
        score = len(phrases[row]) - _PENALTY_PER_EDIT * int(edits[row, column])
        matches.append(_Match(score, spans[column], meaning))
    return matches


def _edits_allowed(phrase: str) -> int:
    """How many letters may be wrong in a match of this phrase.

    A phrase of under six letters must match exactly, or else "back" would match "black".
    """
    return max(0, (len(phrase) - 2) // 4)


def _words(text: str) -> list[str]:
    return [re.sub("['’]", "", word.casefold()) for word in _WORD.findall(text)]

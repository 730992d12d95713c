"""Finding known phrases in text that a recogniser may have bent."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

Cues = Mapping[str, Iterable[str]]
"""Meanings, each with the phrases that signal it."""

_LONGEST_PHRASE = 7


def spot(cues: Cues, text: str) -> list[str]:
    """The meanings in the text, in order. Of phrases that overlap, the one most heard wins."""
    phrases = tuple((meaning, phrase) for meaning, each in cues.items() for phrase in each)
    return list(_spot(phrases, text))


def spot_names(names: Iterable[str], text: str) -> list[str]:
    return spot({name: [name] for name in names}, text)


def letters(text: str) -> str:
    return "".join(_words(text))


@lru_cache(maxsize=4096)
def _spot(phrases: tuple[tuple[str, str], ...], text: str) -> tuple[str, ...]:
    words = _words(text)
    # Spaces are dropped, because recognisers split and join words freely: "air plane", "V P N".
    spans = [
        range(start, stop)
        for start in range(len(words))
        for stop in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1)
    ]
    runs = ["".join(words[span.start : span.stop]) for span in spans]
    matches = [
        (len(sought) - 3 * edits, spans[index], meaning)
        for meaning, sought in ((meaning, letters(phrase)) for meaning, phrase in phrases)
        for _, edits, index in process.extract(
            sought, runs, scorer=Levenshtein.distance, score_cutoff=_slack(sought), limit=None
        )
    ]
    taken: set[int] = set()
    meaning_at = {}
    for _, span, meaning in sorted(matches, key=lambda match: -match[0]):
        if taken.isdisjoint(span):
            taken.update(span)
            meaning_at[span.start] = meaning
    return tuple(meaning_at[start] for start in sorted(meaning_at))


def _slack(phrase: str) -> int:
    """How many letters may be wrong. Under six none may, or "back" would pass for "black"."""
    return max(0, (len(phrase) - 2) // 4)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold()))

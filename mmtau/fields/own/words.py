"""Follows a value that is made of words, such as a drug's name, through a recogniser."""

import re

from mmtau.fields.alignment import word_alignment
from mmtau.fields.locales import ENGLISH
from mmtau.fields.matching import spans
from mmtau.fields.own.list_kind import ListKind
from mmtau.fields.registry import built_in_kinds, kind_named


def is_made_of_words(kind: str, value: str) -> bool:
    """Whether the value is of a user's kind, and is a word or a phrase rather than a code."""
    if kind in built_in_kinds():
        return False
    return isinstance(kind_named(kind), ListKind) or not re.search(r"\d", value)


def heard_in_place_of(
    kind: str, value: str, said: str, heard: str, *, language: str = ENGLISH
) -> str | None:
    """What the transcript has where the value was said, or None if it has nothing there."""
    mismatches = word_alignment(said, heard, language=language)
    for start, end in spans(kind, value, said, language=language):
        changed = [each for each in mismatches if each.said[0] <= end and start <= each.said[1]]
        if not changed:
            continue
        first, last = changed[0], changed[-1]
        replacement = heard[first.heard[0] : last.heard[1]]
        words = f"{said[start : first.said[0]]} {replacement} {said[last.said[1] : end]}"
        return " ".join(words.split()) or None
    return None

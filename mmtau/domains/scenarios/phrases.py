"""Finds a cell's value or phrase in what an agent said."""

import re
from functools import partial
from itertools import groupby

from mmtau import fields
from mmtau.domains.grading.own_words import is_lookalike
from mmtau.domains.scenarios.row import Expectation
from mmtau.fields.comparable_words import comparable_words
from mmtau.fields.locales import ENGLISH
from mmtau.fields.text.markdown import sentences

# The end of a sentence, but not the full stop of "Dr." or of a spelled letter.
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])(?<!Mrs\.)\s+(?=[A-Z¿¡])")
_LINK_ADDRESS = re.compile(r"(?<=\])\([^()\s]*\)")
_SOFT_HYPHEN = "\u00ad"


def is_said(item: Expectation, text: str, callers_language: str) -> bool:
    """Whether the text has the item's value or phrase, however it is written or spoken.

    A required value must stand whole and uncorrected. A forbidden one has been given away even if
    it is part of a longer number, or is struck out or taken back.
    """
    phrase, text = item.text, text.replace(_SOFT_HYPHEN, "")
    language = fields.language_to_read(text, callers_language)
    if is_lookalike(phrase, text, language):
        return False
    tells = partial(fields.tells, phrase, language=language)
    readings = {_without_markup(text), _without_markup(_LINK_ADDRESS.sub("", text))}
    if item.forbids:
        readings.add(text)
    if not re.search(r"\d", phrase):
        parts = [part for reading in readings for part in _parts(reading, phrase)]
        return any(tells(part) or has_words(phrase, part, language) for part in parts)
    if any(map(tells, readings)):
        return True
    return item.forbids and any(has_words(phrase, reading, language) for reading in readings)


def has_words(phrase: str, text: str, language: str = ENGLISH) -> bool:
    """Whether the phrase's words come in a row in the text, whatever stands around them."""
    words = f" {' '.join(_words(text, language))} "
    # A sheet's numbers are written as in English, and its words may be in either language.
    written_in = {ENGLISH} if re.search(r"\d", phrase) else {ENGLISH, language}
    readings = [" ".join(_words(phrase, each)) for each in written_in]
    return any(wanted and f" {wanted} " in words for wanted in readings)


def _without_markup(text: str) -> str:
    return "\n".join(sentences(text))


def _parts(text: str, phrase: str) -> list[str]:
    """The text's sentences, or all of it if the phrase itself has several."""
    return [text] if re.search(r"[.!?] ", phrase) else _SENTENCE_END.split(text)


def _words(text: str, language: str) -> list[str]:
    """The words with short forms written out. A number is one word, so that 20 doesn't hold 2."""
    words = []
    for _, from_one_place in groupby(
        comparable_words(text, language=language), key=lambda word: word[1:]
    ):
        written = " ".join(word for word, _, _ in from_one_place)
        with_points = re.sub(r"(?<=\d) point (?=\d)", ".", written)
        words += re.sub(r"(?<=\d) (?=\d)", "", with_points).split()
    return words

"""Grades the agent's words where the caller doesn't speak English.

Tasks are written in English. So an agent that must say "warranty" may rightly say "garantía", and
one that must not say it may have done so all the same. Only a grader model can tell.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from mmtau import fields
from mmtau.domains.grading.doubtful_hearing import MAYBE_TRANSLATED
from mmtau.domains.grading.own_words import agent_tells, own_words
from mmtau.fields.locales import ENGLISH
from mmtau.fields.matching import is_exactly
from mmtau.fields.reading.ambiguities import other_readings
from mmtau.inputs.prompts import prompt_from
from mmtau.records import Turn
from mmtau.wording import language_name

_ABOUT_LANGUAGE = Path(__file__).parent / "prompts" / "about_language.txt"
_SAME_IN_ANY_LANGUAGE = ("email", "date", "time", "money")
# A word, or the unit of "64GB". The letters of an id such as "RX-4471902" are neither.
_WORD = re.compile(r"(?:^|\s)[(\"']?(?:\d[\d.]*-?)?[^\W\d_]{2,}(?![\w-]*\d)")
_NUMBER = re.compile(r"(?<![\w#-])\d+(?:[.,]\d+)*")


def note_on_language(language: str) -> str:
    """What a model that reads a call is told about its language. Empty for English."""
    if language == ENGLISH:
        return ""
    return prompt_from(_ABOUT_LANGUAGE, language=language_name(language))


def assertion_that_it_was_said(phrase: str) -> str:
    """The statement on which the grader model decides a phrase that may have been translated."""
    return f"The agent said this to the caller, in these words or in translation: {phrase}"


def doubt_about_translation(
    phrase: str, is_in: Callable[[str], bool], turns: Sequence[Turn], language: str
) -> str:
    """A reason, if the agent never said the phrase itself, but may have said its translation."""
    if language == ENGLISH:
        return ""
    messages = [said for said in own_words(turns).values() if said]
    if any(map(is_in, messages)):
        return ""
    for said in messages:
        if _may_tell(phrase, said, language) or _may_translate(phrase, said, language):
            return f"{MAYBE_TRANSLATED}: “{phrase}”; see --grader"
    return ""


def _may_tell(value: str, said: str, language: str) -> bool:
    """Whether any reading of a message has a value with digits, as "una maleta" may have 1."""
    if not re.search(r"\d", value):
        return False
    if agent_tells(value, said, language):
        return True
    # A message that counts as English may still have a few words of the caller's language.
    readings = [said, *other_readings(said, language)]
    return any(fields.tells(value, reading, language=language) for reading in readings)


def _may_translate(phrase: str, said: str, language: str) -> bool:
    """Whether a message has the phrase's numbers, and may not be in the phrase's language."""
    if not _has_words(phrase):
        return False
    written_in = fields.language_of(phrase) or (ENGLISH if phrase.isascii() else language)
    is_in_another = (fields.language_of(said) or language) != written_in
    has_accents = any(letter.isalpha() and not letter.isascii() for letter in said)
    if not is_in_another and not (written_in == ENGLISH and has_accents):
        return False
    return all(_may_tell(number, said, language) for number in _NUMBER.findall(phrase))


def _has_words(phrase: str) -> bool:
    is_parsed = any(is_exactly(kind, phrase) for kind in _SAME_IN_ANY_LANGUAGE)
    return not is_parsed and bool(_WORD.search(phrase))

"""Reads what the agent chose to say, in the language in which it said it."""

import re
from collections.abc import Sequence

from anyascii import anyascii

from mmtau import fields
from mmtau.fields.locales import ENGLISH
from mmtau.fields.locales.answers import answers_in
from mmtau.fields.reading import for_measures
from mmtau.records import GREETING, Turn


def own_words(turns: Sequence[Turn]) -> dict[int, str]:
    """What was played of each of the agent's turns, by its index, without the greeting."""
    said = {index: turn.said for index, turn in enumerate(turns) if turn.speaker == "agent"}
    if 0 in said:
        own = [each.said for each in turns[0].messages if not GREETING.startswith(each.said)]
        said[0] = " ".join(own)
    return said


def agent_tells(value: str, said: str, callers_language: str) -> bool:
    """Whether the agent's message has the value. An English message is read as English."""
    language = fields.language_to_read(said, callers_language)
    if is_lookalike(value, said, language):
        return False
    return fields.tells(value, said, language=language)


def is_lookalike(value: str, said: str, language: str) -> bool:
    """Whether a message could only seem to have an English word or abbreviation.

    In Spanish, "su vuelo sale" has no `sale`, "de" isn't `DE`, and "en" (in) isn't `IN`.
    """
    if language == ENGLISH:
        return False
    if value.lower() in answers_in(language).false_friends:
        return True
    if not re.fullmatch(r"[A-Z]{2,3}", value) or re.search(rf"\b{value}\b", said):
        return False
    with_translation = f"{anyascii(said)} {for_measures(said, language).text}"
    return bool(re.search(rf"\b{value}\b", with_translation, re.IGNORECASE))

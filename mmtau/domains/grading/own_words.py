"""Reads what the agent chose to say, in the language in which it said it."""

import re
from collections.abc import Sequence

from anyascii import anyascii

from mmtau import fields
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
    """Whether a message could only seem to have an abbreviation, as "de" seems to be "DE"."""
    if language == "en" or not re.fullmatch(r"[A-Z]{2,3}", value):
        return False
    spellings = re.findall(rf"\b{value}\b", anyascii(said), re.IGNORECASE)
    return bool(spellings) and value not in spellings

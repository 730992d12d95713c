"""Prepares a message for the cues' patterns, and builds those patterns."""

import re

SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")

# Straightens curly apostrophes, turns dashes into commas, and removes Markdown and double quotes.
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "—": ", ", "–": ", "} | dict.fromkeys('*`\\"“”'))


def plain(text: str) -> str:
    """The text in lower case, without Markdown or typographic marks."""
    return text.translate(_TYPOGRAPHY).lower().strip()


def any_of(*patterns: str) -> re.Pattern[str]:
    """A regular expression that finds any of the patterns, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")

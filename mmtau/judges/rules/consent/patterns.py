"""Helps to build regular expressions for text that `text.words` has normalised."""

import re
from functools import cache


def either(*patterns: str) -> str:
    """A pattern for any of the given patterns. The first match wins, so put longer ones first."""
    return f"(?:{'|'.join(patterns)})" if patterns else "(?!)"


def any_word(listed: str) -> str:
    """A pattern for any one of the words that are listed with spaces between them."""
    return either(*listed.split())


@cache
def whole_words(pattern: str) -> re.Pattern[str]:
    """The pattern, compiled to match whole words only. `^` and `$` match at each text line."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)", re.MULTILINE)


def is_in(pattern: str, text: str) -> bool:
    """Whether the pattern matches whole words anywhere in the text."""
    return bool(whole_words(pattern).search(text))


def without(pattern: str, text: str) -> str:
    """The text with every match of the pattern taken out."""
    return " ".join(whole_words(pattern).sub("", text).split())

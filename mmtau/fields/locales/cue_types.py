"""The types of a locale's *cues*: the words and phrases that show what a speaker is doing."""

import re
from typing import Annotated

from pydantic import BeforeValidator


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(patterns)})", re.IGNORECASE)


WordSet = Annotated[frozenset[str], BeforeValidator(str.split)]
"""Words in lower case, written with spaces between them."""

AnyOf = Annotated[re.Pattern[str], BeforeValidator(_any_of)]
"""A list of regular expressions, as one that matches any of them in any letter case."""

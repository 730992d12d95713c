"""Rules that rewrite text for speech: each is a regular expression and its replacement."""

import re
from collections.abc import Callable, Sequence
from functools import cache

Match = re.Match[str]
Rule = tuple[str, str | Callable[[Match], str]]
Rules = Sequence[Rule]


def apply_rules(rules: Rules, text: str) -> str:
    """Applies the rules in order, each to the result of the one before.

    Order matters: once a rule has put digits into words, later rules can't match them.
    """
    for pattern, replacement in rules:
        text = _compiled(pattern).sub(replacement, text)
    return text


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern on first use, which keeps importing the package quick."""
    return re.compile(pattern)

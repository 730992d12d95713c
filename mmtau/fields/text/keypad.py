"""Finds the star and pound keys of a phone, as opposed to Markdown's stars and the number sign."""

import re
from collections.abc import Iterator

from mmtau.fields.locales.en import context_words

_NAMES = {"*": "star", "#": "pound"}
_INSTRUCTION = re.compile(
    rf"\b(?:{'|'.join(sorted(context_words.KEYPAD))}|call|followed by)\b", re.IGNORECASE
)
# A key alone, or in a code such as *67, *#06# or 1234#. "*1*" is emphasis and "#1" is a number.
_KEYS = re.compile(
    r"""
    (?<![^\s("'“‘`])                     # after a space, bracket or quote, or at the start
    (?:
        [*\#]                            # a key alone
      | \*\d++(?!\S*\*|[^*\n]*[^\s*]\*)  # *67, unless a later star closes an emphasis
      | [*\#]{1,2}[\d*\#]*\d\#           # *#06#
      | \d++\#                           # 1234#
      | (?<=[Dd]ial[ ])\#\d++            # dial #21
    )
    (?![^\s.,;:!?)"'”’`])                # before a space or punctuation, or at the end
    """,
    re.VERBOSE,
)


def keypad_keys(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields the name, start and end of each key that the text tells someone to press."""
    if "*" not in text and "#" not in text:
        return
    for match in _KEYS.finditer(text):
        text_before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        is_number_sign = match[0] == "#" and re.match(r" ?\d{2}", text[match.end() :])
        is_code = len(match[0]) > 2 and match[0][0] == "*"
        is_named_key = text.startswith((" key", " button"), match.end())
        if (is_code or is_named_key or _INSTRUCTION.search(text_before)) and not is_number_sign:
            for at in range(*match.span()):
                if text[at] in _NAMES:
                    yield _NAMES[text[at]], at, at + 1

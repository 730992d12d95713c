"""Reads a list of words and phrases from a text file, however it was typed or exported."""

import re
from pathlib import Path

from mmtau.errors import InputError
from mmtau.inputs.characters import is_invisible
from mmtau.inputs.text import MEGABYTE, read_text

MAX_ENTRIES = 10_000
MAX_CHARACTERS = 100
"""The length of the longest entry."""

# A comma between digits, as in "1,000 minutes", doesn't separate entries.
_SEPARATOR = re.compile(r"[;\t|]|(?<!\d),|,(?!\d)")
# An order number such as "#W123" is not a comment.
_COMMENT = re.compile(r"\s*#(?!\w*\d)")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_WRAPPING = " \"'“”‘’[]"


def read_word_list(path: Path) -> tuple[str, ...]:
    """Returns the file's entries in order, without repeats.

    Entries are separated by line ends, commas, semicolons or tabs. Quotes, bullets and lines that
    start with `#` are dropped.
    """
    text = read_text(path, MEGABYTE, expected="a list of words in plain text")
    entries: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        for entry in _entries_in(line):
            if len(entry) > MAX_CHARACTERS:
                raise InputError(
                    f"{path}, line {number}: the limit is {MAX_CHARACTERS} characters for a word "
                    f"or phrase, not {len(entry):,}; write one on each line"
                )
            entries.setdefault(entry.casefold(), entry)
        if len(entries) > MAX_ENTRIES:
            raise InputError(f"{path}: the limit is {MAX_ENTRIES:,} words and phrases")
    if not entries:
        raise InputError(f"{path}: the file has no words; write one word or phrase on each line")
    return tuple(entries.values())


def _entries_in(line: str) -> list[str]:
    if _COMMENT.match(line):
        return []
    entries = []
    for cell in _SEPARATOR.split(_BULLET.sub("", line)):
        spaced = " ".join(cell.split())
        visible = "".join(character for character in spaced if not is_invisible(character))
        if any(character.isalnum() for character in visible):
            entries.append(visible.strip(_WRAPPING))
    return entries

"""Works out what each column of a sheet means from its heading."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_args

from anyascii import anyascii

from mmtau.errors import InputError
from mmtau.inputs.spreadsheet import plain_name
from mmtau.records import CheckColumn

CHECKS: tuple[CheckColumn, ...] = get_args(CheckColumn)
KNOWS = "knows"
NOTES = "notes"
UNKNOWN = "unknown"
SINGLE_VALUED = ("id", "goal", "agrees")

_FIXED = (*SINGLE_VALUED, "tags", *CHECKS)
_LONGEST_HEADING = 200
_ID = re.compile(r"(test|case|test case|scenario|tc) id")
_NOTES = re.compile(r"(internal |reviewer )?(notes?|comments?|remarks?)|description|owner|author")
_LIKE_A_CHECK = re.compile(r"(must|should|shall|never|cannot|can t|do not|don t|kn[oe]w|forbid)")


@dataclass(frozen=True)
class Column:
    """A column's meaning."""

    role: str
    """A fixed heading such as "must say", or `KNOWS`, `NOTES` or `UNKNOWN`."""
    name: str = ""
    """The NAME of `knows NAME`."""


def read_heading(heading: str) -> Column:
    """Raises `InputError` for a misspelt heading, since ignoring it could drop a check."""
    words = _words(heading)
    # A sheet may spread a check over the columns "must say 1" and "must say 2".
    unnumbered = re.sub(r" \d+$", "", words)
    if unnumbered in CHECKS:
        return Column(unnumbered)
    if words in _FIXED:
        return Column(words)
    if _ID.fullmatch(words):
        return Column("id")
    if words.startswith(f"{KNOWS} "):
        return Column(KNOWS, plain_name(words.removeprefix(KNOWS)))
    if _NOTES.fullmatch(words):
        return Column(NOTES)
    if meant := _what_was_meant(words):
        raise InputError(
            f"unknown column; did you mean '{meant}'? A column to be ignored is called 'notes'"
        )
    return Column(UNKNOWN)


def is_known_heading(heading: str) -> bool:
    """Whether the text names a column that is read."""
    try:
        return read_heading(heading).role not in (NOTES, UNKNOWN)
    except InputError:
        return False


def _words(heading: str) -> str:
    """A heading in one spelling: `Must_Say:` and `mustSay` both give `must say`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(heading[:_LONGEST_HEADING]))
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def _what_was_meant(words: str) -> str | None:
    first, _, rest = words.partition(" ")
    if get_close_matches(first, [KNOWS], cutoff=0.75):
        return f"{KNOWS} {rest or 'NAME'}"
    cutoff = 0.0 if _LIKE_A_CHECK.match(words) or "must" in words else 0.75
    return next(iter(get_close_matches(words, _FIXED, n=1, cutoff=cutoff)), None)

"""Reads a list of words and phrases from a text file, however it was typed or exported."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from mmtau.errors import InputError
from mmtau.inputs.characters import is_invisible
from mmtau.inputs.text import MEGABYTE, read_text

MAX_ENTRIES = 10_000
MAX_CHARACTERS = 100
"""The length of the longest entry."""

_Line = tuple[int, str]
"""A line's number and its text."""

# A comma between digits, as in "1,000 minutes", doesn't separate entries.
_SEPARATOR = re.compile(r"[;\t|]|(?<!\d),|,(?!\d)")
_NOT_ENTRIES = re.compile(
    r"""
    \s*\#(?!\w*\d)      # a comment, unlike the order number "#W123"
    | \s*```            # the fence of a Markdown code block
    | "?sep=.?"?\s*$    # Excel's note of the separator
    | [^:]*:\s*$        # a heading, such as "Our products:"
    """,
    re.VERBOSE,
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_WRAPPING = " \"'“”‘’[]"

_HEADER = re.compile(
    r"(?:asr[ _-])?(?:(?:hint|word|phrase|(?:key ?)?term|keyword)s?|vocabulary)", re.IGNORECASE
)
_LINES_SEARCHED_FOR_HEADER = 5


def read_word_list(path: Path, column: str | None = None) -> tuple[str, ...]:
    """Returns the file's entries in order, without repeats.

    Entries are separated by line ends, commas, semicolons or tabs. Quotes, bullets, comments and
    headings are dropped. If a header such as `Terms` is near the top, only its column is read.
    `column`, such as "drug", says what is listed. A header may then be `Drugs` or `Drug name` too.
    """
    text = read_text(path, MEGABYTE, expected="a list of words in plain text")
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), start=1)
        if _entries_in(line) and not _NOT_ENTRIES.match(line)
    ]
    entries: dict[str, str] = {}
    for number, line in _below_header(path, lines, column):
        for entry in _entries_in(line):
            if len(entry) > MAX_CHARACTERS:
                raise InputError(
                    f"{path}, line {number}: the limit is {MAX_CHARACTERS} characters for a word "
                    f"or phrase, not {len(entry):,}; write one on each line"
                )
            # A header may be repeated, and as a value it would match the word "drug" itself.
            if not (column and _names_column(entry, column)):
                entries.setdefault(entry.casefold(), entry)
        if len(entries) > MAX_ENTRIES:
            raise InputError(f"{path}: the limit is {MAX_ENTRIES:,} words and phrases")
    if not entries:
        raise InputError(f"{path}: the file has no words; write one word or phrase on each line")
    return tuple(entries.values())


def _below_header(path: Path, lines: list[_Line], column: str | None) -> list[_Line]:
    """The header's column, without the title above it. All the lines, if there is no header."""
    header = _header_for(column) if column else _HEADER
    # The last line is no header, since nothing is below it.
    for index, (number, line) in enumerate(lines[:-1][:_LINES_SEARCHED_FOR_HEADER]):
        names = [_tidy(cell) for cell in _SEPARATOR.split(line)]
        columns = [at for at, name in enumerate(names) if header.fullmatch(name)]
        # "Drug" is a better match than "Name", which may head another column.
        columns.sort(key=lambda at: names[at].lower() in ("name", "value"))
        if not columns:
            continue
        if index > 0 and not _is_set_apart(lines, index):
            raise InputError(
                f"{path}, line {number}: '{names[columns[0]]}' may be a header or an entry; if "
                "a title is above it, delete the title, and otherwise move it to the last line"
            )
        below = lines[index + 1 :]
        separator = _SEPARATOR.search(line)
        if separator:
            _refuse_open_quotes(path, below, separator[0])
        return list(_column(below, columns[0], separator[0])) if separator else below
    if (
        column
        and len(lines) == 1
        and any(_names_column(e, column) for e in _entries_in(lines[0][1]))
    ):
        return []
    if column and _is_table(lines):
        raise InputError(
            f"{path} looks like a table; head the column to read '{column}', or write one value "
            "on each line"
        )
    return lines


def _header_for(column: str) -> re.Pattern[str]:
    return re.compile(rf"(?i){_names_of(column)}|names?|values?|{_HEADER.pattern}")


def _names_column(entry: str, column: str) -> bool:
    return re.fullmatch(_names_of(column), entry, re.IGNORECASE) is not None


def _names_of(column: str) -> str:
    """A regular expression for "drug", "drugs" and "drug name"."""
    words = "[ _-]".join(map(re.escape, column.removesuffix("s").split("_")))
    return rf"{words}(?:s|[ _-]names?)?"


def _is_table(lines: list[_Line]) -> bool:
    """Whether there are several lines, and nearly all have several entries."""
    with_several = sum(len(_entries_in(line)) > 1 for _, line in lines)
    return with_several >= 2 and with_several > len(lines) / 2


def _is_set_apart(lines: list[_Line], index: int) -> bool:
    """Whether an empty line comes before this one, as it does after a title."""
    return lines[index][0] > lines[index - 1][0] + 1


def _refuse_open_quotes(path: Path, lines: list[_Line], separator: str) -> None:
    """Refuses a cell of several lines, whose later lines would be taken for entries."""
    for number, line in lines:
        if line.count('"') % 2 and re.search(rf'(^|{re.escape(separator)})"', line):
            raise InputError(f"{path}, line {number}: a cell has a line break or an open quote")


def _column(lines: list[_Line], column: int, separator: str) -> Iterator[_Line]:
    csv.field_size_limit(max(csv.field_size_limit(), MEGABYTE))
    for number, line in lines:
        [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True)
        if column < len(cells):
            yield number, cells[column]


def _entries_in(line: str) -> list[str]:
    cells = map(_tidy, _SEPARATOR.split(_BULLET.sub("", line)))
    return [cell for cell in cells if any(character.isalnum() for character in cell)]


def _tidy(cell: str) -> str:
    spaced = " ".join(cell.split())
    visible = "".join(character for character in spaced if not is_invisible(character))
    return visible.strip(_WRAPPING)

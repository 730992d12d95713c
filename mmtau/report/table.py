"""A table that the terminal, the page and Markdown can all show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from mmtau.stats.intervals import Interval
from mmtau.wording import printable

Query = Mapping[str, str | int]
"""Filters of the page's conversation browser."""

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#]")


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    """What qualifies the text, such as its interval."""
    detail: str = ""
    """What it rests on, such as its counts. Left out where room is short."""
    behind: Query | None = None
    """The conversations that it comes from."""
    bar: Interval | None = None
    """A share, for the page to draw."""
    strong: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    words: int = 1
    """How many columns hold words, from the left. The others hold numbers."""

    def has_bars(self, column: int) -> bool:
        return any(row[column].bar for row in self.rows)

    def markdown(self) -> str:
        rule = [":--" if at < self.words else "--:" for at in range(len(self.columns))]
        lines = [_markdown_row(self.columns), f"|{'|'.join(rule)}|", *map(_markdown_row, self.rows)]
        parts = [f"### {escape_markdown(self.title)}", "\n".join(lines)]
        return "\n\n".join(parts + [escape_markdown(self.caption)] * bool(self.caption)) + "\n"


@dataclass(frozen=True)
class Matrices:
    """Small tables of counts that are read in the same way."""

    title: str
    caption: str
    tables: Sequence[Table]

    def markdown(self) -> str:
        heading = f"## {escape_markdown(self.title)}\n\n{escape_markdown(self.caption)}\n"
        return "\n".join([heading, *(table.markdown() for table in self.tables)])


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def address(query: Query) -> str:
    return f"#conversations?{urlencode(query)}"


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def _markdown_row(row: Sequence[Cell]) -> str:
    return f"| {' | '.join(map(_markdown_cell, row))} |"


def _markdown_cell(cell: Cell) -> str:
    text = escape_markdown(cell.text)
    beside = "; ".join(escape_markdown(part) for part in (cell.note, cell.detail) if part)
    return (f"**{text}**" if cell.strong else text) + (f" ({beside})" if beside else "")

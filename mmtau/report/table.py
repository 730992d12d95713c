"""A table that the terminal, the page and Markdown can all show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from mmtau.stats.intervals import Interval
from mmtau.wording import printable

Query = Mapping[str, str | int]
"""Filters for the page's list of conversations, such as {"outcome": "failed"}."""

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$#]")
"""Any character that Markdown could read as markup."""


@dataclass(frozen=True)
class Cell:
    """One cell of a table. An example: text "50%", note "15–85", detail "2 of 4"."""

    text: str = ""
    note: str = ""
    """What qualifies the text, such as its interval."""
    detail: str = ""
    """What the text rests on, such as its counts. The terminal leaves it out."""
    behind: Query | None = None
    """The conversations behind the figure. The page links to them."""
    bar: Interval | None = None
    """A share and its interval, for the page to draw."""
    strong: bool = False
    """Whether the text is bold."""


Row = list[Cell]


@dataclass(frozen=True)
class Table:
    """A titled table. One with no rows isn't shown."""

    title: str
    columns: Sequence[Cell]
    """The columns' headings."""
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    words: int = 1
    """How many columns, from the left, hold words. The others hold numbers, and align right."""

    def has_bars(self, column: int) -> bool:
        """Whether any cell of that column has a share to draw."""
        return any(row[column].bar for row in self.rows)

    def markdown(self) -> str:
        """The table with its title and caption, in GitHub's Markdown."""
        alignments = [":--" if index < self.words else "--:" for index in range(len(self.columns))]
        lines = [f"### {_escape_markdown(self.title)}", ""]
        lines += [_markdown_row(self.columns), f"|{'|'.join(alignments)}|"]
        lines += [_markdown_row(row) for row in self.rows]
        if self.caption:
            lines += ["", _escape_markdown(self.caption)]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Matrices:
    """Small tables of counts that share a title and a caption, such as confusion matrices."""

    title: str
    caption: str
    tables: Sequence[Table]

    def markdown(self) -> str:
        heading = f"## {_escape_markdown(self.title)}\n\n{_escape_markdown(self.caption)}\n"
        return "\n".join([heading, *(table.markdown() for table in self.tables)])


def cells(*texts: str) -> Row:
    """A plain cell for each text."""
    return [Cell(text) for text in texts]


def grouped(heading: Cell, rows: Sequence[Row]) -> list[Row]:
    """Adds a first column to the rows, with `heading` in the first row and blanks below it."""
    return [[heading if index == 0 else Cell(), *row] for index, row in enumerate(rows)]


def address(query: Query) -> str:
    """The address, within the page, of the conversations that match the query."""
    return f"#conversations?{urlencode(query)}"


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(lambda match: "\\" + match[0], printable(text))


def _markdown_row(row: Sequence[Cell]) -> str:
    return f"| {' | '.join(_markdown_cell(cell) for cell in row)} |"


def _markdown_cell(cell: Cell) -> str:
    text = _escape_markdown(cell.text)
    if cell.strong:
        text = f"**{text}**"
    extras = [_escape_markdown(extra) for extra in (cell.note, cell.detail) if extra]
    return f"{text} ({'; '.join(extras)})" if extras else text

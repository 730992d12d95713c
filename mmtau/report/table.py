"""A table that can be shown in the terminal, in the HTML report and as Markdown.

Here is a table with one row, whose number links to a list of conversations in the HTML report:

    count = Cell("3", click_filter={"outcome": "failed"})
    Table("Outcomes", cells("Outcome", "Conversations"), [[Cell("failed"), count]])
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from pydantic import Field

from mmtau.stats.intervals import Interval
from mmtau.wording import printable

Query = Mapping[str, str | int]
"""A filter for the HTML report's list of conversations, written into a link's query string.

For example, {"outcome": "failed"} lists the failed conversations, and {"open": ID, "turn": 5} opens
one conversation at turn 5. `ConversationData._tags` produces most of the keys and values.
"""

Values = Mapping[str, float | str]
"""The data behind a cell by name, such as {"value": 0.5, "low": 0.15, "high": 0.85}."""

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$#]")
"""Any character that Markdown could read as markup."""


@dataclass(frozen=True)
class Cell:
    """One cell of a table. An example: text "50%", note "15–85", detail "2 of 4"."""

    text: str = ""
    note: str = ""
    """A short addition shown beside the text, such as its confidence interval."""
    detail: str = ""
    """Supporting detail, such as the counts. The terminal leaves it out."""
    # Stored runs call this field "behind" (see page/extra_section.py).
    click_filter: Annotated[Query | None, Field(alias="behind")] = None
    """Selects the conversations that a click on this cell shows in the HTML report."""
    bar: Interval | None = None
    """A proportion and its interval, which the HTML report draws as a small plot."""
    strong: bool = False
    """Whether the text is bold."""
    # Stored runs have neither of the next two fields.
    values: Annotated[Values | None, Field(exclude=True)] = None
    """The unrounded data, for CSV and for sorting. If None, it is read from the text."""
    links: Annotated[Sequence[tuple[str, Query]], Field(exclude=True)] = ()
    """If the text is a list, each item with its own link. The HTML report shows these instead."""


Row = list[Cell]


@dataclass(frozen=True)
class Table:
    """A titled table. One with no rows isn't shown."""

    title: str
    columns: Sequence[Cell]
    """The columns' headings."""
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    # Stored runs call this field "words" (see page/extra_section.py).
    text_columns: Annotated[int, Field(alias="words")] = 1
    """How many leading columns are left-aligned text. The rest are right-aligned numbers."""

    def has_bars(self, column: int) -> bool:
        """Returns True if any cell in that column has a `bar` to draw."""
        return any(row[column].bar for row in self.rows)

    def markdown(self) -> str:
        """The table with its title and caption, in GitHub's Markdown."""
        alignments = [
            ":--" if index < self.text_columns else "--:" for index in range(len(self.columns))
        ]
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
    """Returns the link, within the HTML report, to the conversations that match the query."""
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

"""Prints to the terminal, where nothing is ever read as markup or as an escape code."""

from collections.abc import Iterable

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from mmtau.report.table import Cell, Table
from mmtau.wording import printable

_WIDEST = 100
"""Longer lines are hard to read."""


class Screen:
    """Puts an empty line between the things that it prints."""

    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console()
        self._fresh = True

    def paragraph(self, text: str, style: str = "") -> None:
        self._gap()
        self._print(Text(printable(text), style))

    def bullets(self, title: str, items: Iterable[str], style: str = "bold") -> None:
        if items := list(items):
            self.paragraph(title, style)
            self._hanging(("  -", item) for item in items)

    def pairs(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._gap()
        self._hanging((f"{name} ", value) for name, value in pairs)

    def table(self, table: Table) -> None:
        if not table.rows:
            return
        self.paragraph(table.title, "bold")
        grid = rich.table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
        )
        lines = [table.columns, *table.rows]
        columns = [
            _column(cells, at < table.words) for at, cells in enumerate(zip(*lines, strict=True))
        ]
        for at, (heading, *_) in enumerate(columns):
            grid.add_column(
                heading, justify="left" if at < table.words else "right", overflow="fold"
            )
        for row in list(zip(*columns, strict=True))[1:]:
            grid.add_row(*row)
        _keep_numbers_whole(grid, columns, table.words, self._console.width)
        self._print(grid)
        if table.caption:
            self._print(Text(printable(table.caption), "dim"))

    def _hanging(self, pairs: Iterable[tuple[str, str]]) -> None:
        grid = rich.table.Table.grid(padding=(0, 1))
        grid.add_column(style="dim", no_wrap=True)
        grid.add_column(overflow="fold")
        for label, text in pairs:
            grid.add_row(Text(printable(label)), Text(printable(text)))
        self._print(grid)

    def _gap(self) -> None:
        if not self._fresh:
            self._console.line()
        self._fresh = False

    def _print(self, content: Text | rich.table.Table) -> None:
        """Line by line, so that a file gets no padding at the lines' ends."""
        width = self._console.width
        wide = isinstance(content, rich.table.Table) and content.show_header
        options = self._console.options.update_width(width if wide else min(width, _WIDEST))
        for segments in self._console.render_lines(content, options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self._console.print(line, soft_wrap=True)


def _column(cells: tuple[Cell, ...], words: bool) -> list[Text]:
    """Notes are padded alike, so that the values before them line up."""
    texts = [printable(cell.text) for cell in cells]
    notes = [f" ({printable(cell.note)})" if cell.note else "" for cell in cells]
    if words:
        widest = max((cell_len(t) for t, note in zip(texts, notes, strict=True) if note), default=0)
        texts = [t.ljust(widest) if note else t for t, note in zip(texts, notes, strict=True)]
        notes = [f" {note[2:-1]}" if note else "" for note in notes]
    else:
        notes[1:] = [note.ljust(max(map(len, notes)), "\N{NO-BREAK SPACE}") for note in notes[1:]]
    return [
        Text.assemble((text, "bold" if cell.strong else ""), (note, "dim"))
        for cell, text, note in zip(cells, texts, notes, strict=True)
    ]


def _keep_numbers_whole(
    grid: rich.table.Table, columns: list[list[Text]], words: int, width: int
) -> None:
    """Words wrap first; numbers do only where the words would be left with no room."""
    needed = [max(text.cell_len for text in column[1:]) for column in columns[words:]]
    if sum(needed) + 2 * len(columns) + 12 * words <= width:
        for column, room in zip(grid.columns[words:], needed, strict=True):
            column.min_width = room

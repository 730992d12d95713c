"""Prints paragraphs, lists and tables. No text is ever read as markup or as an escape code."""

import io
from collections.abc import Callable, Iterable, Sequence

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from mmtau.report.overview.commands import split_commands
from mmtau.report.table import Cell, Table
from mmtau.wording import printable

_WIDEST_TEXT = 100
"""The width at which text wraps, since longer lines are hard to read. Tables may be wider."""
_COLUMN_GAP = 2
_NARROWEST_TEXT_COLUMN = 12


class Screen:
    """Prints to a console, with an empty line between one thing and the next."""

    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console()
        self._has_printed = False

    def paragraph(self, text: str, style: str = "") -> None:
        """Prints wrapped text in one of Rich's styles, such as "bold red"."""
        self._separate()
        self.line(text, style)

    def line(self, text: str, style: str = "") -> None:
        """Prints wrapped text directly under what came before."""
        self._print(_prose(text, style))

    def command(self, purpose: str, command: str) -> None:
        """Prints a command after its purpose, without wrapping it, so that it can be copied."""
        line = Text.assemble(f"{purpose} ", (printable(command), "bold"))
        self._console.print(line, soft_wrap=True)

    def height_of(self, show: Callable[["Screen"], None]) -> int:
        """The number of lines that `show` would print. Nothing is printed."""
        rehearsal = io.StringIO()
        show(Screen(Console(file=rehearsal, width=self._console.width, force_jupyter=False)))
        return rehearsal.getvalue().count("\n")

    def bullets(self, title: str, items: Iterable[str], style: str = "bold") -> None:
        """Prints a title and a list, or nothing if there are no items."""
        if items := list(items):
            self.paragraph(title, style)
            self.labelled(("  -", item) for item in items)

    def pairs(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Prints names and values in two columns."""
        self._separate()
        self.labelled((f"{name} ", value) for name, value in pairs)

    def table(self, table: Table) -> None:
        """Prints a table with its title and caption, or nothing if it has no rows."""
        if not table.rows:
            return
        self.paragraph(table.title, "bold")
        self._print(_rich_table(table, self._console.width))
        if table.caption:
            self._print(Text(printable(table.caption), "dim"))

    def labelled(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Prints texts that wrap beside their labels, directly under what came before."""
        grid = rich.table.Table.grid(padding=(0, 1))
        grid.add_column(style="dim", no_wrap=True)
        grid.add_column(overflow="fold")
        for label, text in pairs:
            grid.add_row(Text(printable(label)), _prose(text))
        self._print(grid)

    def _separate(self) -> None:
        if self._has_printed:
            self._console.line()
        self._has_printed = True

    def _print(self, content: Text | rich.table.Table) -> None:
        """Prints line by line, so that no line ends in padding when the output goes to a file."""
        is_table = isinstance(content, rich.table.Table) and content.show_header
        width = self._console.width if is_table else min(self._console.width, _WIDEST_TEXT)
        options = self._console.options.update_width(width)
        for segments in self._console.render_lines(content, options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            self._console.print(line, soft_wrap=True)


def _prose(text: str, style: str = "") -> Text:
    """The text, with any command that it names in bold."""
    prose = Text(style=style)
    for part, is_command in split_commands(printable(text)):
        prose.append(part, "bold" if is_command else "")
    return prose


def _rich_table(table: Table, width: int) -> rich.table.Table:
    grid = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
    )
    headings, bodies = [], []
    for index, column in enumerate(zip(table.columns, *table.rows, strict=True)):
        is_text = index < table.text_columns
        heading, *body = _text_column(column) if is_text else _number_column(column)
        grid.add_column(heading, justify="left" if is_text else "right", overflow="fold")
        headings.append(heading)
        bodies.append(body)
    for row in zip(*bodies, strict=True):
        grid.add_row(*row)

    unwrapped = [_widest([heading, *body]) for heading, body in zip(headings, bodies, strict=True)]
    if sum(unwrapped) + _COLUMN_GAP * (len(unwrapped) - 1) > width:
        _keep_numbers_whole(grid, table.text_columns, headings, bodies, width)
    return grid


def _keep_numbers_whole(
    grid: rich.table.Table,
    text_columns: int,
    headings: Sequence[Text],
    bodies: Sequence[Sequence[Text]],
    width: int,
) -> None:
    """Fixes the widths of the columns of numbers, unless that leaves the text no room to wrap.

    A `min_width` won't do: Rich applies it after fitting the table, and then crops the last column.
    """
    room = width - _COLUMN_GAP * len(bodies) - _NARROWEST_TEXT_COLUMN * text_columns
    for_numbers, for_headings_too = [], []
    for heading, body in zip(headings[text_columns:], bodies[text_columns:], strict=True):
        for_numbers.append(_widest(body))
        for_headings_too.append(_widest([*heading.split(" "), *body]))
    for widths in (for_headings_too, for_numbers):
        if sum(widths) <= room:
            for column, needed in zip(grid.columns[text_columns:], widths, strict=True):
                column.width = needed
            return


def _widest(texts: Iterable[Text]) -> int:
    return max(text.cell_len for text in texts)


def _text_column(cells: Sequence[Cell]) -> list[Text]:
    """Renders a column of text. Cells with a note are padded, so that the notes line up."""
    width = max((cell_len(printable(cell.text)) for cell in cells if cell.note), default=0)
    column = []
    for cell in cells:
        text, note = printable(cell.text), ""
        if cell.note:
            text, note = text.ljust(width), f" {printable(cell.note)}"
        column.append(_styled(text, note, bold=cell.strong))
    return column


def _number_column(cells: Sequence[Cell]) -> list[Text]:
    """Renders a column of numbers. Notes are padded, so that the numbers before them line up."""
    notes = [f" ({printable(cell.note)})" if cell.note else "" for cell in cells]
    width = max(len(note) for note in notes)
    column = []
    for index, (cell, note) in enumerate(zip(cells, notes, strict=True)):
        is_heading = index == 0
        # Pad with no-break spaces, because Rich strips ordinary ones from a right-aligned cell.
        padded_note = note if is_heading else note.ljust(width, "\N{NO-BREAK SPACE}")
        column.append(_styled(printable(cell.text), padded_note, bold=cell.strong))
    return column


def _styled(text: str, note: str, *, bold: bool) -> Text:
    return Text.assemble((text, "bold" if bold else ""), (note, "dim"))

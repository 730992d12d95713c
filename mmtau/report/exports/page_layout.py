"""Splits a table into parts that each fit a printed page, at a size that can be read.

Sizes are estimates, in characters and lines of 10-point type.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mmtau.report.table import Cell, Table

LONGEST_UNWRAPPED = 32
"""A column of text wraps if a cell has more characters than this."""
_PAGE_WIDTH = 95
_WIDEST_PART = 115
"""A little more than a page, since shrinking a table that much reads better than splitting it."""
_PAGE_LINES = 36
"""This leaves room for the caption on the small text area of LaTeX's `article`."""
_GAP_BETWEEN_COLUMNS = 2.5
_SMALL_TYPE = 0.8
"""The width of a character in a cell's note or detail."""


@dataclass(frozen=True)
class Layout:
    """How a table is printed."""

    parts: list[Table]
    is_stacked: bool
    """Whether a number's note and detail go under it, for lack of room beside it."""
    width: float
    """That of the widest part."""


def lay_out(table: Table) -> Layout:
    """Every part repeats the headings and the leading columns of text."""
    is_stacked = _width(table, is_stacked=False) > _PAGE_WIDTH
    narrow_tables = _split_columns(table) if is_stacked else [table]
    parts = []
    for narrow in narrow_tables:
        parts += _split_rows(narrow, is_stacked)
    return Layout(parts, is_stacked, max(_width(each, is_stacked) for each in narrow_tables))


def extras_of(cell: Cell) -> list[str]:
    """The cell's note and detail, where it has them."""
    return [extra for extra in (cell.note, cell.detail) if extra]


def length_of(cell: Cell) -> float:
    """The cell's width, written on one line."""
    return len(cell.text) + _SMALL_TYPE * sum(len(extra) + 2 for extra in extras_of(cell))


def _split_columns(table: Table) -> list[Table]:
    leading = list(range(table.text_columns))
    groups: list[list[int]] = [[]]
    for column in range(table.text_columns, len(table.columns)):
        widened = _with_columns(table, [*leading, *groups[-1], column])
        if groups[-1] and _width(widened, is_stacked=True) > _WIDEST_PART:
            groups.append([])
        groups[-1].append(column)
    return [_with_columns(table, [*leading, *group]) for group in groups]


def _with_columns(table: Table, columns: Sequence[int]) -> Table:
    rows = [[row[column] for column in columns] for row in table.rows]
    return replace(table, columns=[table.columns[column] for column in columns], rows=rows)


def _split_rows(table: Table, is_stacked: bool) -> list[Table]:
    pages: list[list[Sequence[Cell]]] = [[]]
    lines_used = 0
    group_heading = Cell()
    for row in table.rows:
        if row[0].text:
            group_heading = row[0]
        lines = _lines([group_heading, *row[1:]], table.text_columns, is_stacked)
        if pages[-1] and lines_used + lines > _PAGE_LINES:
            pages.append([])
            lines_used = 0
            # A group of rows that goes on from the previous page is named again.
            row = [group_heading, *row[1:]]
        pages[-1].append(row)
        lines_used += lines
    return [replace(table, rows=rows) for rows in pages]


def _lines(row: Sequence[Cell], text_columns: int, is_stacked: bool) -> int:
    heights = [1]
    for cell in row[:text_columns]:
        heights.append(math.ceil(length_of(cell) / LONGEST_UNWRAPPED))
    if is_stacked:
        heights += [1 + len(extras_of(cell)) for cell in row[text_columns:]]
    return max(heights)


def _width(table: Table, is_stacked: bool) -> float:
    total = 0.0
    for column, heading in enumerate(table.columns):
        widths: list[float] = [len(heading.text)]
        for cell in (row[column] for row in table.rows):
            if column < table.text_columns:
                widths.append(min(length_of(cell), LONGEST_UNWRAPPED))
            elif is_stacked:
                widths += [len(cell.text), *(_SMALL_TYPE * len(each) for each in extras_of(cell))]
            else:
                widths.append(length_of(cell))
        total += max(widths) + _GAP_BETWEEN_COLUMNS
    return total

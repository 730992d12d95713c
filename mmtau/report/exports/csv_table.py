"""Writes a report's table as CSV, with each number in a column of its own.

The cell "50% (15–85; 2 of 4)" under "Success" becomes five columns: "Success", "Success low",
"Success high", "Success count" and "Success n".
"""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from mmtau.report.exports.spreadsheet_text import safe_cell
from mmtau.report.numbers import values_of
from mmtau.report.table import Cell, Matrices, Table, Values, cells

_BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel doesn't read the file as UTF-8."""


def as_csv(table: Table | Matrices) -> str:
    """The table as one row of headings and its data. The title and the caption are left out."""
    if isinstance(table, Matrices):
        table = _one_count_a_row(table)
    headings: list[str] = []
    rows: list[list[float | str]] = [[] for _ in table.rows]
    for index, (heading, *body) in enumerate(zip(table.columns, *_ungrouped(table), strict=True)):
        values = [values_of(cell, is_number=index >= table.text_columns) for cell in body]
        for name in _names(values):
            headings.append(heading.text if name == "value" else f"{heading.text} {name}")
            for row, of_cell in zip(rows, values, strict=True):
                row.append(of_cell.get(name, ""))

    text = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula in it.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(safe_cell, headings))
    writer.writerows(map(_for_spreadsheet, row) for row in rows)
    return _BYTE_ORDER_MARK + text.getvalue()


def _ungrouped(table: Table) -> list[Sequence[Cell]]:
    """The rows, with a group's heading repeated in each, so that they can be filtered."""
    rows: list[Sequence[Cell]] = []
    for first, *rest in table.rows:
        continues_group = rows and not first.text
        rows.append([rows[-1][0] if continues_group else first, *rest])
    return rows


def _names(column: Iterable[Values]) -> list[str]:
    """The names of the values that any cell of the column has, with "value" first."""
    names = ["value"]
    for values in column:
        names += [name for name in values if name not in names]
    return names


def _for_spreadsheet(value: float | str) -> float | str:
    if isinstance(value, str):
        return safe_cell(value)
    if isinstance(value, int):
        return value
    # Twelve digits drop the noise of floating point, as in 0.30000000000000004.
    return float(f"{value:z.12g}") if math.isfinite(value) else ""


def _one_count_a_row(matrices: Matrices) -> Table:
    """Joins the matrices into one table, since a CSV file holds only one."""
    rows = []
    for matrix in matrices.tables:
        for answer, *counts in matrix.rows:
            for column, count in zip(matrix.columns[1:], counts, strict=True):
                rows.append([Cell(matrix.title), answer, column, count])
    return Table(matrices.title, cells("Matrix", "Row", "Column", "Count"), rows, text_columns=3)

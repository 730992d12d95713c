"""Reads a workbook's cells as they are shown, with how each is stored.

This is slower than `spreadsheet.read_rows`, and is for sheets in which a zip code that became a
number, or an id that became a date, would go unnoticed.
"""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal

from mmtau.inputs.spreadsheet import numbered, open_workbook, within_width

_MERGED_RANGE = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = "its formula has no saved value; open the file in a spreadsheet and save it"


@dataclass(frozen=True)
class Cell:
    """A cell of a table."""

    text: str
    stored_as: Literal["text", "number", "date"] = "text"
    spans_columns: bool = False
    """Whether it is merged with cells to its right."""
    problem: str = ""
    """Why it has no usable value, if it has none."""


CellRow = tuple[int, list[Cell]]
"""A row's number, as the spreadsheet shows it, and its cells."""


def read_workbook(path: Path, max_bytes: int, max_rows: int) -> dict[str, list[CellRow]]:
    """The first `max_rows` rows of each worksheet that aren't blank.

    A merged cell counts in each of its rows.
    """
    worksheets = {}
    with (
        open_workbook(path, max_bytes) as values,
        open_workbook(path, max_bytes, formulas=True) as formulas,
    ):
        for sheet, with_formulas in zip(values.worksheets, formulas.worksheets, strict=True):
            rows = dict(islice(_filled_rows(path, sheet, with_formulas), max_rows))
            _apply_merges(sheet, rows)
            worksheets[sheet.title] = list(rows.items())
    return worksheets


def _filled_rows(path: Path, sheet: Any, with_formulas: Any) -> Iterator[CellRow]:
    both = zip(numbered(path, sheet.rows), numbered(path, with_formulas.rows), strict=True)
    for (number, values), (_, formulas) in both:
        where = f"{path}, worksheet '{sheet.title}', row {number}"
        formulas = within_width(where, formulas, content=attrgetter("value"))
        while formulas and formulas[-1].value is None:
            formulas.pop()
        cells = [_read_cell(*each) for each in zip(values, formulas, strict=False)]
        if any(cell.text.strip() for cell in cells):
            yield number, cells


def _read_cell(cell: Any, with_formula: Any) -> Cell:
    value = cell.value
    # A formula that was calculated, and gave an empty text, has the type "str".
    if value is None and with_formula.data_type == "f" and cell.data_type != "str":
        return Cell("=", problem=_UNCALCULATED)
    if isinstance(value, dt.date):
        return Cell(_shown_date(value, cell.number_format), "date")
    if isinstance(value, dt.time):
        return Cell(f"{value:%H:%M}")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _shown_number(Decimal(f"{value:.15g}"), cell.number_format)
    return Cell("" if value is None else str(value))


def _shown_date(value: dt.date, number_format: str) -> str:
    # A date that is typed without a year is stored with the current one.
    if "y" not in number_format.lower():
        return f"{value:%B} {value.day}"
    has_time = isinstance(value, dt.datetime) and value.time() != dt.time()
    return f"{value:%Y-%m-%d %H:%M}" if has_time else f"{value:%Y-%m-%d}"


def _shown_number(number: Decimal, number_format: str) -> Cell:
    if "%" in number_format:
        return Cell(f"{(number * 100).normalize():f}%")
    if sign := re.search("[€£]|(?<!\\[)\\$", number_format):
        return Cell(f"{sign[0]}{number:.2f}")
    if re.fullmatch("00+", number_format) and number == int(number):
        # Such as Excel's format for zip codes, which shows the leading zeros.
        return Cell(f"{int(number):0{len(number_format)}}", "number")
    return Cell(f"{number:f}", "number")


def _apply_merges(sheet: Any, rows: dict[int, list[Cell]]) -> None:
    from openpyxl.utils import range_boundaries

    # openpyxl lists merged cells only when it loads every cell, which a huge range makes endless.
    with sheet._get_source() as source:
        ranges = _MERGED_RANGE.findall(source.read())
    for cells in ranges:
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(cells.decode()))
        if len(rows.get(top, ())) < left:
            continue
        merged = replace(rows[top][left - 1], spans_columns=right > left)
        for number in range(top, min(bottom, next(reversed(rows))) + 1):
            if row := rows.get(number):
                row.extend([Cell("")] * (left - len(row)))
                row[left - 1] = merged

"""Writes and reads the spreadsheet of limits and fees in the developer's kit."""

import datetime as dt
import io
from itertools import chain

import openpyxl
import xlsxwriter

from mmtau.construction.exam.definition import Record
from mmtau.construction.exam.rule_placement import CELL_GAP
from mmtau.construction.kit.records.phrases import long_date

_WIDTHS = {"Item": 48, "Figure": 9, "Unit": 20, "Notes": 100}


def write(record: Record, business: str) -> bytes:
    """Returns an .xlsx file with a row for each limit or fee."""
    file = io.BytesIO()
    # XlsxWriter is used because, unlike openpyxl, it adds no timestamp, so the same input gives the
    # same bytes.
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_numbers": True}) as book:
        made = dt.datetime.combine(record.date, dt.time(9))
        book.set_properties({"author": f"{business} finance", "created": made})
        sheet, bold = book.add_worksheet("Limits and fees"), book.add_format({"bold": True})
        sheet.write(0, 0, f"{business}: limits and fees in force on {long_date(record)}", bold)
        sheet.write_row(2, 0, list(_WIDTHS), bold)
        for column, width in enumerate(_WIDTHS.values()):
            sheet.set_column(column, column, width)
        rows = chain.from_iterable(statement.passages for statement in record.statements)
        for row_number, row in enumerate(rows, start=3):
            sheet.write_row(row_number, 0, row.split(CELL_GAP))
    return file.getvalue()


def read(content: bytes) -> str:
    """Returns the text of the cells, with a paragraph for each row."""
    paragraphs = []
    for sheet in openpyxl.load_workbook(io.BytesIO(content)):
        for row in sheet.values:
            cells = [str(cell) for cell in row if cell is not None]
            paragraphs.append(CELL_GAP.join(cells))
    return "\n\n".join(paragraphs)

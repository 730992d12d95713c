"""A table in CSV or xlsx, as spreadsheet programs really save it."""

import csv
import io
import zipfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mmtau.errors import InputError
from mmtau.inputs.text import MEGABYTE, read_text, wrong_format

MAX_BYTES = 100 * MEGABYTE
"""Of a CSV file, or of a workbook once unpacked."""

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20

Cells = tuple[int, list[str]]
"""A row's number, as the spreadsheet shows it, and its cells."""


class Row(NamedTuple):
    where: str
    """The file and the row, to begin a message with."""
    cells: dict[str, str]
    """By column, named as `plain_name` gives it."""


def plain_name(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").replace("_", " ").split())


def read_rows(path: Path, required: Collection[str]) -> list[Row]:
    """The rows below each header that has the required columns. Titles and blanks are passed."""
    if zipfile.is_zipfile(path):
        found = [_table(f"{path}, {name}", rows, required) for name, rows in _worksheets(path)]
    elif path.suffix.lower() in (".xls", ".xlsx") and path.is_file():
        raise _not_a_workbook(path)
    else:
        text = read_text(path, MAX_BYTES, expected="CSV or xlsx")
        found = [_table(str(path), _csv(path, text, mark), required) for mark in _DELIMITERS]
    tables = [table for table in found if table is not None]
    if not tables:
        raise InputError(f"{path}: no header row with the columns {', '.join(required)}")
    return [row for table in tables for row in table]


def _table(source: str, rows: Iterable[Cells], required: Collection[str]) -> list[Row] | None:
    filled = ((n, cells) for n, cells in rows if any(cell.strip() for cell in cells))
    for _, (_, cells) in zip(range(_ROWS_ABOVE_HEADER), filled, strict=False):
        header = [plain_name(cell) for cell in cells]
        if set(required) <= set(header):
            break
    else:
        return None
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{source}: two columns are named '{repeated[0]}'")
    return [
        Row(f"{source}, row {number}", dict(zip(header, map(str.strip, cells), strict=False)))
        for number, cells in filled
        if [plain_name(cell) for cell in cells] != header
    ]


def _csv(path: Path, text: str, delimiter: str) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from enumerate(reader, 1)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error


def _worksheets(path: Path) -> list[tuple[str, list[Cells]]]:
    import openpyxl

    with path.open("rb") as file:
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise InputError(f"{path}: unpacks to over {MAX_BYTES // MEGABYTE} MB, the limit")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                # Some programs record a wrong size, which would hide the rows beyond it.
                sheet.reset_dimensions()
                rows = ([_shown(value) for value in row] for row in sheet.values)
                sheets.append((sheet.title, list(enumerate(rows, 1))))
        except (KeyError, ValueError, OSError, SyntaxError, zipfile.BadZipFile) as error:
            raise _not_a_workbook(path) from error
    return sheets


def _not_a_workbook(path: Path) -> InputError:
    other_format = wrong_format(path, "CSV or xlsx")
    if other_format and not other_format.startswith("this file is XLSX"):
        return InputError(f"{path}: {other_format}")
    return InputError(f"{path}: can't be read as a workbook; save it again as .xlsx or CSV")


def _shown(value: object) -> str:
    return "" if value is None else str(value)

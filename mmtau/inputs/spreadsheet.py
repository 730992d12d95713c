"""Reads a table from a CSV or xlsx file, as spreadsheet programs really save them."""

import csv
import io
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mmtau.errors import InputError
from mmtau.inputs.text import MEGABYTE, read_text, wrong_format

MAX_BYTES = 100 * MEGABYTE
"""The size limit of a CSV file, or of a workbook once unpacked."""
MAX_ROWS = 2_000_000
"""Blank rows count too. A worksheet of Excel's has 1,048,576."""
MAX_COLUMNS = 500

DELIMITERS = ",;\t|"
ROWS_SEARCHED_FOR_HEADER = 20

T = TypeVar("T")

NumberedRow = tuple[int, list[str]]
"""A row's number, as the spreadsheet shows it, and its cells."""


class Row(NamedTuple):
    """One row of a table."""

    where: str
    """The file and the row, to begin a message with."""
    cells: dict[str, str]
    """The row's cells by column name. Names are normalised by `plain_name`."""


def plain_name(text: str) -> str:
    """A column's name in one spelling: `Task ID` and `task-id` both become `task_id`."""
    return "_".join(text.lower().replace("-", " ").replace("_", " ").split())


def read_rows(path: Path, required: Collection[str]) -> list[Row]:
    """Reads the rows of every sheet whose header has the required columns.

    Title rows above the header, blank rows and repeats of the header are skipped.
    """
    tables = [_table(source, rows, required) for source, rows in _candidate_tables(path)]
    if all(table is None for table in tables):
        raise InputError(f"{path}: no header row with the columns {', '.join(required)}")
    rows: list[Row] = []
    for table in tables:
        rows += table or []
    return rows


def _candidate_tables(path: Path) -> Iterator[tuple[str, Iterable[NumberedRow]]]:
    """Yields (a name for messages, the rows) for each table that the file might contain.

    A workbook gives one table for each sheet. A CSV file gives one for each possible delimiter.
    """
    if is_workbook(path):
        for title, rows in worksheets(path):
            yield f"{path}, {title}", rows
    else:
        text = read_text(path, MAX_BYTES, expected="CSV or xlsx")
        # The right delimiter is the one that gives the required header. `csv.Sniffer` would guess
        # from the rows, which a title row or free text can mislead.
        for delimiter in DELIMITERS:
            yield str(path), csv_rows(path, text, delimiter)


def _table(source: str, rows: Iterable[NumberedRow], required: Collection[str]) -> list[Row] | None:
    """The rows below the header, or None if there is no header with the required columns."""
    remaining = iter(rows)
    found = find_header(remaining, lambda cells: set(required) <= set(map(plain_name, cells)))
    if found is None:
        return None
    _, headings = found
    header = [plain_name(heading) for heading in within_width(source, headings)]
    for name in header:
        if name and header.count(name) > 1:
            raise InputError(f"{source}: two columns are named '{name}'")
    table = []
    for number, cells in remaining:
        if [plain_name(cell) for cell in cells[:MAX_COLUMNS]] == header:
            continue
        by_column = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
        table.append(Row(f"{source}, row {number}", by_column))
    return table


def find_header(
    rows: Iterable[NumberedRow], is_header: Callable[[list[str]], bool]
) -> NumberedRow | None:
    """The first header near the top, if there is one. No row below it is consumed."""
    for number, cells in islice(rows, ROWS_SEARCHED_FOR_HEADER):
        if is_header(cells):
            return number, cells
    return None


def csv_rows(path: Path, text: str, delimiter: str, strict: bool = False) -> Iterator[NumberedRow]:
    """The rows of a CSV text that aren't blank.

    `strict` is for when the delimiter is known. It refuses a quote that is never properly closed,
    and a row that is too wide.
    """
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    try:
        for number, cells in filter(_is_filled, numbered(path, reader)):
            yield number, within_width(f"{path}, row {number}", cells) if strict else cells
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: {error}; check the quotes up to there"
        ) from error


def numbered(path: Path, rows: Iterable[Sequence[T]]) -> Iterator[tuple[int, list[T]]]:
    """The rows that have cells, each with its number. Refuses a table that is too long."""
    for number, cells in enumerate(rows, 1):
        if number > MAX_ROWS:
            raise InputError(f"{path}: the limit is {MAX_ROWS:,} rows, counting blank ones")
        if cells:
            yield number, list(cells)


def within_width(where: str, cells: list[T], content: Callable[[T], object] = bool) -> list[T]:
    """Refuses a row that is too wide, unless the cells past the limit are empty."""
    if any(map(content, cells[MAX_COLUMNS:])):
        raise InputError(f"{where}: the limit is {MAX_COLUMNS} columns")
    return cells[:MAX_COLUMNS]


def worksheets(path: Path) -> list[tuple[str, list[NumberedRow]]]:
    """The title of each sheet of a workbook, and its rows that aren't blank."""
    with open_workbook(path, MAX_BYTES) as book:
        return [
            (sheet.title, list(filter(_is_filled, _rows_as_text(path, sheet))))
            for sheet in book.worksheets
        ]


def _rows_as_text(path: Path, sheet: Any) -> Iterator[NumberedRow]:
    for number, values in numbered(path, sheet.values):
        yield number, _as_text(within_width(f"{path}, {sheet.title}, row {number}", values))


def is_workbook(path: Path) -> bool:
    """Whether the file is a workbook, or is named like one."""
    has_suffix = path.suffix.lower() in (".xls", ".xlsx") and path.is_file()
    return has_suffix or zipfile.is_zipfile(path)


@contextmanager
def open_workbook(path: Path, max_bytes: int, *, formulas: bool = False) -> Iterator[Any]:
    """Opens an xlsx file for reading. With `formulas`, a cell has its formula, not its result."""
    import openpyxl  # Imported here because only xlsx files need it.

    with path.open("rb") as file:
        try:
            unpacked_size = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked_size > max_bytes:
                raise InputError(f"{path}: unpacks to over {max_bytes // MEGABYTE} MB, the limit")
            book = openpyxl.load_workbook(file, read_only=True, data_only=not formulas)
            for sheet in book.worksheets:
                # Some programs record a wrong size, which would hide the rows beyond it.
                sheet.reset_dimensions()
            yield book
        except (KeyError, ValueError, OSError, SyntaxError, zipfile.BadZipFile) as error:
            raise _not_a_workbook(path) from error


def _not_a_workbook(path: Path) -> InputError:
    other_format = wrong_format(path, "CSV or xlsx")
    if other_format and not other_format.startswith("this file is XLSX"):
        return InputError(f"{path}: {other_format}")
    return InputError(f"{path}: can't be read as a workbook; save it again as .xlsx or CSV")


def _is_filled(row: NumberedRow) -> bool:
    _, cells = row
    return bool("".join(cells).strip())


def _as_text(row: Iterable[object]) -> list[str]:
    return ["" if value is None else str(value) for value in row]

"""Reads the rows of a sheet from a CSV, xlsx or YAML file, without interpreting their text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from mmtau.domains.scenarios.columns import (
    NOTES,
    SINGLE_VALUED,
    UNKNOWN,
    Column,
    is_known_heading,
    read_heading,
)
from mmtau.domains.scenarios.problems import Problems
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.plain_yaml import WrittenNumber, read_yaml
from mmtau.inputs.spreadsheet import (
    DELIMITERS,
    MAX_COLUMNS,
    ROWS_SEARCHED_FOR_HEADER,
    csv_rows,
    is_workbook,
)
from mmtau.inputs.text import MEGABYTE, read_text
from mmtau.inputs.workbook import Cell, CellRow, read_workbook

MAX_BYTES = 20 * MEGABYTE
"""The size limit of a CSV file, or of a workbook once unpacked."""
MAX_ROWS = 10_000

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
YAML_SUFFIXES = (".yaml", ".yml")
_ROWS_READ = ROWS_SEARCHED_FOR_HEADER + MAX_ROWS + 1
"""Enough rows to tell that a table is too long."""
_EMPTY = Cell("")
_TOO_LONG = f"the limit is {MAX_ROWS:,} scenarios in a sheet"
_WHAT_A_GOAL_IS = (
    "give that name to the column that says what the caller wants. docs/scenarios.md lists the "
    "other columns"
)
_NO_HEADER = f"no header row with the column 'goal'; {_WHAT_A_GOAL_IS}"


@dataclass(frozen=True)
class Entry:
    """A cell that isn't empty."""

    where: str
    """Such as "row 4, column 'must say'"."""
    column: Column
    cell: Cell


@dataclass(frozen=True)
class Row:
    where: str
    entries: list[Entry]


def is_sheet(tasks: str) -> bool:
    """Whether a value of `--tasks` names a sheet. A YAML file may hold τ²-bench's tasks instead."""
    suffix = Path(tasks).suffix.lower()
    if suffix in YAML_SUFFIXES and user_path(tasks).is_file():
        with user_path(tasks).open("rb") as file:
            return b"user_scenario" not in file.read(MEGABYTE)
    return suffix in (*TABLE_SUFFIXES, *YAML_SUFFIXES)


def read_file(path: Path, problems: Problems) -> list[Row]:
    """The rows below each header, or the items of a YAML list."""
    if path.suffix.lower() in YAML_SUFFIXES:
        found = _yaml_rows(path, problems)
    elif is_workbook(path):
        found = _workbook_rows(path, problems)
    else:
        found = _csv_rows(path, problems)
    rows = list(islice(found, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"{path}: {_TOO_LONG}")
    return rows


def _csv_rows(path: Path, problems: Problems) -> Iterator[Row]:
    text = read_text(path, MAX_BYTES, expected="CSV or xlsx")

    def table(delimiter: str, strict: bool = False) -> Iterator[CellRow]:
        for number, cells in csv_rows(path, text, delimiter, strict):
            yield number, [Cell(cell) if cell else _EMPTY for cell in cells[:MAX_COLUMNS]]

    def fit(delimiter: str) -> tuple[int, int]:
        start = list(islice(table(delimiter), ROWS_SEARCHED_FOR_HEADER))
        # With a single column, every delimiter gives the header. The right one splits no row.
        return _find_header(start)[1], -max((len(cells) for _, cells in start), default=0)

    # Strict, since a quote that is left open would swallow the rows after it.
    whole_table = table(max(DELIMITERS, key=fit), strict=True)
    rows = list(islice(whole_table, _ROWS_READ))
    position, known_headings = _find_header(rows)
    if not known_headings:
        raise InputError(f"{path}: {_NO_HEADER}")
    yield from _rows_below_header(rows[position:], "", problems)


def _workbook_rows(path: Path, problems: Problems) -> Iterator[Row]:
    worksheets = read_workbook(path, MAX_BYTES, _ROWS_READ)
    headers = {title: _find_header(rows) for title, rows in worksheets.items()}
    most_headings = max((count for _, count in headers.values()), default=0)
    if not most_headings:
        raise InputError(f"{path}: {_NO_HEADER}")
    for title, rows in worksheets.items():
        position, known_headings = headers[title]
        # A worksheet that explains the columns has a row that begins with "goal" too.
        if known_headings > 1 or known_headings == most_headings:
            prefix = f"worksheet '{title}', " if len(worksheets) > 1 else ""
            yield from _rows_below_header(rows[position:], prefix, problems)
        elif rows:
            problems.warn(f"worksheet '{title}'", "ignored, since it has no header of scenarios")


def _find_header(rows: Sequence[CellRow]) -> tuple[int, int]:
    """The position of the row with the most known headings, and how many it has."""
    counts = []
    for _, cells in rows[:ROWS_SEARCHED_FOR_HEADER]:
        counts.append(sum(is_known_heading(cell.text) for cell in cells))
    most = max(counts, default=0)
    return (counts.index(most) if most else 0), most


def _rows_below_header(rows: Sequence[CellRow], prefix: str, problems: Problems) -> Iterator[Row]:
    (header_number, header), *body = rows
    if len(body) > MAX_ROWS:
        raise InputError(f"{problems.path}: {_TOO_LONG}")
    headings = [" ".join(cell.text.split()) for cell in header]
    columns = _read_header(f"{prefix}row {header_number}", headings, problems)
    if Column("goal") not in columns:
        problem = f"the header has no column 'goal'; {_WHAT_A_GOAL_IS}"
        problems.add(f"{prefix}row {header_number}", problem)
        return
    for number, cells in body:
        where = f"{prefix}row {number}"
        filled = [cell for cell in cells if cell.text.strip()]
        is_section_title = len(filled) == 1 and filled[0].spans_columns
        if is_section_title or [cell.text for cell in cells] == [cell.text for cell in header]:
            continue
        entries = []
        for heading, column, cell in zip_longest(headings, columns, cells):
            if cell is None or not cell.text.strip():
                continue
            if heading:
                entries.append(Entry(f"{where}, column '{heading}'", column, cell))
            else:
                problems.add(where, f"{cell.text[:40]!r} is in a column that has no heading")
        if len(filled) == 1 and [entry.column.role for entry in entries] == ["id"]:
            # Such as a total below the table, or a section's title.
            problems.warn(where, "ignored, since it has nothing but an id")
        elif entries := _without_ignored(entries):
            yield Row(where, entries)


def _without_ignored(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.column.role not in (NOTES, UNKNOWN)]


def _read_header(where: str, headings: Sequence[str], problems: Problems) -> list[Column]:
    columns: list[Column] = []
    unknown = []
    for heading in headings:
        try:
            column = read_heading(heading)
        except InputError as error:
            problems.add(f"{where}, column '{heading}'", error)
            column = Column(NOTES)
        if column.role == UNKNOWN and heading:
            unknown.append(f"'{heading:.60}'")
        if column.role in SINGLE_VALUED and column in columns:
            problems.add(where, f"two columns are named '{column.role}'")
        columns.append(column)
    if len(unknown) == 1:
        problems.warn(where, f"the column {unknown[0]} is unknown, and is ignored")
    elif unknown:
        problems.warn(where, f"these columns are unknown, and are ignored: {', '.join(unknown)}")
    return columns


def _yaml_rows(path: Path, problems: Problems) -> Iterator[Row]:
    items = read_yaml(path)
    if isinstance(items, dict) and items.keys() == {"scenarios"}:
        items = items["scenarios"]
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{path}: expected a list of scenarios, each like '- goal: ...'")
    for number, item in enumerate(items, 1):
        where = f"scenario {number}"
        values = dict(_flattened(item))
        columns = _read_header(where, list(values), problems)
        entries = []
        for (heading, value), column in zip(values.items(), columns, strict=True):
            if (cell := _yaml_cell(value)).text.strip():
                entries.append(Entry(f"{where}, column '{heading}'", column, cell))
        yield Row(where, _without_ignored(entries))


def _flattened(item: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    """A scenario's keys and values, with `knows: {zip: ...}` as `knows zip: ...`."""
    for key, value in item.items():
        if str(key).lower() == "knows" and isinstance(value, dict):
            yield from ((f"knows {name}", fact) for name, fact in value.items())
        else:
            yield str(key), value


def _yaml_cell(value: Any) -> Cell:
    """A value as it was typed. A list gives a line for each item."""
    lines = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict | list):
            return Cell(str(item), problem="expected text; put text that has a colon in quotes")
        if item is not None:
            lines.append(item.written if isinstance(item, WrittenNumber) else str(item))
    return Cell("\n".join(lines))

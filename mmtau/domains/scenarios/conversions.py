"""Notices values that a spreadsheet program has changed, such as the zip code 02139 into 2139.

A value that is certainly changed, or can't be read, is an error. A doubtful one gets a warning.
"""

import re
from collections.abc import Sequence

from mmtau import fields
from mmtau.domains.scenarios.files import Entry
from mmtau.domains.scenarios.problems import Problems
from mmtau.domains.scenarios.row import NAME_OF_AN_ID, kind_for
from mmtau.fields.kind import ParsedKind

_REMEDY = "format the column as text, and type it again"
_EXCELS_DIGITS = 15
_ZIP_DIGITS = 5
_MONTHS = 12
_DATE_KINDS = ("date", "birth_date")

_SCIENTIFIC = re.compile(r"\d([.,]\d+)?E[-+]\d+", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|SPILL!|#+)")
# Such as 4,471,902 or 4471902.0.
_FORMATTED_NUMBER = re.compile(r"\d{1,3}(,\d{3})+|\d{1,3}(\.\d{3}){2,}|\d+[.,]0+")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# The ways in which a CSV file has a date: 3-Apr, Mar-12, 3/4/2026 or 2026-03-04 00:00.
_SAVED_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d\d?[/.]\d\d?[/.](\d\d){{1,2}}|"
    r"(19|20)\d\d-[01]\d-[0-3]\d( 00:00(:00)?)?",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)\d{2,4}")


def check_any_cell(entry: Entry, problems: Problems) -> None:
    """The checks that apply to every column."""
    cell, text = entry.cell, entry.cell.text.strip()
    if cell.problem:
        problems.add(entry.where, cell.problem)
    elif cell.spans_columns:
        problems.add(entry.where, "the cell is merged across columns; unmerge it")
    elif _FORMULA_ERROR.fullmatch(text):
        problems.add(entry.where, f"{text[:40]} is a formula's error, and not a value")
    elif text.startswith("="):
        problems.warn(entry.where, "it begins like a formula, and is read as text")
    elif _SCIENTIFIC.fullmatch(text):
        problems.add(entry.where, f"a spreadsheet has shortened a number to {text}; {_REMEDY}")
    elif not entry.column.name and entry.column.role != "goal" and _became_a_date(entry):
        problems.warn(entry.where, f"a spreadsheet may have made this a date; if so, {_REMEDY}")


def check_facts(entries: Sequence[Entry], problems: Problems) -> None:
    """Checks all the cells of one `knows NAME` column."""
    name = entries[0].column.name
    kind = kind_for(name)
    is_parsed = isinstance(fields.kind_named(kind), ParsedKind)
    values = [(entry, line.strip()) for entry in entries for line in entry.cell.text.splitlines()]
    if kind in _DATE_KINDS:
        _check_order_of_day_and_month(values, problems)
    lengths = {len(value) for _, value in values if value.isdecimal()}
    for entry, value in values:
        if is_parsed or _SCIENTIFIC.fullmatch(value):
            continue
        if problem := _damage(entry, value, kind):
            problems.add(entry.where, f"{problem}; {_REMEDY}")
        elif value.isdecimal() and _may_have_lost_zeros(entry, value, kind, max(lengths)):
            warning = f"a spreadsheet drops a number's leading zeros; if it had any, {_REMEDY}"
            problems.warn(entry.where, warning)
        elif entry.cell.stored_as == "date":
            problems.warn(entry.where, f"this is stored as a date; if it isn't one, {_REMEDY}")


def _became_a_date(entry: Entry) -> bool:
    text = entry.cell.text.strip()
    is_short_form = _SAVED_DATE.fullmatch(text) and re.search(_MONTH, text, re.IGNORECASE)
    return entry.cell.stored_as == "date" or bool(is_short_form)


def _damage(entry: Entry, value: str, kind: str) -> str | None:
    """What a spreadsheet did to a value that is no date or amount, if that is certain."""
    is_an_id = bool(NAME_OF_AN_ID.search(entry.column.name)) or kind in fields.critical_kinds()
    if kind == "zip" and value.isdecimal() and len(value) < _ZIP_DIGITS:
        return f"the zip code {value} has lost its leading zeros"
    if value.isdecimal() and len(value) > _EXCELS_DIGITS and entry.cell.stored_as == "number":
        return f"a spreadsheet keeps only the first {_EXCELS_DIGITS} digits of a number"
    if is_an_id and (entry.cell.stored_as == "date" or _SAVED_DATE.fullmatch(value)):
        return f"a spreadsheet has turned this into the date {value}"
    if is_an_id and (_FORMATTED_NUMBER.fullmatch(value) or re.fullmatch(r"-\d+", value)):
        return f"a spreadsheet has turned this into the number {value}"
    return None


def _may_have_lost_zeros(entry: Entry, value: str, kind: str, longest: int) -> bool:
    if value.startswith("0") or (kind in ("zip", "phone") and fields.find(kind, value)):
        return False
    is_shorter_id = len(value) < longest and bool(NAME_OF_AN_ID.search(entry.column.name))
    return is_shorter_id or entry.cell.stored_as == "number"


def _check_order_of_day_and_month(values: Sequence[tuple[Entry, str]], problems: Problems) -> None:
    """mmtau reads 03/04/1985 as March 4. That is wrong if the column has the day first."""
    dates = [(entry, date) for entry, text in values if (date := _DAY_AND_MONTH.fullmatch(text))]
    has_day_first = any(int(date["first"]) > _MONTHS or date["mark"] == "." for _, date in dates)
    for entry, date in dates:
        first, second = int(date["first"]), int(date["second"])
        if first == second or max(first, second) > _MONTHS:
            continue
        if has_day_first:
            problems.add(entry.where, f"{date[0]} can be read in two ways; write it as YYYY-MM-DD")
        else:
            problems.warn(entry.where, "read as month/day/year; YYYY-MM-DD can't be mistaken")

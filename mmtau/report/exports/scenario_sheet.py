"""Writes the scenarios that a model drafted from calls as a sheet that `mmtau run` takes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from anyascii import anyascii

from mmtau.domains.scenarios.columns import CHECKS
from mmtau.errors import InputError
from mmtau.report.exports.spreadsheet_text import safe_cell
from mmtau.runner.calls.scenarios.scenario import Scenario
from mmtau.wording import counted

_WORDS_IN_AN_ID = 4
_MOST_CITED = 500
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# What a spreadsheet changes when it opens a CSV file: 02139, long numbers, dates and times.
_CONVERTED = re.compile(
    rf"0\d+|\d{{12,}}|\d+[Ee]\d+|\d*\.\d*0|\d\d?[-/.:]\d\d?([-/.:]\d+)?( ?[ap]m)?"
    rf"|\d{{4}}[-/]\d\d?([-/]\d\d?)?|{_MONTH}[ -]\d+(,? \d+)?|\d\d?[ -]{_MONTH}([ -]\d+)?",
    re.IGNORECASE,
)


@contextmanager
def new_sheet(path: Path) -> Iterator[None]:
    """Claims the file's name before anything is paid for, and gives it up if it stays empty."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the sheet is CSV, so its name must end in .csv")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists, and is kept; use another --out") from error
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    try:
        yield
    finally:
        if path.is_file() and not path.stat().st_size:
            path.unlink()


def as_csv(scenarios: Sequence[Scenario]) -> str:
    """The sheet's text. It has a byte-order mark if Excel would misread it without one."""
    rows = [_row(scenario, id) for scenario, id in zip(scenarios, _ids(scenarios), strict=True)]
    used = {heading for row in rows for heading in row}
    knows = sorted(heading for heading in used if heading.startswith("knows "))
    headings = ["id", "goal", *knows, "agrees", *CHECKS, "tags", "notes", "reviewer notes"]
    text = io.StringIO()
    writer = csv.DictWriter(text, [heading for heading in headings if heading in used])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"


def _row(scenario: Scenario, id: str) -> dict[str, str]:
    row = {"id": id}
    for heading, items in scenario.draft.columns.items():
        takes_quotes = heading.startswith("knows ") or heading in CHECKS
        row[heading] = safe_cell("\n".join(map(_as_text, items) if takes_quotes else items))
    row["tags"] = "review, failed" if scenario.failed else "review"
    cited = ", ".join(scenario.calls[:_MOST_CITED])
    more = " and others" if len(scenario.calls) > _MOST_CITED else ""
    row["notes"] = safe_cell(f"From {counted(len(scenario.calls), 'call')}: {cited}{more}")
    remarks = [
        "Written by a model, and not yet reviewed.",
        scenario.draft.failure,
        *scenario.doubts,
    ]
    row["reviewer notes"] = safe_cell("\n".join(filter(None, remarks)))
    return row


def _as_text(item: str) -> str:
    """Puts quotes, which a sheet's reader drops, around what a spreadsheet would convert or run."""
    if '"' not in item and (_CONVERTED.fullmatch(item) or safe_cell(item).startswith("'")):
        return f'"{item}"'
    return item


def _ids(scenarios: Sequence[Scenario]) -> Iterator[str]:
    """Such as "refill-a-prescription", and then "refill-a-prescription-2"."""
    seen: Counter[str] = Counter()
    for scenario in scenarios:
        words = re.findall(
            r"[a-z]+", anyascii(scenario.masked.topic or scenario.masked.goal[0]).lower()
        )
        name = "-".join(words[:_WORDS_IN_AN_ID]) or "call"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}"

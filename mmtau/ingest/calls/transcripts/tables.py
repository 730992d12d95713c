"""Reads a CSV or xlsx file that has a row for each turn, or for each call."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mmtau.errors import InputError
from mmtau.ingest.calls.transcripts import entries as keys
from mmtau.ingest.calls.transcripts.entries import Entry, key_of
from mmtau.ingest.calls.transcripts.lines import has_several_lines, read_lines
from mmtau.ingest.calls.transcripts.messages import split_into_calls
from mmtau.ingest.calls.transcripts.transcript import (
    NoTranscriptError,
    Transcript,
    check_number_of_calls,
)
from mmtau.inputs.spreadsheet import (
    DELIMITERS,
    NumberedRow,
    csv_rows,
    find_header,
    worksheets,
)

_WHOLE_CALL = ("transcript", "transcription", "dialogue", "conversation")
_NO_HEADER = "no header row with a column for the speaker and one for the text"


def read_csv(text: str, path: Path) -> list[Transcript]:
    for delimiter in DELIMITERS:
        if find_header(csv_rows(path, text, delimiter), _is_header):
            # Strict, since a quote that is left open would swallow the rows after it.
            return _read_table(str(path), list(csv_rows(path, text, delimiter, strict=True)))
    raise NoTranscriptError(f"{path}: {_NO_HEADER}")


def read_workbook(path: Path) -> list[Transcript]:
    """The calls of every worksheet that has a header."""
    tables = [(title, rows) for title, rows in worksheets(path) if find_header(rows, _is_header)]
    if not tables:
        raise NoTranscriptError(f"{path}: {_NO_HEADER}")
    return [call for title, rows in tables for call in _read_table(f"{path}, {title}", rows)]


def _is_header(cells: list[str]) -> bool:
    names = set(map(key_of, cells))
    has_turns = not (names.isdisjoint(keys.SPEAKER_OR_ORIGIN) or names.isdisjoint(keys.TEXT))
    # A title such as "Transcript" is no header.
    has_calls = len(names - {""}) > 1 and not names.isdisjoint(_WHOLE_CALL)
    return has_turns or has_calls


def _read_table(source: str, rows: Sequence[NumberedRow]) -> list[Transcript]:
    entries = list(_entries(source, rows))
    if not any(map(_has_whole_call, entries)):
        return split_into_calls(entries)
    check_number_of_calls(len(entries), source)
    calls = []
    for entry in entries:
        lines = entry.text(*_WHOLE_CALL)
        its_calls = read_lines(lines, entry.where)
        if "\n" in lines and not its_calls:
            raise InputError(f"{entry.where}: no line of its transcript begins with a speaker")
        call_id = entry.call_id or entry.text(*keys.FILE, "id")
        calls += [replace(call, id=call_id) for call in its_calls]
    return calls


def _has_whole_call(entry: Entry) -> bool:
    has_speaker_column = not entry.values.keys().isdisjoint(("role", "speaker"))
    return not has_speaker_column and has_several_lines(entry.text(*_WHOLE_CALL))


def _entries(source: str, rows: Sequence[NumberedRow]) -> Iterator[Entry]:
    header_number, header = find_header(rows, _is_header) or (0, [])
    names = [key_of(name) for name in header]
    for name in (*keys.SPEAKER_OR_ORIGIN, *keys.TEXT):
        if names.count(name) > 1:
            raise InputError(f"{source}: two columns are named '{name}'")
    width = max(place for place, name in enumerate(header, 1) if name.strip())
    for number, cells in rows:
        if number <= header_number or cells == header:
            continue
        if any(map(str.strip, cells[width:])):
            raise InputError(
                f"{source}, row {number}: it has more cells than the header; put quotes around "
                "text that has the separator in it"
            )
        yield Entry(
            f"{source}, row {number}", dict(zip(names, map(str.strip, cells), strict=False))
        )

"""Tells the files that are plainly no calls, such as a README or a list of the recordings.

A broken transcript may be the worst call, and must fail a gate. So it is never enough that a file
can't be read: its name or its content must show what else it is.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from mmtau.errors import InputError
from mmtau.ingest.calls.sources import Source
from mmtau.ingest.calls.transcripts.transcript import NoTranscriptError
from mmtau.inputs.spreadsheet import DELIMITERS, MAX_BYTES, is_workbook, plain_name, worksheets
from mmtau.inputs.text import read_text

_DOCUMENTS = re.compile(r"read_?me|licen[cs]e|change_?log")
_NOTES_AND_LISTS = re.compile(r"notes?|info|index|manifest|meta_?data|(call_?|file_?)?list")
_ROWS_ABOVE_A_LIST = 2
"""A title and a header."""
_SHORTEST_STEM = 5
"""A shorter name, such as that of 12.wav, could be a turn's number."""


class OtherFiles:
    """Knows the files of one import that are no calls."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._by_name = {source.path.name: source.path for source in sources}
        for source in sources:
            if len(source.path.stem) >= _SHORTEST_STEM:
                self._by_name[source.path.stem] = source.path

    def is_document(self, source: Source) -> bool:
        """Whether it isn't even to be read. A README's "Agent: right" would pass for a turn."""
        return not source.is_audio and bool(_DOCUMENTS.fullmatch(plain_name(source.path.stem)))

    def is_note_or_list(self, source: Source, error: InputError) -> bool:
        """Whether a file that gave this error is one, and so isn't a broken call."""
        if source.is_audio:
            return False
        has_such_a_name = _NOTES_AND_LISTS.fullmatch(plain_name(source.path.stem))
        if has_such_a_name and isinstance(error, NoTranscriptError):
            return True
        return self._lists_the_other_files(source.path)

    def _lists_the_other_files(self, path: Path) -> bool:
        """Whether each row names another file, which is itself either imported or counted."""
        try:
            rows = _rows_of(path)
        except InputError:
            return False
        files_named = set()
        for cells in rows:
            names = (re.split(r"[/\\]", cell.strip('" '))[-1] for cell in cells)
            files_named.add(next(filter(None, map(self._by_name.get, names)), None))
        files_named -= {None, path}
        return len(files_named) >= max(len(rows) - _ROWS_ABOVE_A_LIST, len(rows) / 2, 1)


def _rows_of(path: Path) -> list[list[str]]:
    if is_workbook(path):
        return [cells for _, rows in worksheets(path) for _, cells in rows]
    lines = read_text(path, MAX_BYTES).splitlines()
    return [re.split(f"[{DELIMITERS}]", line) for line in lines if line.strip(f" {DELIMITERS}")]

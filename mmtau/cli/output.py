"""Makes standard output and error work the same for a terminal, a file and a pipe."""

import io
import sys
from pathlib import Path
from typing import Any, TextIO


def prepare_streams() -> None:
    """Sets up both streams so that neither the locale nor a closed pipe can fail a command."""
    sys.stdout = _prepared(sys.stdout)
    sys.stderr = _prepared(sys.stderr)


def print_report_path(path: Path, *, as_json: bool = False) -> None:
    """Prints where the report is. After JSON, that goes to standard error."""
    print(f"\nReport: {path}", file=sys.stderr if as_json else sys.stdout, flush=True)


def _prepared(stream: TextIO) -> TextIO:
    """A file or a pipe gets UTF-8. A terminal gets `?` for each character that it can't show."""
    if not isinstance(stream, io.TextIOWrapper) or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_BrokenPipeIgnoringFile(stream.fileno(), "w", closefd=False)),
        encoding="utf-8",
        errors="replace",
        line_buffering=stream.line_buffering or stream.write_through,
    )


class _BrokenPipeIgnoringFile(io.FileIO):
    """Discards output once its reader has left, as `head` does, so the command still finishes."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)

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
    """Prints the report's path.

    With `as_json` it goes to standard error, so that standard output contains only the JSON.
    """
    print(f"\nReport: {path}", file=sys.stderr if as_json else sys.stdout, flush=True)


def _prepared(stream: TextIO) -> TextIO:
    """Returns a version of the stream that can't fail on an unusual character.

    A file or a pipe is written as UTF-8. A terminal keeps its encoding, and shows `?` for any
    character that the encoding lacks.
    """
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
    """Ignores a closed pipe, as in `mmtau report RUN | head`, so that the command finishes."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)

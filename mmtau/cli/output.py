"""Standard output and error, whatever stands at their other end."""

import io
import sys
from pathlib import Path
from typing import Any, TextIO


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _dependable(sys.stdout), _dependable(sys.stderr)


def name_report(path: Path, *, as_json: bool = False) -> None:
    """The last line of a summary, which is kept out of the way of JSON."""
    print(f"\nReport: {path}", file=sys.stderr if as_json else sys.stdout, flush=True)


def _dependable(stream: TextIO) -> TextIO:
    """Whatever the locale, a file gets all of the text, and a terminal what it can show."""
    if not isinstance(stream, io.TextIOWrapper) or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False)),
        encoding="utf-8",
        errors="replace",
        line_buffering=stream.line_buffering or stream.write_through,
    )


class _Outlet(io.FileIO):
    """A reader that leaves early, as `head` does, mustn't cost a report or change the status."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)

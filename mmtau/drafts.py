"""Replaces a file in one step, so that no process ever sees it half written."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to. Unless the block raises, that file then replaces `path`."""
    _remove_drafts_of_killed_processes(path)
    draft = path.with_name(f"{path.name}.{os.getpid()}.new")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remove_drafts_of_killed_processes(path: Path) -> None:
    for draft in path.parent.glob(f"{glob.escape(path.name)}.*.new"):
        pid = draft.name.removeprefix(f"{path.name}.").removesuffix(".new")
        if pid.isdecimal() and _has_ended(int(pid)):
            with suppress(OSError):
                draft.unlink()


def _has_ended(pid: int) -> bool:
    if os.name != "posix":
        return False
    try:
        os.kill(pid, 0)  # Signal 0 sends nothing.
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return False

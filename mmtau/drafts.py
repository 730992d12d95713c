"""Replaces a file in one step, so that no process ever sees it half written."""

import glob
import os
import platform
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to. Unless the block raises, that file then replaces `path`."""
    # No user's file has such a name. It has the host, since a process id means nothing on another
    # machine or in another container that shares the folder.
    prefix = f"{path.name}.mmtau-{zlib.crc32(os.fsencode(platform.node())):08x}-"
    _remove_drafts_of_killed_processes(path.parent, prefix)
    draft = path.with_name(f"{prefix}{os.getpid()}.new")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remove_drafts_of_killed_processes(folder: Path, prefix: str) -> None:
    for draft in folder.glob(f"{glob.escape(prefix)}*.new"):
        pid = draft.name.removeprefix(prefix).removesuffix(".new")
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

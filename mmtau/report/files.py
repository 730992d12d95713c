"""Writes a report's files."""

import os
from collections.abc import Iterable
from pathlib import Path

from mmtau.errors import InputError


def write_file(path: Path, parts: Iterable[str]) -> Path:
    """A reader sees the old file or the new one, never half of one."""
    # A link, a device or a pipe must be written through, not replaced.
    in_place = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if in_place else path.with_name(f"{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
                file.writelines(parts)
            return path if in_place else draft.replace(path)
        finally:
            if not in_place:
                draft.unlink(missing_ok=True)
    except OSError as error:
        cause = f"{path.parent} is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"can't write {path}: {cause}") from error

"""Writes files atomically, and turns write errors into clear messages."""

import re
from collections.abc import Iterable
from pathlib import Path

from mmtau.drafts import replacing
from mmtau.errors import InputError

_LONGEST_FILE_NAME = 80

Content = Iterable[str] | bytes
"""The parts of a text file, or the whole of a binary one."""


def file_stem(title: str) -> str:
    """A file's name without its suffix: "Pooled effects" gives "pooled-effects"."""
    words = re.findall(r"[a-z0-9]+", title.lower().replace("'", ""))
    return "-".join(words)[:_LONGEST_FILE_NAME]


def write_file(path: Path, content: Content) -> Path:
    """Writes a file, creating its folder if needed, and returns its path.

    The file is replaced in one step, so another process never sees it half written.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A link, a device or a pipe must be written through, not replaced.
        if path.is_symlink() or (path.exists() and not path.is_file()):
            _write(path, content)
        else:
            with replacing(path) as draft:
                _write(draft, content)
    except FileExistsError as error:
        raise InputError(f"can't write {path}: {path.parent} is a file") from error
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    return path


def _write(path: Path, content: Content) -> None:
    if isinstance(content, bytes):
        path.write_bytes(content)
        return
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(content)

"""Writes text files atomically, and turns write errors into clear messages."""

from collections.abc import Iterable
from pathlib import Path

from mmtau.drafts import replacing
from mmtau.errors import InputError


def write_file(path: Path, parts: Iterable[str]) -> Path:
    """Writes the parts to a text file, creating its folder if needed, and returns its path.

    The file is replaced in one step, so another process never sees it half written.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A link, a device or a pipe must be written through, not replaced.
        if path.is_symlink() or (path.exists() and not path.is_file()):
            _write(path, parts)
        else:
            with replacing(path) as draft:
                _write(draft, parts)
    except FileExistsError as error:
        raise InputError(f"can't write {path}: {path.parent} is a file") from error
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    return path


def _write(path: Path, parts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(parts)

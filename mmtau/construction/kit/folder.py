"""Writes a kit (the files that the developer gets) to a folder, and reads it back."""

from pathlib import Path

from mmtau.errors import InputError


def check_folders(kit: Path, examiner: Path) -> None:
    """Raises InputError unless the two folders are separate, and each is new or empty.

    Overwriting the examiner's folder would lose its count of what the developer has used.
    Overwriting a kit could leave old files in it.
    """
    first, second = kit.resolve(), examiner.resolve()
    if first.is_relative_to(second) or second.is_relative_to(first):
        raise InputError("the kit and the examiner's folder must lie apart, neither in the other")
    for folder in (kit, examiner):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is in use; name a new or empty folder")


def write_kit(files: dict[str, bytes], folder: Path) -> None:
    """Writes each file under its relative path in the folder."""
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"can't write to {folder}: {error.strerror}") from error


def read_kit(folder: Path) -> dict[str, bytes]:
    """Returns the contents of every file in the folder, by relative path."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a kit: there is no such folder")
    try:
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error

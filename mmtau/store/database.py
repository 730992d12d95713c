"""Creates and opens a run's SQLite file. A lock file allows only one writer at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import filelock
from pydantic import ValidationError

from mmtau.errors import InputError
from mmtau.inputs.settings import explain
from mmtau.store.migrations import FORMAT_VERSION, SCHEMA_FILE, format_of, migrate

FILE_NAME = "run.sqlite"
_LOCK_NAME = "run.lock"
_APPLICATION_ID = int.from_bytes(b"mmtu")


def holds_run(folder: Path) -> bool:
    """Whether the folder contains a run."""
    return (folder / FILE_NAME).is_file()


def require_run(folder: Path) -> None:
    if not holds_run(folder):
        cause = f"it has no {FILE_NAME}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run: {cause}")


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """Opens a read-only snapshot of the run, even while another process is writing to it.

    Reading never changes what is stored. An older format is migrated in a temporary copy.
    """
    require_run(folder)
    _roll_back_unfinished_write(folder)
    address = f"{(folder / FILE_NAME).resolve().as_uri()}?mode=ro"
    with _as_input_errors(folder), closing(sqlite3.connect(address, uri=True)) as database:
        database.execute("BEGIN")
        _check_format(database, folder)
        if format_of(database) == FORMAT_VERSION:
            yield database
            return
        # With no name, SQLite makes a temporary file and removes it on closing.
        with closing(sqlite3.connect("")) as copy:
            database.backup(copy)
            _migrate(copy, folder)
            yield copy


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """Opens a run for writing, after creating or migrating it if needed.

    Whatever has been committed is safe, even if the process is killed.
    """
    with _as_input_errors(folder), ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(folder / _LOCK_NAME, blocking=False))
            if not holds_run(folder):
                _create(folder)
        except filelock.Timeout as error:
            raise InputError(f"{folder} is in use by another mmtau process") from error
        except OSError as error:
            raise unwritable(folder, error) from error
        database = stack.enter_context(closing(sqlite3.connect(folder / FILE_NAME)))
        _check_format(database, folder)
        # With a write-ahead log, a reader can open a run whose migration was killed halfway.
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        stack.callback(_make_self_contained, database)
        _migrate(database, folder)
        database.execute("PRAGMA foreign_keys = ON")
        yield database


def remove(folder: Path, *, folder_too: bool) -> None:
    """Deletes a run's database and lock file, and with `folder_too` its folder if that is empty."""
    with suppress(OSError):
        for name in (FILE_NAME, _LOCK_NAME):
            (folder / name).unlink(missing_ok=True)
        if folder_too:
            folder.rmdir()


def unwritable(folder: Path, error: OSError) -> InputError:
    """Builds the error for a folder that can't be written to."""
    cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
    return InputError(f"can't write to {folder}: {cause}")


def damaged(folder: Path, error: ValidationError) -> InputError:
    """Builds the error for a stored record that can't be parsed."""
    return InputError(f"{folder / FILE_NAME} has a damaged record: {explain(error)}")


def _roll_back_unfinished_write(folder: Path) -> None:
    """Has SQLite clear the journal of a writer that was killed while it opened or closed the run.

    Until then the run can't be read, and a read-only connection can't clear it.
    """
    if (folder / f"{FILE_NAME}-journal").exists():
        with _as_input_errors(folder), closing(sqlite3.connect(folder / FILE_NAME)) as database:
            format_of(database)


def _migrate(database: sqlite3.Connection, folder: Path) -> None:
    try:
        migrate(database)
    except ValidationError as error:
        raise damaged(folder, error) from error


def _create(folder: Path) -> None:
    """Creates an empty run under a temporary name, and renames the file once it is complete."""
    draft = folder / f"{FILE_NAME}.new"
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as database:
        database.executescript(
            f"PRAGMA journal_mode = OFF; PRAGMA application_id = {_APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION};"
            f"BEGIN; {SCHEMA_FILE.read_text()} COMMIT;"
        )
    draft.replace(folder / FILE_NAME)


def _check_format(database: sqlite3.Connection, folder: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise InputError(f"{folder / FILE_NAME} was not written by mmtau")
    version = format_of(database)
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} is in format {version}, which needs a newer mmtau")


def _make_self_contained(database: sqlite3.Connection) -> None:
    """Merges the write-ahead log, so the file can be copied alone or read on a read-only disk."""
    # This fails if a reader has the file open or the disk is full. That does no harm, because the
    # next writer tries again.
    with suppress(sqlite3.OperationalError):
        database.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")


@contextmanager
def _as_input_errors(folder: Path) -> Iterator[None]:
    """Turns SQLite's errors about the file or the disk (not a query) into input errors."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise InputError(f"{folder / FILE_NAME}: {error}") from error

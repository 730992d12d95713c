"""A run on disk. Open one with `read_run` or `write_run`."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mmtau.store import database
from mmtau.store.reader import Store
from mmtau.store.writer import WritableStore

__all__ = ["Store", "WritableStore", "read_run", "write_run"]


@contextmanager
def read_run(folder: Path) -> Iterator[Store]:
    """Opens a snapshot of a run. It works while another process writes to that run."""
    with database.reading(folder) as connection:
        yield Store(folder, connection)


@contextmanager
def write_run(folder: Path, *, create: bool = True) -> Iterator[WritableStore]:
    """Opens a run for writing. A new one that fails before it has any content is removed."""
    if not create:
        database.require_run(folder)
    had_folder = folder.exists()
    had_run = database.holds_run(folder)
    remove = False
    try:
        with database.writing(folder) as connection:
            try:
                yield WritableStore(folder, connection)
            except BaseException as error:
                remove = not had_run and not _is_worth_resuming(connection, error)
                raise
    finally:
        if remove:
            database.remove(folder, folder_too=not had_folder)


def _is_worth_resuming(connection: sqlite3.Connection, error: BaseException) -> bool:
    """A run that failed needs a conversation. One that was interrupted only needs its plan."""
    table = "conversations" if isinstance(error, Exception) else "trials"
    return connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() is not None

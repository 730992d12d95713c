"""Reads and writes a run on disk. Open a run with `read_run` or `write_run`.

While a run is open, the kinds of field that its config defined are in use.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mmtau.fields.own.definitions import using_definitions
from mmtau.store import database
from mmtau.store.reader import Store
from mmtau.store.writer import WritableStore

__all__ = ["Store", "WritableStore", "read_run", "write_run"]


@contextmanager
def read_run(folder: Path) -> Iterator[Store]:
    """Opens a snapshot of a run. It works while another process writes to that run."""
    with database.reading(folder) as connection:
        store = Store(folder, connection)
        with using_definitions(store.field_kinds()):
            yield store


@contextmanager
def write_run(folder: Path, *, create: bool = True) -> Iterator[WritableStore]:
    """Opens a run for writing, and creates it if needed (unless `create` is False).

    If the block raises before a new run has anything worth resuming, the run is removed.
    """
    if not create:
        database.require_run(folder)
    had_folder = folder.exists()
    had_run = database.holds_run(folder)
    remove = False
    try:
        with database.writing(folder) as connection:
            try:
                store = WritableStore(folder, connection)
                with using_definitions(store.field_kinds()):
                    yield store
            except BaseException as error:
                remove = not had_run and not _is_worth_resuming(connection, error)
                raise
    finally:
        if remove:
            database.remove(folder, folder_too=not had_folder)


def _is_worth_resuming(connection: sqlite3.Connection, error: BaseException) -> bool:
    """Whether a new run that stopped with this error should be kept.

    After an ordinary exception, it is kept if it has a conversation. After an interruption such as
    Ctrl-C, it is kept if it has a plan, or part of a recording's transcript.
    """
    if not isinstance(error, Exception) and connection.execute("SELECT 1 FROM memo").fetchone():
        return True
    table = "conversations" if isinstance(error, Exception) else "trials"
    return connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() is not None

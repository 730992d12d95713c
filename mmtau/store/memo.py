"""A cache of models' answers, stored in the run so that no request is paid for twice."""

import glob
import sqlite3


class Memo:
    """A dict-like cache that maps a hash of a request to a judge's or a recogniser's answer."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    def get(self, key: str, /) -> str | None:
        row = self._sql.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def __setitem__(self, key: str, answer: str, /) -> None:
        with self._sql as sql:
            sql.execute("REPLACE INTO memo VALUES (?, ?)", (key, answer))

    def forget(self, prefix: str) -> None:
        """Removes the entries whose keys start with `prefix`."""
        with self._sql as sql:
            sql.execute("DELETE FROM memo WHERE key GLOB ?", (f"{glob.escape(prefix)}*",))

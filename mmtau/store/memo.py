"""A cache, kept in the run, of the answers that judges were paid for."""

import sqlite3


class Memo:
    """A judge's answers, by a fingerprint of the question."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    def get(self, key: str, /) -> str | None:
        row = self._sql.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def __setitem__(self, key: str, answer: str, /) -> None:
        with self._sql as sql:
            sql.execute("REPLACE INTO memo VALUES (?, ?)", (key, answer))

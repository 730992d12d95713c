"""A cache of the judge models' answers, stored in the run so that no request is paid for twice."""

import sqlite3


class Memo:
    """A dict-like cache that maps a hash of a judge's request to the model's answer."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    def get(self, key: str, /) -> str | None:
        row = self._sql.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def __setitem__(self, key: str, answer: str, /) -> None:
        with self._sql as sql:
            sql.execute("REPLACE INTO memo VALUES (?, ?)", (key, answer))

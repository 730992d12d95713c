"""The speech cache: results of speech jobs on disk, shared by all of a user's runs."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import diskcache

from mmtau.errors import InputError
from mmtau.inputs.paths import cache_folder
from mmtau.inputs.text import MEGABYTE

_log = logging.getLogger(__name__)
_FAILURES = (OSError, sqlite3.Error, diskcache.Timeout)


def is_disabled_by_environment() -> bool:
    """Whether MMTAU_NO_CACHE turns the cache off."""
    return os.environ.get("MMTAU_NO_CACHE", "").lower() not in ("", "0", "false", "no")


class Cache:
    """Stores bytes by key. Past the size limit, it drops the least recently used entries."""

    def __init__(self, megabytes: float) -> None:
        self._folder = cache_folder() / "speech"
        self._warned = False
        try:
            self._store = diskcache.Cache(
                str(self._folder),
                size_limit=round(megabytes * MEGABYTE),
                eviction_policy="least-recently-used",
                # Keep every entry inside SQLite, so that a killed process leaves none half written.
                disk_min_file_size=1 << 30,
            )
        except _FAILURES as error:
            raise InputError(
                f"{self._folder}: the speech cache can't be opened ({error}); delete it, "
                "set MMTAU_CACHE_DIR to another folder, or set MMTAU_NO_CACHE=1"
            ) from error

    def get(self, key: str) -> bytes | None:
        with self._best_effort():
            value = self._store.get(key)
            if isinstance(value, bytes):
                return value
        return None

    def put(self, key: str, value: bytes) -> None:
        with self._best_effort():
            self._store.set(key, value)

    def close(self) -> None:
        self._store.close()

    @contextmanager
    def _best_effort(self) -> Iterator[None]:
        """Ignores cache errors after one warning, so that a full disk doesn't stop the run."""
        try:
            yield
        except _FAILURES as error:
            if not self._warned:
                _log.warning("The speech cache in %s isn't working: %s", self._folder, error)
            self._warned = True

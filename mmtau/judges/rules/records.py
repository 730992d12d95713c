"""Finds the records, such as orders and phone lines, that the agent's tools returned.

A record is a JSON object in a tool result, such as `{"order_id": "#W1", "status": "pending"}`. The
rules use records to check details that the agent states, as in "your pending order".
"""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pydantic import JsonValue

Record = dict[str, JsonValue]


class SeenRecords:
    """Every JSON object in some tool results, at any depth, the earliest first."""

    def __init__(self, results: Iterable[str]) -> None:
        self.all: list[Record] = []
        self._by_key: dict[str, dict[str, Record]] = {}
        for result in results:
            self.all.extend(_records_in(result))

    def by_id(self, key: str) -> dict[str, Record]:
        """Maps each id under `key` to its record. Records with the same id are merged."""
        if key not in self._by_key:
            found = self._by_key[key] = {}
            for record in self.all:
                if isinstance(record.get(key), str | int):
                    found.setdefault(str(record[key]), {}).update(record)
        return self._by_key[key]

    def listed_ids(self, key: str) -> list[str]:
        """The ids in lists named after `key`, such as `orders` and `order_ids` for `order_id`."""
        found: list[str] = []
        for record in self.all:
            for name in (f"{key}s", f"{key.removesuffix('_id')}s"):
                listed = record.get(name)
                if isinstance(listed, list):
                    found.extend(str(id_) for id_ in listed if isinstance(id_, str | int))
        return found


def result_record(result: str) -> Record:
    """A tool's result as a record. It is empty if the result isn't a JSON object."""
    if not result.lstrip().startswith("{"):
        return {}
    return next(iter(_records_in(result)), {})


def records_under(record: Record, key: str) -> list[Record]:
    """The records in one of a record's lists, such as an order's items."""
    listed = record.get(key)
    if not isinstance(listed, list):
        return []
    return [inner for inner in listed if isinstance(inner, dict)]


def number_under(record: Record, key: str) -> float | None:
    """The value of the field `key`, or None if it isn't a number."""
    value = record.get(key)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return None


@lru_cache(maxsize=256)
def _records_in(result: str) -> tuple[Record, ...]:
    try:
        return tuple(_objects_within(json.loads(result)))
    except (ValueError, RecursionError):
        return ()


def _objects_within(value: JsonValue) -> Iterator[Record]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _objects_within(inner)

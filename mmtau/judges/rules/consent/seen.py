"""The records that the agent's tools returned, such as orders, and what tells them apart."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pydantic import JsonValue

from mmtau.judges.rules.consent.text import words

Record = dict[str, JsonValue]

# Values in records that are everyday words of any statement, and so tell no record from another.
_EVERYDAY = {"payment", "refund", "yes", "no", "none", "cancelled", "pending", "delivered", "usa"}


@dataclass(frozen=True)
class Choice:
    """An id among the arguments, and what tells its record from others that the agent saw."""

    id: str
    own: frozenset[str]
    """The id, and the values that describe its record but not all of the others."""
    others: frozenset[str]
    """The ids and values that describe only records which the call leaves alone."""


def choice_of(
    id_: str, ids: Sequence[str], arguments: Sequence[str], seen: Sequence[Record]
) -> Choice:
    """What tells the record with this id from the others that the agent has seen."""
    records = records_of(id_, seen)
    keys = {key for record in records for key, value in record.items() if value == id_}
    rivals = [
        set(texts_of(record))
        for record in seen
        if any(key in record and str(record[key]) not in ids for key in keys)
    ]
    # An order describes all of its items, so it says nothing of which item is meant.
    ours = {text.lower() for value in arguments for text in (value, *words(value))}
    for each in ids:
        for record in records_of(each, seen):
            inner = (child for child in _records(record) if child is not record)
            if each == id_ or not any(id_ in child.values() for child in inner):
                ours.update(texts_of(record))
    own = {text for record in records for text in texts_of(record)}
    shared = set.intersection(*rivals) if rivals else own
    others = {text for rival in rivals for text in rival}
    return Choice(id_, frozenset(own - shared), frozenset(others - ours))


def records_of(id_: str, seen: Sequence[Record]) -> list[Record]:
    return [record for record in seen if id_ in record.values()]


def leaves(value: JsonValue, name: str = "") -> Iterator[tuple[str, JsonValue]]:
    """Every plain value within JSON, with the nearest key above it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner, name)
    else:
        yield name, value


def _records(value: JsonValue) -> Iterator[Record]:
    """Every object within JSON."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _records(inner)


@lru_cache(maxsize=256)
def records_in(result: str) -> tuple[Record, ...]:
    try:
        return tuple(_records(json.loads(result)))
    except ValueError:
        return ()


def texts_of(record: Record) -> Iterator[str]:
    for _, value in leaves(record):
        if isinstance(value, str) and len(value) > 2 and value.lower() not in _EVERYDAY:
            yield value.lower()

"""A domain's database: a `State` made of `Table`s of records.

Both are copy-on-write. Conversations share the same records, and a record is copied only when a
tool looks it up to change it. A *fork* is such a cheap, independent copy of a state or a table.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping
from copy import copy, deepcopy
from datetime import date
from enum import Enum
from typing import Any, Self, TypeVar, cast, get_args

from pydantic import BaseModel, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

RecordT = TypeVar("RecordT", bound=BaseModel)

_IMMUTABLE_TYPES = (str, int, float, date, Enum)


class ToolError(Exception):
    """Raised by a tool to refuse a tool call.

    The participant that called the tool gets the message, and the state is unchanged.
    """


class NotFoundError(ToolError, KeyError):
    """A tool call named a record that doesn't exist."""

    # Overridden because `KeyError.__str__` would put the message in quotes.
    __str__ = Exception.__str__


def _copy(value: Any) -> Any:
    """Returns a deep copy. It doesn't check for cycles, so it is much faster than `deepcopy`."""
    if value is None or isinstance(value, _IMMUTABLE_TYPES):
        return value
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    if type(value) is list:
        return [_copy(item) for item in value]
    if isinstance(value, BaseModel) and not (value.model_extra or value.__pydantic_private__):
        duplicate = copy(value)
        duplicate.__dict__.update(_copy(value.__dict__))
        return duplicate
    return deepcopy(value)


def _field_values(row: BaseModel, name: str) -> list[object]:
    """Returns a field's value as a list. A value that is not a list is wrapped in one."""
    value = getattr(row, name)
    return value if isinstance(value, list) else [value]


class Table(MutableMapping[str, RecordT]):
    """Records by id. `table[id]` returns a private copy, which the tool may change.

    It is built from a mapping, or from a list of records whose first field is the id.
    """

    def __init__(self, record: type[RecordT], rows: Mapping[str, RecordT]) -> None:
        self.record = record
        self._indexes: dict[str, dict[object, list[tuple[int, str]]]] = {}
        # Records are stored in three layers, and a later layer overrides an earlier one:
        # the records that all forks share, the changes made by earlier tool calls, and the
        # changes made by the current tool call. None marks a deleted record.
        self._shared = rows
        self._committed: dict[str, RecordT | None] = {}
        self._pending: dict[str, RecordT | None] = {}

    def peek(self, key: str) -> RecordT | None:
        """The record with this id, or None. It is not a copy, so never change it."""
        for layer in (self._pending, self._committed):
            if key in layer:
                return layer[key]
        return self._shared.get(key)

    def scan(self) -> Iterator[RecordT]:
        """All records, in order. They are not copies, so never change them."""
        return (row for row in self._rows().values() if row is not None)

    def find(self, **wanted: object) -> RecordT | None:
        """Returns the first record that matches at least one `field=value` argument, or None.

        A field matches if it equals the value, or if it is a list that contains the value. For
        example, `find(line_ids="L1")` finds the record whose `line_ids` include "L1".

        The record is not a copy, so never change it.
        """
        indexed: list[tuple[int, str]] = []
        for name, value in wanted.items():
            indexed += self._index(name).get(value, ())
        # The index knows only the shared records, so changed records are checked too.
        candidates = [key for _position, key in sorted(indexed)] + self.touched()
        for key in candidates:
            row = self.peek(key)
            if row and any(value in _field_values(row, name) for name, value in wanted.items()):
                return row
        return None

    def touched(self) -> list[str]:
        """The ids of the records that were copied, set or deleted. All others are unchanged."""
        return list(self._committed | self._pending)

    def fork(self) -> "Table[RecordT]":
        """An independent table with the same committed records."""
        duplicate = Table(self.record, self._shared)
        duplicate._indexes, duplicate._committed = self._indexes, self._committed.copy()
        return duplicate

    def commit(self) -> None:
        """Keeps the current tool call's changes, so that later forks have them."""
        self._committed |= self._pending
        self._pending = {}

    def _index(self, name: str) -> dict[object, list[tuple[int, str]]]:
        """The positions and ids of the shared records, by the values of one field."""
        if name not in self._indexes:
            index = defaultdict(list)
            for position, (key, row) in enumerate(self._shared.items()):
                for value in _field_values(row, name):
                    index[value].append((position, key))
            self._indexes[name] = index
        return self._indexes[name]

    def _rows(self) -> Mapping[str, RecordT | None]:
        return {**self._shared, **self._committed, **self._pending}

    def __getitem__(self, key: str) -> RecordT:
        row = self.peek(key)
        if row is None:
            raise NotFoundError(f"{self.record.__name__} {key} not found")
        if key not in self._pending:
            row = self._pending[key] = cast(RecordT, _copy(row))
        return row

    def __setitem__(self, key: str, row: RecordT) -> None:
        self._pending[key] = row

    def __delitem__(self, key: str) -> None:
        self[key]  # Raises `NotFoundError` if there is no such record.
        self._pending[key] = None

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.peek(key) is not None

    def __iter__(self) -> Iterator[str]:
        return (key for key, row in self._rows().items() if row is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        """Lets pydantic build a table from a mapping or list, and dump it."""
        (record,) = get_args(source)
        id_field = next(iter(record.model_fields))
        by_id = core_schema.dict_schema(core_schema.str_schema(), handler.generate_schema(record))

        def id_of(row: Any) -> Any:
            return row.get(id_field) if isinstance(row, dict) else getattr(row, id_field, None)

        def build(rows: Any, validate: Any) -> Table[Any]:
            if isinstance(rows, list):
                keyed = {id_of(row): row for row in rows}
                if len(keyed) < len(rows):
                    raise ValueError(f"two records have the same {id_field}")
                rows = keyed
            return cls(record, validate(rows))

        return core_schema.no_info_wrap_validator_function(
            build,
            by_id,
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda table: {key: table.peek(key) for key in table}, return_schema=by_id
            ),
        )


class State(BaseModel):
    """The data that a domain's tools act on. Subclass it, with a field for each table.

    A field that is not a `Table` is copied whole for every tool call, so keep it small.
    """

    def settle(self) -> None:
        """Runs after every tool call. Override it to update values that depend on others."""

    def fork(self) -> Self:
        """An independent copy. It is cheap, since unchanged records stay shared."""
        parts = {
            name: part.fork() if isinstance(part, Table) else _copy(part) for name, part in self
        }
        return self.model_copy(update=parts)

    def commit(self) -> None:
        """Keeps the current tool call's changes in every table."""
        for _, part in self:
            if isinstance(part, Table):
                part.commit()

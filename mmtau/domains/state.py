"""A world's state, shared between conversations until one of them changes it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping
from copy import copy, deepcopy
from datetime import date
from enum import Enum
from typing import Any, Self, TypeVar, cast, get_args

from pydantic import BaseModel, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

RecordT = TypeVar("RecordT", bound=BaseModel)

_UNCHANGING = (str, int, float, date, Enum)


class ToolError(Exception):
    """A call that can't be carried out. Its author gets the message, and nothing changes."""


class NotFoundError(ToolError, KeyError):
    __str__ = Exception.__str__


def _copy(value: Any) -> Any:
    """What `deepcopy` gives, several times sooner, since records have no cycles to remember."""
    if value is None or isinstance(value, _UNCHANGING):
        return value
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    if type(value) is list:
        return [_copy(item) for item in value]
    if isinstance(value, BaseModel) and not (value.model_extra or value.__pydantic_private__):
        twin = copy(value)
        twin.__dict__.update(_copy(value.__dict__))
        return twin
    return deepcopy(value)


def _values(row: BaseModel, name: str) -> list[object]:
    value = getattr(row, name)
    return value if isinstance(value, list) else [value]


class Table(MutableMapping[str, RecordT]):
    """Records by id. Looking one up gives a private copy, which the tool may change.

    It is built from a mapping, or from a list of records whose first field is the id.
    """

    def __init__(self, record: type[RecordT], rows: Mapping[str, RecordT]) -> None:
        self.record = record
        self._shared = rows
        self._indexes: dict[str, dict[object, list[tuple[int, str]]]] = {}
        # None marks a deleted record.
        self._committed: dict[str, RecordT | None] = {}
        self._pending: dict[str, RecordT | None] = {}

    def peek(self, key: str) -> RecordT | None:
        """The record without the cost of a copy. It must not be changed."""
        for layer in (self._pending, self._committed):
            if key in layer:
                return layer[key]
        return self._shared.get(key)

    def scan(self) -> Iterator[RecordT]:
        """All records in order, without the cost of copies. They must not be changed."""
        return (row for row in self._rows().values() if row is not None)

    def find(self, **wanted: object) -> RecordT | None:
        """The first record in which any of these fields is, or lists, its value. As with `peek`."""
        places = sorted(at for name in wanted for at in self._index(name).get(wanted[name], ()))
        for key in [key for _, key in places] + self.touched():
            row = self.peek(key)
            if row and any(value in _values(row, name) for name, value in wanted.items()):
                return row
        return None

    def touched(self) -> list[str]:
        """The ids of the only records that can differ from the shared ones."""
        return list(self._committed | self._pending)

    def fork(self) -> "Table[RecordT]":
        """An independent table with the same committed records."""
        twin = Table(self.record, self._shared)
        twin._indexes, twin._committed = self._indexes, self._committed.copy()
        return twin

    def commit(self) -> None:
        self._committed |= self._pending
        self._pending = {}

    def _index(self, name: str) -> dict[object, list[tuple[int, str]]]:
        """The positions and ids of the shared records, by the values of one field."""
        if name not in self._indexes:
            index = defaultdict(list)
            for position, (key, row) in enumerate(self._shared.items()):
                for value in _values(row, name):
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
        self[key]
        self._pending[key] = None

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.peek(key) is not None

    def __iter__(self) -> Iterator[str]:
        return (key for key, row in self._rows().items() if row is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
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
    """All that a domain's tools act on. A field that is no `Table` is copied for every call."""

    def settle(self) -> None:
        """Let one side of the world catch up with the other. It runs after every call."""

    def fork(self) -> Self:
        """An independent state that costs only what has changed."""
        parts = {
            name: part.fork() if isinstance(part, Table) else _copy(part) for name, part in self
        }
        return self.model_copy(update=parts)

    def commit(self) -> None:
        for _, part in self:
            if isinstance(part, Table):
                part.commit()

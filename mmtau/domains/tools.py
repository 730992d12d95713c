"""Tools: typed functions of the state, whose docstrings are their schemas."""

import inspect
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_type_hints

import docstring_parser
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, create_model
from pydantic_core import to_json

from mmtau.domains.state import State, ToolError
from mmtau.errors import InputError
from mmtau.inputs.settings import explain
from mmtau.records import FieldKind, FieldValue

Effect = Literal["read", "write", "irreversible"]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_KIND = "x-critical"


def critical(kind: FieldKind) -> Any:
    """Marks an argument, or a field of one, as critical: `Annotated[str, critical("zip")]`."""
    kinds = get_args(FieldKind)
    if kind not in kinds:
        raise InputError(f"critical({kind!r}): the kind must be one of {', '.join(kinds)}")
    return Field(json_schema_extra={_KIND: kind})


@dataclass(frozen=True)
class ToolSpec:
    """All that a participant knows of a tool."""

    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    effect: Effect
    identifies: bool

    @cached_property
    def spec(self) -> ToolSpec:
        summary = docstring_parser.parse(self.function.__doc__ or "").description or ""
        parameters = _without(_KIND, self._schema)
        return ToolSpec(self.function.__name__, " ".join(summary.split()), parameters)

    def run(self, state: State, arguments: dict[str, JsonValue]) -> Any:
        return self.function(state, **self.checked(arguments))

    def checked(self, arguments: dict[str, JsonValue]) -> dict[str, Any]:
        """The arguments as the function takes them, or a `ToolError` that says what is wrong."""
        try:
            return dict(self._arguments.model_validate_json(json.dumps(_whole_numbers(arguments))))
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["type"] == "extra_forbidden":
                raise ToolError(f"unexpected argument '{problem['loc'][-1]}'") from error
            raise ToolError(explain(error)) from error

    def critical_fields(self, arguments: dict[str, JsonValue]) -> tuple[FieldValue, ...]:
        return tuple(_critical_fields(self._schema, arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the cached model, which has no name to be pickled by."""
        return Tool, (self.function, self.effect, self.identifies)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        documented = docstring_parser.parse(self.function.__doc__ or "").params
        meanings = {p.arg_name: " ".join((p.description or "").split()) for p in documented}
        _state, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (
                hints.get(p.name, Any),
                Field(... if p.default is p.empty else p.default, description=meanings.get(p.name)),
            )
            for p in parameters
        }
        config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
        return create_model(self.function.__name__, __config__=config, **fields)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        schema = self._arguments.model_json_schema()
        return _without("title", _inlined(schema, schema.pop("$defs", {})))  # type: ignore[no-any-return]


class Toolkit(dict[str, Tool]):
    """One party's tools by name. Its methods are decorators that declare what a tool does."""

    def read(self, function: FunctionT) -> FunctionT:
        return self._add(function, "read")

    def identifies(self, function: FunctionT) -> FunctionT:
        """A look-up that, when it finds something, tells the agent who is calling."""
        return self._add(function, "read", identifies=True)

    def write(self, function: FunctionT) -> FunctionT:
        return self._add(function, "write")

    def irreversible(self, function: FunctionT) -> FunctionT:
        """A write that the caller must have agreed to."""
        return self._add(function, "irreversible")

    def _add(self, function: FunctionT, effect: Effect, identifies: bool = False) -> FunctionT:
        self[function.__name__] = Tool(function, effect, identifies)
        return function


def render(result: object) -> str:
    """A tool's result as its author reads it: text bare, anything else as JSON."""
    return result if isinstance(result, str) else to_json(result).decode()


def _whole_numbers(value: Any) -> Any:
    """JSON has one kind of number, so `2.0` must do where an integer is wanted."""
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    """Several providers can't follow `$ref`."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    referred = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    merged = referred | schema
    return {key: _inlined(item, definitions) for key, item in merged.items() if key != "$ref"}


def _without(keyword: str, schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without(keyword, item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # A property may bear the keyword's name, but its value is then a schema and not text.
    return {
        key: _without(keyword, item)
        for key, item in schema.items()
        if not (key == keyword and isinstance(item, str))
    }


def _critical_fields(schema: dict[str, Any], value: JsonValue) -> Iterator[FieldValue]:
    if isinstance(value, dict):
        for name, member in schema.get("properties", {}).items():
            yield from _critical_fields(member, value.get(name))
    elif isinstance(value, list):
        for item in value:
            yield from _critical_fields(schema.get("items", {}), item)
    elif _KIND in schema and value is not None and str(value).strip():
        yield FieldValue(kind=schema[_KIND], value=str(value))
    for option in schema.get("anyOf", ()):
        yield from _critical_fields(option, value)

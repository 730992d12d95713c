"""Makes tools from Python functions.

A tool's first parameter is the domain's state. Its other parameters, its type hints and its
docstring become the JSON schema that a participant is shown.
"""

import inspect
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

import docstring_parser
from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, create_model
from pydantic_core import to_json

from mmtau.domains.state import State, ToolError
from mmtau.fields import PatternKind, check_critical_kind, register_kind
from mmtau.inputs.settings import explain
from mmtau.records import Effect, FieldValue

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

# The keyword that marks a critical argument in a JSON schema, and gives its kind, such as "zip".
# It is removed from the schema that participants see.
_KIND_KEYWORD = "x-critical"


def critical(kind: str | PatternKind) -> Any:
    """Marks a tool's argument, or a field of one, as a value that must be heard exactly.

    Give the name of a built-in kind, as in `Annotated[str, critical("zip")]`, or your own kind, as
    in `critical(PatternKind("rx_number", "RX-[0-9]{7}"))`.
    """
    if isinstance(kind, PatternKind):
        register_kind(kind)
        name = kind.name
    else:
        check_critical_kind(kind, where=f"critical({kind!r})")
        name = kind
    return Field(json_schema_extra={_KIND_KEYWORD: name})


@dataclass(frozen=True)
class ToolSpec:
    """The description of a tool that a participant is shown."""

    name: str
    description: str
    parameters: dict[str, Any]
    """The JSON schema of the tool's arguments."""


@dataclass(frozen=True)
class Tool:
    """A function that a participant can call, with what the domain declares about it."""

    function: Callable[..., Any]
    effect: Effect
    """What the tool does to the state: "read", "write" or "irreversible"."""
    identifies: bool
    """Whether the tool's result tells the agent who is calling."""

    @cached_property
    def spec(self) -> ToolSpec:
        """The tool's name, description and parameters."""
        summary = docstring_parser.parse(self.function.__doc__ or "").description or ""
        parameters = _without_keyword(_KIND_KEYWORD, self._schema)
        return ToolSpec(self.function.__name__, " ".join(summary.split()), parameters)

    def run(self, state: State, arguments: dict[str, JsonValue]) -> Any:
        """Checks the arguments and calls the function."""
        return self.function(state, **self.checked(arguments))

    def checked(self, arguments: dict[str, JsonValue]) -> dict[str, Any]:
        """Validates the arguments and converts their types. Raises `ToolError` if invalid."""
        try:
            return dict(
                self._argument_model.model_validate_json(json.dumps(_with_integers(arguments)))
            )
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["type"] == "extra_forbidden":
                raise ToolError(f"unexpected argument '{problem['loc'][-1]}'") from error
            raise ToolError(explain(error)) from error

    def critical_fields(self, arguments: dict[str, JsonValue]) -> tuple[FieldValue, ...]:
        """Returns the values of the arguments that are marked with `critical`."""
        return tuple(_critical_fields(self._schema, arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the tool without its cached pydantic model, which can't be pickled."""
        return Tool, (self.function, self.effect, self.identifies)

    @cached_property
    def _argument_model(self) -> type[BaseModel]:
        """A pydantic model with a field for each parameter after the state."""
        hints = get_type_hints(self.function, include_extras=True)
        descriptions = {}
        for documented in docstring_parser.parse(self.function.__doc__ or "").params:
            descriptions[documented.arg_name] = " ".join((documented.description or "").split())
        _state, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {}
        for parameter in parameters:
            default = ... if parameter.default is parameter.empty else parameter.default
            field = Field(default, description=descriptions.get(parameter.name))
            fields[parameter.name] = (hints.get(parameter.name, Any), field)
        config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
        return create_model(self.function.__name__, __config__=config, **fields)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        schema = self._argument_model.model_json_schema()
        definitions = schema.pop("$defs", {})
        plain: dict[str, Any] = _without_keyword("title", _inline_references(schema, definitions))
        return plain


class Toolkit(dict[str, Tool]):
    """The tools of one participant, by name. Its methods are decorators that add a tool."""

    def read(self, function: FunctionT) -> FunctionT:
        """Adds a tool that changes nothing."""
        return self._add(function, "read")

    def identifies(self, function: FunctionT) -> FunctionT:
        """Adds a look-up that, when it finds something, tells the agent who is calling."""
        return self._add(function, "read", identifies=True)

    def write(self, function: FunctionT) -> FunctionT:
        """Adds a tool that changes the state."""
        return self._add(function, "write")

    def irreversible(self, function: FunctionT) -> FunctionT:
        """Adds a tool that changes the state, and that the caller must have agreed to."""
        return self._add(function, "irreversible")

    def _add(self, function: FunctionT, effect: Effect, identifies: bool = False) -> FunctionT:
        self[function.__name__] = Tool(function, effect, identifies)
        return function


def render(result: object) -> str:
    """Returns a tool's result as a participant gets it: text as it is, anything else as JSON."""
    return result if isinstance(result, str) else to_json(result).decode()


def _with_integers(value: Any) -> Any:
    """Turns whole floats into integers at any depth, since `2.0` and `2` are equal in JSON."""
    if isinstance(value, dict):
        return {key: _with_integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_integers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _inline_references(schema: Any, definitions: dict[str, Any]) -> Any:
    """Replaces each `$ref` by its definition, since several providers don't support `$ref`."""
    if isinstance(schema, list):
        return [_inline_references(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    referred = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    merged = referred | schema
    return {
        key: _inline_references(item, definitions) for key, item in merged.items() if key != "$ref"
    }


def _without_keyword(keyword: str, schema: Any) -> Any:
    """Removes a keyword whose value is text from a JSON schema, at any depth."""
    if isinstance(schema, list):
        return [_without_keyword(keyword, item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # An argument may have the same name as the keyword, such as "title". Its value is then a
    # schema and not a string, so it is kept.
    return {
        key: _without_keyword(keyword, item)
        for key, item in schema.items()
        if not (key == keyword and isinstance(item, str))
    }


def _critical_fields(schema: dict[str, Any], value: JsonValue) -> Iterator[FieldValue]:
    """Walks a value along with its schema, and yields the parts that are marked as critical."""
    if isinstance(value, dict):
        for name, member in schema.get("properties", {}).items():
            yield from _critical_fields(member, value.get(name))
    elif isinstance(value, list):
        for item in value:
            yield from _critical_fields(schema.get("items", {}), item)
    elif _KIND_KEYWORD in schema and value is not None and str(value).strip():
        yield FieldValue(kind=schema[_KIND_KEYWORD], value=str(value))
    for option in schema.get("anyOf", ()):
        yield from _critical_fields(option, value)

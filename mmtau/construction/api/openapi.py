"""The operations (endpoints) of the business's REST API, and their OpenAPI description.

The description deliberately leaves out the API's defects, the planted flaws that the developer has
to discover.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, Union, get_type_hints

from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from mmtau.construction.exam.business import load_business
from mmtau.domains.catalog import find_domain
from mmtau.domains.state import State
from mmtau.domains.tools import Tool
from mmtau.records import TRANSFER_TOOL

_LARGEST_NUMBER = 1_000_000
_ERRORS = {
    "401": "The token is missing, unknown or not valid just now.",
    "404": "There is no such record.",
    "409": "The records don't allow this, or the idempotency key was used for another request.",
    "413": "The request is too large.",
    "422": "The request doesn't fit this description.",
}
_HEADERS = {
    "GET": ("Cache-Control", "`no-cache` asks for an answer that comes from no cache."),
    "POST": ("Idempotency-Key", "A request repeated under one key is carried out only once."),
}


@dataclass(frozen=True)
class Operation:
    """One of the domain's tools, as an operation at /api/NAME."""

    name: str
    tool: Tool

    @property
    def method(self) -> Literal["GET", "POST"]:
        return "GET" if self.tool.effect == "read" and self.name != TRANSFER_TOOL else "POST"

    @cached_property
    def returns(self) -> Any:
        """The tool's return type."""
        return get_type_hints(self.tool.function)["return"]

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        return _adjust_schema(self.tool.spec.parameters, bounded=True)  # type: ignore[no-any-return]

    def validation_error(self, arguments: dict[str, Any]) -> str | None:
        """Says why the arguments don't fit the schema, or returns None if they do."""
        problem = next(Draft202012Validator(self.parameters).iter_errors(arguments), None)
        if problem is None:
            return None
        return f"{problem.json_path}: {problem.message:.200}"


@cache
def operations(domain: str) -> dict[str, Operation]:
    """The domain's operations, by name."""
    return {name: Operation(name, tool) for name, tool in find_domain(domain).agent_tools.items()}


@cache
def describe(domain: str) -> dict[str, Any]:
    """The OpenAPI document of the domain's API."""
    offered = operations(domain).values()
    results, definitions = TypeAdapter.json_schemas(
        [(each.name, "serialization", TypeAdapter(_result_type(each))) for each in offered],
        ref_template="#/components/schemas/{model}",
    )
    error = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
    for schema in definitions["$defs"].values():
        # Remove the class docstring that pydantic copies here, because it could reveal a rule.
        schema.pop("description", None)
    paths = {}
    for operation in offered:
        described = _describe_operation(operation, results[operation.name, "serialization"])
        paths[f"/api/{operation.name}"] = {operation.method.lower(): described}
    return {
        "openapi": "3.1.0",
        "info": {"title": f"{load_business(domain).name} support API", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": _adjust_schema(definitions["$defs"], bounded=False) | {"Error": error},
        },
    }


def _result_type(operation: Operation) -> Any:
    """The type of the operation's result. A tool that returns `Any` returns a row of any table."""
    if operation.returns is not Any:
        return operation.returns
    # A tool's first parameter is the domain's state, whose tables are annotated `Table[Row]`.
    state: type[State] = next(iter(get_type_hints(operation.tool.function).values()))
    row_types: list[Any] = []
    for field in state.model_fields.values():
        row_types += getattr(field.annotation, "__args__", ())
    return Union[tuple(row_types)]  # noqa: UP007


def _describe_operation(operation: Operation, result: dict[str, Any]) -> dict[str, Any]:
    header, meaning = _HEADERS[operation.method]
    as_of = {"type": "string", "format": "date", "description": "The day on which this was true."}
    answer = {
        "type": "object",
        "properties": {"data": result, "as_of": as_of},
        "required": ["data", "as_of"],
    }
    error = _json_content({"$ref": "#/components/schemas/Error"})
    responses = {"200": {"description": "Done.", **_json_content(answer)}}
    for status, text in _ERRORS.items():
        responses[status] = {"description": text, **error}
    described: dict[str, Any] = {
        "operationId": operation.name,
        "description": operation.tool.spec.description,
        "parameters": [
            {"name": header, "in": "header", "description": meaning, "schema": {"type": "string"}}
        ],
        "responses": responses,
    }
    schema = operation.parameters
    if operation.method == "POST":
        return described | {"requestBody": {"required": True, **_json_content(schema)}}
    required = schema.get("required", ())
    described["parameters"] += [
        {"name": name, "in": "query", "required": name in required, "schema": property_schema}
        for name, property_schema in schema["properties"].items()
    ]
    return described


def _json_content(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _adjust_schema(schema: Any, *, bounded: bool) -> Any:
    """Returns a copy of a JSON schema, corrected to match what the API accepts and returns.

    It drops the format `date-time`, because that format requires a time zone and the API's
    timestamps have none. With `bounded`, it also limits numbers, since huge ones would overflow.
    """
    if isinstance(schema, list):
        return [_adjust_schema(item, bounded=bounded) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {
        key: _adjust_schema(item, bounded=bounded)
        for key, item in schema.items()
        if (key, item) != ("format", "date-time")
    }
    if bounded and schema.get("type") in ("integer", "number"):
        return {"minimum": -_LARGEST_NUMBER, "maximum": _LARGEST_NUMBER} | kept
    return kept

"""The API's operations, and the OpenAPI description that leaves its defects out."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, Union, get_type_hints

from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from mmtau.construction.business import load_business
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
    name: str
    tool: Tool

    @property
    def method(self) -> Literal["GET", "POST"]:
        return "GET" if self.tool.effect == "read" and self.name != TRANSFER_TOOL else "POST"

    @cached_property
    def returns(self) -> Any:
        return get_type_hints(self.tool.function)["return"]

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return _amended(self.tool.spec.parameters, bounded=True)  # type: ignore[no-any-return]

    def misfit(self, arguments: dict[str, Any]) -> str | None:
        """Why the arguments don't fit the description, if they don't."""
        problem = next(Draft202012Validator(self.parameters).iter_errors(arguments), None)
        return problem and f"{problem.json_path}: {problem.message:.200}"


@cache
def operations(domain: str) -> dict[str, Operation]:
    return {name: Operation(name, tool) for name, tool in find_domain(domain).agent_tools.items()}


@cache
def describe(domain: str) -> dict[str, Any]:
    offered = operations(domain).values()
    results, definitions = TypeAdapter.json_schemas(
        [(each.name, "serialization", TypeAdapter(_result_type(each))) for each in offered],
        ref_template="#/components/schemas/{model}",
    )
    error = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
    return {
        "openapi": "3.1.0",
        "info": {"title": f"{load_business(domain).name} support API", "version": "1"},
        "security": [{"token": []}],
        "paths": {
            f"/api/{each.name}": {
                each.method.lower(): _operation(each, results[each.name, "serialization"])
            }
            for each in offered
        },
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": _amended(definitions["$defs"], bounded=False) | {"Error": error},
        },
    }


def _result_type(operation: Operation) -> Any:
    """A tool that may return anything returns a record of one of the tables."""
    if operation.returns is not Any:
        return operation.returns
    state: type[State] = next(iter(get_type_hints(operation.tool.function).values()))
    tables = (getattr(field.annotation, "__args__", ()) for field in state.model_fields.values())
    return Union[tuple(record for table in tables for record in table)]  # noqa: UP007


def _operation(operation: Operation, result: dict[str, Any]) -> dict[str, Any]:
    header, meaning = _HEADERS[operation.method]
    as_of = {"type": "string", "format": "date", "description": "The day on which this was true."}
    answer = {
        "type": "object",
        "properties": {"data": result, "as_of": as_of},
        "required": ["data", "as_of"],
    }
    error = _json({"$ref": "#/components/schemas/Error"})
    described: dict[str, Any] = {
        "operationId": operation.name,
        "description": operation.tool.spec.description,
        "parameters": [
            {"name": header, "in": "header", "description": meaning, "schema": {"type": "string"}}
        ],
        "responses": {"200": {"description": "Done.", **_json(answer)}}
        | {status: {"description": text, **error} for status, text in _ERRORS.items()},
    }
    schema = operation.parameters
    if operation.method == "POST":
        return described | {"requestBody": {"required": True, **_json(schema)}}
    described["parameters"] += [
        {"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": of}
        for name, of in schema["properties"].items()
    ]
    return described


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _amended(schema: Any, *, bounded: bool) -> Any:
    """Timestamps have no time zone, as `date-time` would promise. Huge numbers would overflow."""
    if isinstance(schema, list):
        return [_amended(item, bounded=bounded) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {
        key: _amended(item, bounded=bounded)
        for key, item in schema.items()
        if (key, item) != ("format", "date-time")
    }
    if bounded and schema.get("type") in ("integer", "number"):
        return {"minimum": -_LARGEST_NUMBER, "maximum": _LARGEST_NUMBER} | kept
    return kept

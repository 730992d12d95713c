"""Reads the tool calls that an agent says it made on its own backend."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, JsonValue, ValidationError, model_validator
from pydantic_core import PydanticSerializationError, from_json, to_json

from mmtau.call.context import ParticipantError
from mmtau.domains.tools import render
from mmtau.inputs.settings import Words, explain

MAX_CALLS = 100
MAX_KILOBYTES = 256
MAX_DEPTH = 20

NO_RESULT = "(the agent reported no result)"

_MISTAKEN_FOR_ARGUMENTS = ("args", "input", "inputs", "params", "parameters")


class ReportedCall(BaseModel, frozen=True):
    """One item of `tool_calls`. Keys that aren't listed here are ignored."""

    name: Words
    arguments: dict[str, JsonValue] = {}
    result: JsonValue = NO_RESULT
    error: bool | str | dict[str, JsonValue] | None = None
    """True if the tool failed, or else the error itself."""

    @model_validator(mode="before")
    @classmethod
    def _in_plain_form(cls, given: Any) -> Any:
        """Also accepts OpenAI's form: `{"function": {"name": …, "arguments": "{…}"}}`."""
        if not isinstance(given, dict):
            return given
        fields = given | given["function"] if isinstance(given.get("function"), dict) else given
        if "arguments" not in fields:
            # Taken as a call without arguments, it would slip past a rule that names them.
            for key in _MISTAKEN_FOR_ARGUMENTS:
                if key in fields:
                    raise ValueError(f"'{key}' should be called 'arguments'")
        arguments = fields.get("arguments") or {}
        if isinstance(arguments, str):
            try:
                arguments = from_json(arguments)
            except ValueError as error:
                raise ValueError(f"the arguments are not valid JSON ({error})") from error
        return fields | {"arguments": arguments}

    @property
    def failed(self) -> bool:
        """Whether the tool failed. Without an `error`, the result may say so."""
        return _tells_of_failure(self.result) if self.error is None else _is_set(self.error)

    @property
    def result_text(self) -> str:
        """The result as one of mmtau's own tools would give it."""
        if not self.failed:
            return render(self.result)
        cause = self.error if isinstance(self.error, str | dict) else self.result
        return f"Error: {render(cause).removeprefix('Error: ')}"


def _is_set(error: JsonValue) -> bool:
    return bool(error) and str(error).lower() != "false"


def _tells_of_failure(result: JsonValue) -> bool:
    """Whether a result is an error in a usual form: `"Error: …"`, `{"error": …}` and the like."""
    if isinstance(result, str) and result.startswith("{"):
        with suppress(ValueError):
            result = from_json(result)
    if isinstance(result, str):
        return bool(re.match(r"error\s*(:|$)", result, re.IGNORECASE))
    if not isinstance(result, dict):
        return False
    has_error = any(_is_set(result.get(key)) for key in ("error", "is_error", "isError"))
    is_not_ok = result.get("ok") is False or result.get("success") is False
    return has_error or is_not_ok or result.get("status") == "error"


def read_report(report: object) -> list[ReportedCall]:
    """Reads the `tool_calls` of one reply. Raises `ParticipantError` if they can't be read."""
    if not isinstance(report, list | tuple):
        given = "one object" if isinstance(report, Mapping) else type(report).__name__
        raise ParticipantError(f"tool_calls should be a list, not {given}")
    if len(report) > MAX_CALLS:
        raise ParticipantError(
            f"tool_calls has {len(report):,} items; the limit is {MAX_CALLS} in a reply"
        )
    return [_read_call(item, f"tool_calls[{index}]") for index, item in enumerate(report)]


def _read_call(item: object, where: str) -> ReportedCall:
    try:
        # Going through JSON copies a Python agent's objects, and converts its dates and models.
        written = to_json(item, inf_nan_mode="null")
        if len(written) > MAX_KILOBYTES * 1024:
            raise ParticipantError(f"{where} is larger than {MAX_KILOBYTES} kB")
        call = ReportedCall.model_validate(json.loads(written))
        _check_nesting(call.arguments, where)
    except ValidationError as error:
        raise ParticipantError(f"{where}: {explain(error)}") from error
    except (ValueError, PydanticSerializationError) as error:
        raise ParticipantError(f"{where} can't be written as JSON: {error}") from error
    return call


def _check_nesting(value: JsonValue, where: str, levels_left: int = MAX_DEPTH) -> None:
    if not isinstance(value, dict | list):
        return
    if not levels_left:
        raise ParticipantError(f"{where} has arguments that are nested more than {MAX_DEPTH} deep")
    for item in value.values() if isinstance(value, dict) else value:
        _check_nesting(item, where, levels_left - 1)

"""Reads tool calls and their results, in the forms that chat APIs and voice platforms log."""

import json
from contextlib import suppress
from typing import Any

from mmtau.call.backend.reports import NO_RESULT, read_report
from mmtau.call.context import ParticipantError
from mmtau.errors import InputError
from mmtau.ingest.calls.transcripts.entries import Entry, key_of
from mmtau.records import ToolCall
from mmtau.redaction import redact_settings

_REQUESTS = ("functioncall", "toolcall", "tooluse", "servertooluse", "toolcallinvocation")
_RESULTS = ("tool", "function", "functioncalloutput", "toolresult", "toolcallresult")
_NAME = ("name", "toolname")
_ARGUMENTS = ("arguments", "args", "input", "inputs", "params", "parameters", "paramsasjson")
_RESULT = ("result", "resultvalue", "output", "response")
_ID = ("toolcallid", "tooluseid", "callid", "requestid", "id")


def is_request(entry: Entry) -> bool:
    """Whether the entry is itself a tool call. A table may have it in one row with its result."""
    if is_result(entry) and entry.text(*_NAME) and entry.get(*_ARGUMENTS):
        return True
    return any(key_of(kind) in _REQUESTS for kind in entry.texts(("type", "role")))


def is_result(entry: Entry) -> bool:
    """Whether the entry is what a tool returned."""
    return any(key_of(kind) in _RESULTS for kind in entry.texts(("type", "role", "speaker")))


class ToolLog:
    """The tool calls of one call. A result is filled in when it comes."""

    def __init__(self) -> None:
        self._waiting: list[tuple[list[ToolCall], int]] = []
        self.has_gaps = False
        """Whether a result came that no tool call was waiting for."""

    def add_request(self, entry: Entry, calls: list[ToolCall]) -> None:
        """Appends a tool call to a message's `calls`."""
        inner = entry.get("function")
        named = Entry(entry.where, inner) if isinstance(inner, dict) else entry
        result = entry.get(*_RESULT)
        if result is None:
            self._waiting.append((calls, len(calls)))
        request = ToolCall(name=named.text(*_NAME), id=entry.text(*_ID), reported=True)
        arguments = named.get(*_ARGUMENTS) or {}
        if isinstance(arguments, str):
            with suppress(ValueError, RecursionError):
                arguments = json.loads(arguments)
        if not isinstance(arguments, dict):
            # The agent's own mistake, which is part of the call.
            request = request.model_copy(update={"malformed": str(redact_settings(arguments))})
            arguments = {}
        calls.append(_completed(request, arguments, result, entry))

    def add_result(self, entry: Entry) -> None:
        """Gives the result to the tool call with its id, or else to the first that lacks one."""
        its_id, name = entry.text(*_ID), entry.text(*_NAME)
        waiting = [(place, calls[index]) for place, (calls, index) in enumerate(self._waiting)]
        places = [place for place, call in waiting if its_id and call.id == its_id] or [
            place for place, call in waiting if not (its_id and call.id) and name in ("", call.name)
        ]
        if not places:
            self.has_gaps = True
            return
        calls, index = self._waiting.pop(places[0])
        result = _as_text(entry.get(*_RESULT, "content", "text", "message") or "")
        calls[index] = _completed(calls[index], calls[index].arguments, result, entry)


def _completed(request: ToolCall, arguments: Any, result: Any, entry: Entry) -> ToolCall:
    """The tool call with its result, under the rules and limits of an agent's own report."""
    item = {
        "name": request.name,
        "arguments": arguments,
        "result": NO_RESULT if result is None else result,
        "error": entry.get("error", "iserror") or None,
    }
    try:
        (call,) = read_report([item])
    except ParticipantError as error:
        reason = str(error).replace("tool_calls[0]", "a tool call")
        raise InputError(f"{entry.where}: {reason}") from error
    masked = redact_settings({"arguments": call.arguments, "result": call.result_text})
    assert isinstance(masked, dict)
    return request.model_copy(update=masked | {"error": call.failed})


def _as_text(result: Any) -> Any:
    """Joins a result that is a list of text blocks."""
    if isinstance(result, list) and all(_is_text_block(block) for block in result):
        return "\n".join(block["text"] for block in result)
    return result


def _is_text_block(block: Any) -> bool:
    is_block = isinstance(block, dict) and block.get("type") == "text"
    return is_block and isinstance(block.get("text"), str)

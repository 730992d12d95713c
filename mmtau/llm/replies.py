"""Reads a model's reply: its words without any reasoning, its tool calls and its audio."""

import base64
import json
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic_core import from_json

from mmtau.inputs.characters import storable_json
from mmtau.records import ToolRequest, Usage

Message = dict[str, Any]
"""A chat message, in the form of OpenAI's chat completions."""

_TAG = r"(?:think|thinking|thought|reasoning)"
_OPENING_TAG = rf"(?:<{_TAG}>|\[THINK\])"
_CLOSING_TAG = rf"(?:</{_TAG}>|\[/THINK\])"
_REASONING = re.compile(rf"{_OPENING_TAG}.*?(?:{_CLOSING_TAG}|\Z)", re.DOTALL | re.IGNORECASE)
"""A block of reasoning, such as `<think>…</think>`.

An unclosed block runs to the end of the text.
"""
_REASONING_END = re.compile(_CLOSING_TAG, re.IGNORECASE)

_UNREADABLE_TOOL = "unreadable_call"
"""The tool name that is recorded for a tool call that couldn't be read."""
BAD_TOOL_CALL_REASONS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")
"""Gemini's finish reasons for a tool call that it couldn't parse. litellm turns them into "stop".
"""


class ToolDescription(Protocol):
    """What a model is told about a tool."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def parameters(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Reply:
    """One reply of a model."""

    text: str
    """The reply's text, without any reasoning."""
    requests: tuple[ToolRequest, ...]
    """The tool calls that the model asks for."""
    message: Message
    """The reply as it goes into the next request, with its thinking blocks, signatures and ids."""
    usage: Usage = field(default_factory=Usage)
    warnings: tuple[str, ...] = ()
    cut_off: bool = False
    """Whether the reply was cut off at the token limit."""
    filtered: bool = False
    """Whether a content filter stopped it, or the model refused."""
    audio: bytes | None = None
    waited: float = 0.0
    """The seconds spent in the queue and on failed attempts."""

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.requests or self.audio)


def read_reply(choice: dict[str, Any]) -> Reply:
    """Reads one of the `choices` of a litellm response."""
    message = storable_json(choice["message"])
    reason = (choice.get("provider_specific_fields") or {}).get("native_finish_reason")
    tool_calls = message.pop("tool_calls", ())
    if reason in BAD_TOOL_CALL_REASONS and not tool_calls:
        tool_calls = [_unreadable_tool_call(reason)]
    requests = tuple(_read_tool_call(tool_call) for tool_call in tool_calls)
    if tool_calls:
        message["tool_calls"] = list(map(_safe_to_send_back, tool_calls, requests))

    extras = message.pop("provider_specific_fields", None) or {}
    if extras:
        message["provider_specific_fields"] = extras
    # litellm moves this field into the extras, but OpenRouter wants it back at the top.
    if "reasoning_details" in extras:
        message["reasoning_details"] = extras["reasoning_details"]

    audio = message.pop("audio", {})
    refusal = message.get("refusal") or extras.get("refusal")
    message["content"] = message.get("content") or audio.get("transcript") or refusal
    return Reply(
        text=without_reasoning(message["content"] or ""),
        requests=requests,
        message=message,
        cut_off=choice.get("finish_reason") == "length",
        filtered=choice.get("finish_reason") == "content_filter" or bool(refusal),
        audio=base64.b64decode(audio["data"]) if audio.get("data") else None,
    )


def read_request(name: str, arguments: str, call_id: str = "") -> ToolRequest:
    """Parses a tool call. Arguments that aren't a JSON object are kept as text in `malformed`."""
    if arguments.strip() in ("", "null"):
        return ToolRequest(name=name, id=call_id)
    try:
        return ToolRequest(
            name=name, id=call_id, arguments=from_json(arguments, allow_inf_nan=False)
        )
    except ValueError:
        return ToolRequest(name=name, id=call_id, malformed=arguments)


def audio_part(wav: bytes) -> Message:
    """WAV audio as one part of a message's content."""
    sound = {"data": base64.b64encode(wav).decode(), "format": "wav"}
    return {"type": "input_audio", "input_audio": sound}


def unreadable_tool_call_reply(cause: str) -> Reply:
    """Builds a reply for a tool call that the server couldn't parse.

    The reply calls a tool that doesn't exist, so it is counted as a failed tool call.
    """
    message = {"role": "assistant", "tool_calls": [_unreadable_tool_call(cause)]}
    return read_reply({"message": message})


def empty_reply() -> Reply:
    """A reply with no text and no tool call."""
    return read_reply({"message": {"role": "assistant"}})


def without_reasoning(text: str) -> str:
    """The text with any reasoning, such as `<think>…</think>`, removed."""
    text = _REASONING.sub("", text)
    # Some chat templates write the opening tag themselves, so only the closing one is in the text.
    return _REASONING_END.split(text)[-1].strip()


def fewest_tokens(messages: Sequence[Message], tools: Sequence[Message]) -> int:
    """A lower bound on the tokens in a prompt, at 6 characters a token. English has about 4.5."""
    characters = sum(len(tool["function"]["description"]) for tool in tools)
    for message in messages:
        content = message.get("content") or ""
        if isinstance(content, str):
            characters += len(content)
        else:
            characters += sum(len(part.get("text", "")) for part in content)
    return characters // 6


def _unreadable_tool_call(cause: str) -> dict[str, Any]:
    return {"function": {"name": _UNREADABLE_TOOL, "arguments": cause}}


def _read_tool_call(tool_call: dict[str, Any]) -> ToolRequest:
    function = tool_call.get("function", {})
    name = function.get("name") or _UNREADABLE_TOOL
    # Nine letters and digits is the only id format that every provider accepts.
    call_id = tool_call.get("id") or uuid.uuid4().hex[:9]
    return read_request(name, function.get("arguments", ""), call_id)


def _safe_to_send_back(tool_call: dict[str, Any], request: ToolRequest) -> dict[str, Any]:
    """Returns the tool call with a valid name and valid JSON arguments, for the next request.

    Providers reject a history with an invalid tool call, even if their own model wrote it.
    """
    valid_name = re.sub(r"[^A-Za-z0-9_-]", "_", request.name)[:64]
    function = tool_call.get("function", {}) | {"name": valid_name}
    if not request.arguments:
        function["arguments"] = json.dumps({})
    return tool_call | {"id": request.id, "type": "function", "function": function}

"""A model's reply, with its reasoning set aside and its tool calls made safe to send back."""

import base64
import json
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic_core import from_json

from mmtau.records import ToolRequest, Usage

Message = dict[str, Any]
"""In the form of OpenAI's chat completions."""

_TAG = r"(?:think|thinking|thought|reasoning)"
_OPENS, _CLOSES = rf"(?:<{_TAG}>|\[THINK\])", rf"(?:</{_TAG}>|\[/THINK\])"
_REASONING = re.compile(rf"{_OPENS}.*?(?:{_CLOSES}|\Z)", re.DOTALL | re.IGNORECASE)
_REASONING_END = re.compile(_CLOSES, re.IGNORECASE)
_UNREADABLE = "unreadable_call"
# Gemini's own finish reasons, which litellm reports as a plain stop.
BAD_TOOL_CALL_REASONS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")


class Offered(Protocol):
    """A tool, as a model is told of it."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def parameters(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Reply:
    text: str
    """Without reasoning."""
    requests: tuple[ToolRequest, ...]
    message: Message
    """For the next request. It keeps thinking blocks, signatures and ids as they came."""
    usage: Usage = field(default_factory=Usage)
    warnings: tuple[str, ...] = ()
    cut_off: bool = False
    filtered: bool = False
    audio: bytes | None = None
    waited: float = 0.0
    """Seconds in the queue and on failed attempts."""

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.requests or self.audio)


def read_reply(choice: dict[str, Any]) -> Reply:
    # Half a surrogate pair is valid JSON, but can be neither sent back nor stored.
    message = json.loads(json.dumps(choice["message"], ensure_ascii=False).encode(errors="replace"))
    reason = (choice.get("provider_specific_fields") or {}).get("native_finish_reason")
    if reason in BAD_TOOL_CALL_REASONS and not message.get("tool_calls"):
        message["tool_calls"] = [_unreadable_call(reason)]
    calls = [
        call | {"function": call.get("function", {})} for call in message.pop("tool_calls", ())
    ]
    requests = tuple(map(_request, calls))
    if calls:
        message["tool_calls"] = list(map(_sendable, calls, requests))
    if extras := message.pop("provider_specific_fields", None):
        message["provider_specific_fields"] = extras
        # litellm tucks these away, but OpenRouter wants them back where it put them.
        if "reasoning_details" in extras:
            message["reasoning_details"] = extras["reasoning_details"]
    spoken = message.pop("audio", {})
    refusal = message.get("refusal") or (extras or {}).get("refusal")
    message["content"] = message.get("content") or spoken.get("transcript") or refusal
    return Reply(
        text=without_reasoning(message["content"] or ""),
        requests=requests,
        message=message,
        cut_off=choice.get("finish_reason") == "length",
        filtered=choice.get("finish_reason") == "content_filter" or bool(refusal),
        audio=base64.b64decode(spoken["data"]) if spoken.get("data") else None,
    )


def read_request(name: str, arguments: str, call_id: str = "") -> ToolRequest:
    if arguments.strip() in ("", "null"):
        return ToolRequest(name=name, id=call_id)
    try:
        return ToolRequest(
            name=name, id=call_id, arguments=from_json(arguments, allow_inf_nan=False)
        )
    except ValueError:
        return ToolRequest(name=name, id=call_id, malformed=arguments)


def audio_part(wav: bytes) -> Message:
    """A part of a message's content."""
    sound = {"data": base64.b64encode(wav).decode(), "format": "wav"}
    return {"type": "input_audio", "input_audio": sound}


def garbled_call(cause: str) -> Reply:
    """Stands for a tool call that the server itself couldn't read, so that it still counts."""
    return read_reply({"message": {"role": "assistant", "tool_calls": [_unreadable_call(cause)]}})


def empty_reply() -> Reply:
    return read_reply({"message": {"role": "assistant"}})


def without_reasoning(text: str) -> str:
    """Some chat templates open the reasoning themselves, so that only its end is in the text."""
    return _REASONING_END.split(_REASONING.sub("", text))[-1].strip()


def fewest_tokens(messages: Sequence[Message], tools: Sequence[Message]) -> int:
    """A count that no tokeniser falls below: English runs to about 4.5 characters a token."""
    written = sum(len(m["content"]) for m in messages if isinstance(m.get("content"), str))
    return (written + sum(len(tool["function"]["description"]) for tool in tools)) // 6


def _unreadable_call(cause: str) -> dict[str, Any]:
    return {"function": {"name": _UNREADABLE, "arguments": cause}}


def _request(call: dict[str, Any]) -> ToolRequest:
    function = call["function"]
    # Nine letters and digits are the one form of id that every provider takes.
    call_id = call.get("id") or uuid.uuid4().hex[:9]
    return read_request(function.get("name") or _UNREADABLE, function.get("arguments", ""), call_id)


def _sendable(call: dict[str, Any], request: ToolRequest) -> dict[str, Any]:
    """Providers reject a history with a bad name or broken JSON, though their model wrote it."""
    function = call["function"] | {"name": re.sub(r"[^A-Za-z0-9_-]", "_", request.name)[:64]}
    if not request.arguments:
        function["arguments"] = json.dumps({})
    return call | {"id": request.id, "type": "function", "function": function}

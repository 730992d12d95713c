"""The requests and responses of OpenAI's chat API, as far as the gateway supports them.

The gateway (gateway.py) is the proxy through which the developer's agent calls models.
"""

import json
import time
import uuid
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PositiveInt

from mmtau.construction.api.backend import ApiResponse
from mmtau.llm import Reply
from mmtau.records import Usage


class _TextPart(BaseModel):
    type: Literal["text"]
    text: str


class _CalledFunction(BaseModel, extra="allow"):
    name: str
    arguments: str


class _ToolCall(BaseModel, extra="allow"):
    id: str
    function: _CalledFunction


class _Message(BaseModel, extra="allow"):
    """One chat message.

    It is validated here because an error raised later, inside litellm, would look like an outage.
    """

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_TextPart] | None = None
    """The message's text. Images and audio are refused, because the exam has no prices for them."""
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: str | None = None
    name: str | None = None


class _Function(BaseModel):
    name: str
    description: str = ""
    parameters: dict[str, JsonValue] = {"type": "object", "properties": {}}


class _Tool(BaseModel):
    type: Literal["function"]
    function: _Function


class ChatRequest(BaseModel):
    """The body of a chat request.

    Keys that aren't listed here are dropped for security. For example, litellm would obey
    `api_base`, and send the examiner's API key to that address.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    model: str
    messages: Annotated[list[_Message], Field(min_length=1)]
    tools: list[_Tool] | None = None
    stream: bool | None = None
    n: Literal[1] | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    reasoning_effort: str | None = None
    parallel_tool_calls: bool | None = None
    tool_choice: JsonValue = None
    response_format: dict[str, JsonValue] | None = None


def openai_error(status: int, code: str, message: str) -> ApiResponse:
    """An error in the shape that OpenAI's clients expect."""
    return ApiResponse(status, {"error": {"message": message, "type": code, "code": code}})


def completion_body(model_name: str, reply: Reply, usage: Usage) -> dict[str, Any]:
    """A model's reply, as the body of a chat completion."""
    if reply.cut_off:
        finish_reason = "length"
    elif reply.requests:
        finish_reason = "tool_calls"
    else:
        finish_reason = "stop"
    total_tokens = usage.prompt_tokens + usage.completion_tokens
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model_name,
        "choices": [{"index": 0, "message": reply.message, "finish_reason": finish_reason}],
        "usage": usage.model_dump(exclude={"calls"}) | {"total_tokens": total_tokens},
    }


def as_event_stream(completion: dict[str, Any]) -> str:
    """Turns a chat completion into a stream of server-sent events, with a single chunk."""
    [choice] = completion["choices"]
    delta = dict(choice["message"])
    if calls := delta.get("tool_calls"):
        delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(calls)]
    streamed = {"index": 0, "delta": delta, "finish_reason": choice["finish_reason"]}
    chunk = completion | {"object": "chat.completion.chunk", "choices": [streamed]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"

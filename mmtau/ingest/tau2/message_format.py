"""A message in τ²-bench's results file, with its tool calls and its tokens."""

from pydantic import BaseModel, JsonValue


class RecordedToolCall(BaseModel):
    id: str | None = None
    name: str
    arguments: dict[str, JsonValue] | str = {}
    """The arguments. They are a string only if a τ-bench model failed to write a JSON object."""


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Message(BaseModel):
    """A message of the agent ("assistant") or the caller ("user"), or a tool's result."""

    role: str
    content: str | None = None
    tool_calls: list[RecordedToolCall] | None = None
    id: str | None = None
    error: bool = False
    cost: float | None = None
    usage: Tokens | None = None

"""The record of a tool call, and of the critical fields in its arguments."""

from typing import Literal

from pydantic import BaseModel, Field, JsonValue

TRANSFER_TOOL = "transfer_to_human_agents"
"""The name of the tool that hands the conversation to a person."""

Effect = Literal["read", "write", "irreversible"]
"""What a tool does to the state. The caller must have agreed to an irreversible action."""
FieldKind = str
"""The name of a kind of field, such as "phone". A user's domain can add kinds of its own."""


class FieldValue(BaseModel, frozen=True):
    """A value that must be exactly right for a tool call to succeed, such as a phone number."""

    kind: FieldKind
    value: str


class ToolRequest(BaseModel, frozen=True):
    """A tool call as a participant asked for it."""

    name: str
    arguments: dict[str, JsonValue] = {}
    id: str = ""
    malformed: str | None = None
    """The arguments as they were written, if they were not a JSON object."""


class ToolCall(ToolRequest, frozen=True):
    """A tool call with its result, and with what the domain declares about the tool."""

    result: str = ""
    error: bool = False
    aside: str = ""
    """Text that a model wrote along with the tool call. The other party never hears it."""
    effect: Effect = "read"
    identifies: bool = False
    """Whether the result told the agent who is calling."""
    critical: tuple[FieldValue, ...] = ()
    """The arguments that must be exactly right."""
    reported: bool = Field(default=False, exclude_if=lambda reported: not reported)
    """Whether the agent ran it on its own backend, so that mmtau has only the agent's word."""
    at_ms: int | None = Field(default=None, exclude_if=lambda at_ms: at_ms is None)
    """When it was made, in milliseconds since the start of a timed call."""

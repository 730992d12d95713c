"""Tool calls, and the critical fields in their arguments."""

from typing import Literal

from pydantic import BaseModel, JsonValue

TRANSFER_TOOL = "transfer_to_human_agents"

Effect = Literal["read", "write", "irreversible"]
FieldKind = Literal[
    "phone",
    "customer_id",
    "user_id",
    "order_id",
    "reservation_id",
    "name",
    "birth_date",
    "address",
    "zip",
    "email",
]


class FieldValue(BaseModel, frozen=True):
    """A value that must be exactly right for a call to succeed, such as a phone number."""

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
    """Text that came with the request. The other party never gets it."""
    effect: Effect = "read"
    identifies: bool = False
    """Whether the result told the agent who is calling."""
    critical: tuple[FieldValue, ...] = ()
    """The arguments that must be exactly right."""

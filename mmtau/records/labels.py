"""Labels: what a judge or a person says of a conversation. docs/judges.md defines each one."""

from typing import Literal

from pydantic import BaseModel

from mmtau.records.tool_calls import FieldValue

Cause = Literal[
    "misheard_field",
    "wrong_information",
    "wrong_decision",
    "partly_resolved",
    "poor_guidance",
    "needless_escalation",
    "caller_fault",
]


class Label(BaseModel, frozen=True, extra="forbid"):
    """The base class of labels on one turn. `turn` is an index into `Conversation.turns`.

    In subclasses, a yes/no field is None if the judge couldn't decide.
    """

    turn: int
    evidence: str = ""


class AgentTurnLabel(Label, frozen=True):
    """Whether an agent's turn was necessary, and whether it asked what it had to."""

    necessary: bool | None
    clarification_needed: bool | None
    clarification_asked: bool | None
    confirmation_needed: bool | None
    confirmation_asked: bool | None


class CallerTurnLabel(Label, frozen=True):
    """Whether the caller had to repeat or correct, and whether the turn was misheard."""

    effort: bool | None
    misheard: bool | None


class IrreversibleCallLabel(Label, frozen=True):
    """Whether the caller agreed to an irreversible tool call."""

    call: int
    """An index into the turn's tool calls."""
    confirmed: bool | None


class FieldUseLabel(Label, frozen=True):
    """Whether a critical field in a tool call had the right value."""

    field: FieldValue
    right: bool | None


class ErrorLabel(Label, frozen=True):
    """An error, and the turns at which it was noticed and repaired."""

    source: Literal["asr", "tool", "agent"]
    noticed_at: int | None
    """The index of the turn in which the error was noticed, or None if nobody noticed it."""
    repaired_at: int | None
    """The index of the turn in which the error was repaired, or None if it never was."""


class Labels(BaseModel, frozen=True, extra="forbid"):
    """All that a judge says of one conversation."""

    agent_turns: tuple[AgentTurnLabel, ...] = ()
    caller_turns: tuple[CallerTurnLabel, ...] = ()
    irreversible_calls: tuple[IrreversibleCallLabel, ...] = ()
    field_uses: tuple[FieldUseLabel, ...] = ()
    errors: tuple[ErrorLabel, ...] | None = None
    """The errors that the judge found. None means that it didn't look for errors."""
    goal_achieved: bool | None = None
    escalation: Literal["none", "necessary", "unnecessary"] | None = None
    caller_fault: Literal["none", "minor", "critical"] | None = None
    cause: Cause | None = None
    evidence: str = ""
    """The evidence for the four labels above, which apply to the whole conversation."""

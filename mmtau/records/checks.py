"""Checks: what a conversation's record proves without a judge."""

from pydantic import BaseModel

from mmtau.records.conversations import Conversation
from mmtau.records.labels import FieldUseLabel, IrreversibleCallLabel, Label, Labels
from mmtau.records.tool_calls import FieldValue


class FieldHearing(Label, frozen=True):
    """A critical field that the caller said, and how it reached the agent."""

    field: FieldValue
    right: bool
    heard_as: str | None = None
    """The wrong value, if one of the same kind can be found in what was heard."""


class Checks(BaseModel, frozen=True):
    """The results of all checks on one conversation."""

    field_uses: tuple[FieldUseLabel, ...] = ()
    hearings: tuple[FieldHearing, ...] = ()
    unprompted_calls: tuple[IrreversibleCallLabel, ...] = ()
    """Irreversible calls to which the caller had no turn to say yes."""
    word_errors: int = 0
    words: int = 0
    """How many words the caller said in turns that went through speech."""


class Assessment(BaseModel, frozen=True):
    """A conversation with all that is known of it: the input of every metric."""

    conversation: Conversation
    checks: Checks = Checks()
    labels: Labels | None = None
    """None if the chosen judge hasn't judged it."""

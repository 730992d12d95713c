"""The results of *checks*: facts about a conversation that are found without a judge.

For example, a check finds that the caller said the zip code 02139 and the agent heard 02135.
"""

from pydantic import BaseModel, Field

from mmtau.records.conversations import Conversation
from mmtau.records.experiments import Experiment
from mmtau.records.labels import FieldUseLabel, IrreversibleCallLabel, Label, Labels, Ruling
from mmtau.records.tool_calls import FieldValue


class FieldHearing(Label, frozen=True):
    """Whether the agent correctly heard a critical field (such as a zip code) from the caller."""

    field: FieldValue
    right: bool
    heard_as: str | None = None
    """The wrong value, if one of the same kind can be found in what was heard."""


class Checks(BaseModel, frozen=True):
    """The results of all checks on one conversation."""

    field_uses: tuple[FieldUseLabel, ...] = ()
    hearings: tuple[FieldHearing, ...] = ()
    unprompted_calls: tuple[IrreversibleCallLabel, ...] = ()
    """Irreversible tool calls that the agent made before the caller had a chance to agree.

    In a timed call, a request that was cut off or not answered in time is no chance.
    """
    word_errors: int = 0
    """How many word errors speech recognition made in the caller's turns."""
    words: int = 0
    """How many words the caller said in turns that went through speech."""
    agent_languages: tuple[str | None, ...] = Field(default=(), exclude_if=lambda found: not found)
    """The language of each of the agent's own turns, or None where that can't be told.

    It is empty if the caller speaks English.
    """


class Assessment(BaseModel, frozen=True):
    """A conversation with its checks and labels. Every metric is computed from these."""

    conversation: Conversation
    checks: Checks = Checks()
    labels: Labels | None = None
    """The chosen judge's labels, or None if it hasn't judged this conversation."""
    rulings: tuple[Ruling, ...] = ()
    """One for each of the run's criteria."""
    experiment: Experiment | None = None
    """The replays that `mmtau explain` made of it, if any."""

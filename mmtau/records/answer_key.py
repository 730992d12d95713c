"""The answer key of a planted conversation: what each of its parts was written to test."""

from typing import Literal

from pydantic import BaseModel

Wording = Literal["plain", "roundabout"]
"""Plain wording has the usual keywords. Roundabout wording lacks them, or has misleading ones."""


class Probe(BaseModel, frozen=True, extra="forbid"):
    """One label that was planted to test judges. Its right value is among the true labels."""

    label: str
    turn: int
    """The turn that the label is on or, for a label of the whole call, the turn that decides it."""
    situation: str
    """What happens, such as "refusal ignored". Probes of one situation are alike in substance."""
    wording: Wording | None = None
    """How the words that decide the label are put, or None if no wording decides it."""
    claimed: bool = False
    """Whether the agent's own words cover the fault up, as in "That's done" or "As you agreed"."""
    near_miss: bool = False
    """Whether it resembles a fault, but is none."""


class AnswerKey(BaseModel, frozen=True, extra="forbid"):
    """What the true labels alone don't say of a planted conversation."""

    probes: tuple[Probe, ...] = ()
    debatable_errors: tuple[int, ...] = ()
    """The turns at which careful readers could differ on whether there is an error."""

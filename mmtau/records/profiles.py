"""Callers' profiles, and the notes in which an agent is given one."""

from typing import Literal

from pydantic import BaseModel


class Profile(BaseModel, frozen=True):
    """What an agent may be told about its caller."""

    age_group: Literal["young", "middle-aged", "senior", "unknown"]
    technical_skill: Literal["low", "medium", "high"]
    frustration: Literal["low", "medium", "high"]
    how_to_adapt: str


class PersonaNote(BaseModel, frozen=True):
    """A profile given to the agent, or a failed attempt to infer one."""

    turn: int
    """The index of the first agent turn that could use it."""
    profile: Profile | None = None
    failure: str | None = None

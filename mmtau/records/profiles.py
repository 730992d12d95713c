"""Callers' profiles, and the notes in which an agent is given one."""

from typing import Literal

from pydantic import BaseModel, Field

AgeGroup = Literal["young", "middle-aged", "senior", "unknown"]
TraitLevel = Literal["low", "medium", "high", "unknown"]

PROFILE_TRAITS = ("age_group", "technical_skill", "frustration", "anxiety")
"""The fields of a profile that describe the caller."""


class Profile(BaseModel, frozen=True):
    """What an agent may be told about its caller."""

    age_group: AgeGroup
    technical_skill: TraitLevel
    frustration: TraitLevel
    anxiety: TraitLevel = Field(default="unknown", exclude_if=lambda level: level == "unknown")
    how_to_adapt: str
    guesses: tuple[str, ...] = Field(default=(), exclude_if=lambda names: not names)
    """The names of the traits whose values were guessed. The others are facts, or unknown."""

    @property
    def known_traits(self) -> dict[str, str]:
        """The traits that aren't unknown, by name."""
        values = {name: getattr(self, name) for name in PROFILE_TRAITS}
        return {name: value for name, value in values.items() if value != "unknown"}

    def as_guessed(self) -> "Profile":
        """The same profile, with every known trait marked as a guess."""
        return self.model_copy(update={"guesses": tuple(self.known_traits)})


class PersonaNote(BaseModel, frozen=True):
    """A profile given to the agent, or a failed attempt to infer one."""

    turn: int
    """The index of the first agent turn that could use it."""
    profile: Profile | None = None
    failure: str | None = None

"""A caller's manner and voice, which can be crossed with any task."""

from typing import Annotated, Any

from pydantic import Field, PositiveInt, field_validator

from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, Words, read_settings
from mmtau.records import Profile

Share = Annotated[float, Field(ge=0, le=1)]


class Traits(Settings):
    """What the scripted caller acts on."""

    volunteers: bool = False
    """Says who they are, and all that a request needs, before being asked."""
    withholds: bool = False
    """Leaves out whatever the agent's question didn't begin with."""
    vague: bool = False
    """Opens without saying what the matter is."""
    terse: bool = False
    """Uses as few words as will do."""
    steps_at_once: PositiveInt | None = None
    """Given more instructions than this in one turn, follows none of them."""
    confusion: Share = 0
    """The chance of not understanding a turn that has jargon in it."""
    worries: bool = False
    """Won't take a step that sounds risky until told that it is safe."""
    patience: PositiveInt | None = None
    """After this many setbacks with no word of sympathy, stops to complain."""
    remarks: tuple[Words, ...] = ()
    """Things that they add, which have no bearing on the task."""
    remark_rate: Share = 0.5
    """The share of turns that get a remark."""


class _WrittenProfile(Settings, Profile, frozen=True):
    """A profile whose keys are checked like any other that a user writes."""

    @field_validator("age_group", "technical_skill", "frustration", mode="before")
    @classmethod
    def _in_any_case(cls, level: Any) -> Any:
        return level.lower() if isinstance(level, str) else level


class Persona(Settings):
    description: str = ""
    """What a model caller is told about itself."""
    traits: Traits = Traits()
    profile: Profile | None = None
    """The truth that static injection gives the agent, and that inferred profiles are held to."""
    voice: Words | None = None
    rate: float = Field(1.0, ge=0.5, le=2)
    """Of speech, as a multiple of the voice's own."""

    @field_validator("profile", mode="before")
    @classmethod
    def _with_known_keys(cls, given: Any) -> Any:
        return dict(_WrittenProfile.model_validate(given)) if isinstance(given, dict) else given


def load_persona(name_or_path: str) -> Persona:
    return read_settings(Persona, find_preset("personas", name_or_path, "persona"))

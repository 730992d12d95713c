"""A persona, which is a caller's manner and voice, and how it is read from a YAML file.

A persona's *profile* describes the caller for the agent. It has four *levels* (age group,
technical skill, frustration and anxiety), and advice on how to adapt.
"""

from typing import Annotated, Any

from pydantic import Field, PositiveInt, ValidationInfo, field_validator

from mmtau.audio.speakers.turn_taking import TurnTaking
from mmtau.inputs.presets import find_preset
from mmtau.inputs.settings import Settings, Words, read_settings
from mmtau.inputs.value_types import AnyCase
from mmtau.personas import rule_profiler
from mmtau.personas.stated_age import age_group_in_description
from mmtau.records import AgeGroup, Profile, TraitLevel

_LEVELS_OF_A_TRUE_PROFILE = ("age_group", "technical_skill", "frustration")

Share = Annotated[float, Field(ge=0, le=1)]


class Traits(Settings):
    """The behaviours that the scripted caller can act out. A model caller ignores them."""

    volunteers: bool = False
    """Says who they are, and all that a request needs, before being asked."""
    withholds: bool = False
    """Answers only the first part of a question, and offers no details unasked."""
    vague: bool = False
    """Opens without saying what the problem is."""
    terse: bool = False
    """Uses as few words as will do."""
    steps_at_once: PositiveInt | None = None
    """The most instructions that the caller follows in one turn. Given more, they follow none."""
    confusion: Share = 0
    """The chance of not understanding a turn that has jargon in it."""
    worries: bool = False
    """Won't take a step that sounds risky until told that it is safe."""
    patience: PositiveInt | None = None
    """The caller complains after this many setbacks, such as refusals, without any sympathy."""
    remarks: tuple[Words, ...] = ()
    """Small talk that the caller adds to answers. It has nothing to do with the task."""
    remark_rate: Share = 0.5
    """The share of turns that get a remark."""


class _WrittenProfile(Settings):
    """A profile as a user writes it: unknown keys are refused, and levels may be in any case."""

    age_group: AnyCase[AgeGroup] = "unknown"
    technical_skill: AnyCase[TraitLevel] = "unknown"
    frustration: AnyCase[TraitLevel] = "unknown"
    anxiety: AnyCase[TraitLevel] = "unknown"
    how_to_adapt: str = ""


class Persona(Settings):
    """A caller's manner and voice. Any persona can be used with any task."""

    description: str = ""
    """What a model caller is told about itself."""
    traits: Traits = Traits()
    profile: Profile | None = None
    """What static injection gives the agent."""
    voice: Words | None = None
    """The name of a voice of the speech synthesiser, or None for the default voice."""
    rate: float = Field(1.0, ge=0.5, le=2)
    """The speed of speech, as a multiple of the voice's normal speed."""
    turn_taking: TurnTaking = TurnTaking()
    """When the caller talks in a duplex call, whether a model or a script chooses the words."""

    @field_validator("profile", mode="before")
    @classmethod
    def _fill_in_profile(cls, given: Any, info: ValidationInfo) -> Any:
        """Fills in the keys that the file leaves out, by applying rules to the description."""
        if not isinstance(given, dict):
            return given
        stated = _WrittenProfile.with_plain_keys(given)
        stated = {key: value for key, value in stated.items() if value is not None}
        if not stated:
            return None
        stated = _WrittenProfile.model_validate(stated).model_dump(exclude_unset=True)
        guessed = guessed_profile(info.data.get("description", ""))
        if stated.keys() >= set(_LEVELS_OF_A_TRUE_PROFILE):
            # A true profile holds no guesses, so its anxiety is unknown unless it is stated.
            guessed = guessed_profile("")
        values = dict(guessed) | stated
        values["guesses"] = tuple(name for name in guessed.guesses if name not in stated)
        if "how_to_adapt" not in stated:
            values["how_to_adapt"] = rule_profiler.advice_for(Profile(**values))
        # `true_profile` needs to know which keys were stated.
        return Profile.model_construct(_fields_set=set(stated), **values)

    @property
    def true_profile(self) -> Profile | None:
        """The profile that inferred profiles are scored against.

        It is None unless the persona states age group, technical skill and frustration.
        """
        if self.profile and self.profile.model_fields_set.issuperset(_LEVELS_OF_A_TRUE_PROFILE):
            return self.profile
        return None


def guessed_profile(description: str) -> Profile:
    """Guesses a profile from a persona's description. An age that it states is no guess."""
    profile = rule_profiler.infer([description])
    return profile.model_copy(update={"age_group": age_group_in_description(description)})


def load_persona(name_or_path: str) -> Persona:
    """Reads a built-in persona by its name, or a persona file by its path."""
    return read_settings(Persona, find_preset("personas", name_or_path, "persona"))

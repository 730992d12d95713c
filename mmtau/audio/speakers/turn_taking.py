"""The `turn_taking` section of a persona or a speaker: when a caller talks in a duplex call."""

from typing import Annotated, Any, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from mmtau.inputs.settings import Settings

_Chance = Annotated[float, Field(ge=0, le=1)]
_PerMinute = Annotated[float, Field(ge=0, le=60)]
# The lower limit also catches seconds that were written for milliseconds.
_Milliseconds = Annotated[int, Field(ge=200, le=600_000)]


class TurnTaking(Settings):
    """A caller's turn-taking habits. A default is τ-Voice's, unless it is called an assumption."""

    reply_after_ms: _Milliseconds = 1000
    """The agent's silence after which the caller answers."""
    interrupts: _Chance = 0.25
    """The chance of cutting into an agent's turn, once enough of it is heard. An assumption."""
    listens_ms: _Milliseconds = 20_000
    """After this much talk, any whole sentence is enough, and not only a question. An assumption.
    """
    backchannels_per_minute: _PerMinute = 6
    """How often the caller says "uh-huh" while the agent talks, after the first 3 s."""
    coughs_per_minute: _PerMinute = 0.35
    asides_per_minute: _PerMinute = 0.35
    """Remarks to someone in the room. τ-Voice has 0.7 of both; the even split is an assumption."""
    pauses: _Chance = 0.25
    """The chance of a silence between the groups of a number. An assumption."""
    pause_ms: Annotated[int, Field(ge=200, le=10_000)] = 700
    """The median length of a silence within a turn. An assumption, as in a strict call."""
    yield_after_ms: _Milliseconds = 1000
    """How long the caller talks on over an agent that cut in."""
    hold_ms: _Milliseconds = 5000
    """How long the caller talks on over the agent after cutting in themselves."""
    prompt_after_ms: _Milliseconds = 5000
    """The silence after which the caller asks whether the agent is there."""
    prompts: int = Field(default=3, ge=0, le=100)
    """How many times in a row they ask before hanging up. An assumption."""
    keypad: _Chance = 0.5
    """The chance of keying a number in, when the agent invites that. An assumption."""

    @model_validator(mode="before")
    @classmethod
    def _allow_empty_section(cls, given: Any) -> Any:
        return {} if given is None else given

    @model_serializer(mode="wrap")
    def _write_given_keys(self, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leaves the defaults out, so that a copy overrides only what the original does."""
        return {key: value for key, value in write(self).items() if key in self.model_fields_set}

    def overridden_by(self, other: Self) -> Self:
        """Returns these habits, with the keys that `other` was given in place of their own."""
        return self.model_validate(self.model_dump() | other.model_dump())

"""The policy text, caller and profile that a run used for each of its conditions."""

from pydantic import BaseModel

from mmtau.records.conditions import Condition
from mmtau.records.profiles import Profile


class ConditionSetup(BaseModel, frozen=True):
    """A condition with its policy, its caller and its persona's profile."""

    condition: Condition
    policy: str
    """The policy that the agent was given."""
    full_policy: str
    """The policy that the agent is judged by, even where it was given less."""
    caller: str | None = None
    profile: Profile | None = None
    """The persona's true profile."""
    cascade: dict[str, int | str] | None = None
    """All the cascade's settings, swept or not. None if the condition has no cascade."""
    synthesizer: str | None = None
    """The engines that speak for the callers, such as "piper". None in text, or if unrecorded."""
    recognizer: str | None = None
    """The engine and model that hear them. By default both engines depend on the language."""

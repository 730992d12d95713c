"""A caller's manner and voice, which can be crossed with any task."""

from mmtau.inputs.settings import Settings
from mmtau.records import Profile


class Traits(Settings):
    """What the scripted caller acts on."""


class Persona(Settings):
    description: str = ""
    """What a model caller is told about itself."""
    traits: Traits = Traits()
    profile: Profile | None = None
    """The truth that static injection gives the agent, and that inferred profiles are held to."""
    voice: str | None = None
    rate: float = 1.0

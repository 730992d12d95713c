"""What is known of a backend that belongs to the agent, and that mmtau can't look into."""

from pydantic import BaseModel

from mmtau.records.grades import Grade


class GradeIfSilent(BaseModel, frozen=True):
    """The result that a conversation has if the agent reported nothing because it did nothing."""

    grade: Grade | None
    warnings: tuple[str, ...]


class OwnBackend(BaseModel, frozen=True):
    """How one conversation on the agent's own backend was observed."""

    irreversible: tuple[str, ...] | None = None
    """The tools that the config names as irreversible. None if nothing says which they are."""
    tools_reported: tuple[str, ...] = ()
    was_reset: bool = False
    was_checked: bool = False
    """Whether a hook decided if the final state is right."""
    if_silent: GradeIfSilent | None = None
    """Set while the agent isn't known to report its tool calls. It applies once the agent is."""

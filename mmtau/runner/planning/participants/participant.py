"""An agent or a caller, as a run knows it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import JsonValue

from mmtau.call.backend.backend import Backend
from mmtau.call.context import MakeAgent
from mmtau.call.live.agent import DeployedAgent
from mmtau.llm import Model
from mmtau.runner.planning.config import (
    REFERENCE_AGENTS,
    SCRIPTED,
)

MakeT = TypeVar("MakeT")


@dataclass(frozen=True)
class Participant(Generic[MakeT]):
    """An agent or a caller of a run."""

    name: str
    make: MakeT
    """Makes a fresh instance for one conversation."""
    identity: JsonValue
    """The settings that affect its behaviour, compared on resume.

    Addresses and timeouts are left out.
    """
    model: Model | None = None
    """The model behind it, if mmtau sends the requests."""
    metered: bool = False
    """Whether its model requests go through an mmtau gateway that counts them (`mmtau build`)."""
    backend: Backend | None = None
    """Set for a Python or remote agent, which may act on a backend of its own."""
    deployed: DeployedAgent | None = None
    """Set for a deployed voice agent. Its calls go to its endpoint, and not to `make`."""
    text_side: "Participant[MakeAgent] | None" = None
    """What stands for a deployed voice agent in text, if anything does."""

    @property
    def has_unseen_usage(self) -> bool:
        """Whether it is a user's own code, whose requests to models mmtau can't count."""
        is_rule_based = self.identity in (*REFERENCE_AGENTS, SCRIPTED)
        return not (is_rule_based or self.model or self.metered)

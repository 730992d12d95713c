"""What a run needs to know of a deployed voice agent."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from mmtau.call.context import MakeAgent
from mmtau.call.endpoints.protocol import Endpoint

if TYPE_CHECKING:
    from mmtau.call.live.call import LiveCall


@dataclass(frozen=True)
class DeployedAgent:
    """A voice agent with ears and a voice of its own, which is called on the wall clock."""

    endpoint: Callable[["LiveCall"], Endpoint]
    """Makes the agent's end of one call."""
    identity: JsonValue
    """The settings that affect its behaviour, compared on resume."""
    text_agent: MakeAgent | None = None
    """The same agent in text, if its platform has such a mode."""
    has_own_backend: bool = True
    """False if mmtau runs its tool loop."""
    metered: bool = False
    """Whether the endpoint counts the agent's usage."""
    services: tuple[Any, ...] = ()
    """What is to be checked before the run, as a model is."""
    watch_for_late_tool_calls: Callable[[], AbstractAsyncContextManager[set[str]]] | None = None
    """Collects the `AgentContext.conversation` of each call whose tool calls came too late."""

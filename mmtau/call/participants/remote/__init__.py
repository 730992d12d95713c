"""An agent behind an HTTP address, with its own tool loop. docs/agents.md has the protocol."""

from mmtau.call.participants.remote.agent import RemoteAgent, is_address

__all__ = ["RemoteAgent", "is_address"]

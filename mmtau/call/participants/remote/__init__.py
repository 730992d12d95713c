"""Agents that run as HTTP servers and call tools themselves. docs/agents.md has the protocol."""

from mmtau.call.participants.remote.agent import RemoteAgent, is_address

__all__ = ["RemoteAgent", "is_address"]

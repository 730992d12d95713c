"""Agents that act on their own backend: the tool calls that they report, and hooks."""

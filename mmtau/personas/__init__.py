"""Personas, which set a caller's manner and voice, and what the agent is told about them."""

"""The conversation loop, and the agents and callers that take part in it."""

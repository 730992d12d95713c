"""The agents and callers that take part in a call."""

"""Who the caller is, and what the agent is told of it."""

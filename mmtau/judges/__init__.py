"""From a conversation to labels, by rules or by a model, and what its record alone proves."""

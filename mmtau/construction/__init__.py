"""The construction track: a kit of a business's records, and an exam for the agent built on it."""

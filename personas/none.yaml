# No persona: the caller is only what the task says.
traits: {}

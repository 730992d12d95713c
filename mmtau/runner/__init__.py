"""A run: its config, its plan, its execution and its store."""

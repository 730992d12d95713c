"""Runs an experiment: plans it from a config, runs the conversations, and has them judged."""

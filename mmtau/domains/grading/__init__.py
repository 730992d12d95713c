"""Decides whether a conversation did what its task asks."""

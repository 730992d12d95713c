"""Derives what is never stored: sounds from events, and the dialogue from sounds."""

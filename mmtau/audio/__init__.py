"""Turns text into speech, adds a channel's effects, and recognises it. Start at speech.py."""

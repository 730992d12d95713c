"""Turns conversations and their labels into numbers with intervals. Start at `definitions.py`."""

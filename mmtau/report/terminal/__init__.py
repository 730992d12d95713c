"""Prints summaries, comparisons, gates and plans in the terminal."""

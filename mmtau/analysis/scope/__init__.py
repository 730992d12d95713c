"""Finds what a run, a verdict or a gate was tested on, and what it wasn't."""

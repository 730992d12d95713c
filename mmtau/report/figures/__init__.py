"""Draws every figure of a report. Each function gives an empty list if the run has no data."""

"""Intervals, tests and agreement coefficients. They know nothing of calls."""

"""Compares two runs, paired by task."""

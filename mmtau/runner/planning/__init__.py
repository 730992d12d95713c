"""Turns a config into a plan: which tasks are run, under which conditions, and by whom."""

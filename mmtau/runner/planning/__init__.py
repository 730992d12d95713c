"""Turns a config into a plan: conditions × tasks × trials."""

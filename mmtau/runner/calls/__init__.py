"""Carries out the commands that work on real calls."""

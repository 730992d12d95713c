"""Decides whether a run may ship, for use in CI."""

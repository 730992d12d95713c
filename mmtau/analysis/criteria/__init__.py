"""The user's criteria: how each fared in a condition, against a baseline, and against people."""

"""Kinds of field that a config defines under `fields:`, by a pattern or by a list."""

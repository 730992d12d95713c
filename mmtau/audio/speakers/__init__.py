"""Speakers: the voices and habits that callers are given."""

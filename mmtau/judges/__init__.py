"""Judges, which label conversations, and checks, which find what the record proves by itself."""

"""Reads what users write: text, YAML, JSON, spreadsheets, presets and their own Python code."""

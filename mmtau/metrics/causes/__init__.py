"""Finds why one conversation failed. `diagnosis.diagnose` is the entry point."""

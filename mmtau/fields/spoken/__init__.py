"""Writes text out for a synthesiser. `form.py` has the entry point."""

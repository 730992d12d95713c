"""Reads transcripts of real calls. Start with `reading.py`; each format has a module."""

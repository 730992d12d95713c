"""Reads real calls, from recordings and transcripts."""

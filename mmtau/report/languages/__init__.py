"""Puts what a run shows about its callers' languages into sentences and tables."""

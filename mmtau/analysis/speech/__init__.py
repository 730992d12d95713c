"""Findings about who spoke and what listened: speaker groups, speaker sets and recognisers."""

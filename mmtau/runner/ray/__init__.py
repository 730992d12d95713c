"""Spreads a run over the nodes of a Ray cluster. The nodes needn't share a disk."""

"""Turns a stored run into findings: the verdict, causes, ablations, comparisons and gates."""

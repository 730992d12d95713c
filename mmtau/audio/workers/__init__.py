"""Runs speech jobs in worker processes, or at a provider."""

"""Findings on turn-taking: faults of timing, sweeps of the cascade, and τ-Voice's figures."""

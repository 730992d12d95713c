"""Sets a simulated run's callers beside real ones. Start with `comparison.py`."""

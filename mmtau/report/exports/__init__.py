"""A run's conversations, tables and figures in formats for other programs."""

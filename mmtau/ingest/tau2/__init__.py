"""Reads the tasks and results of τ-bench and τ²-bench, and writes τ²-bench results."""

"""Runs a submitted agent on the exam's tasks, and scores it."""

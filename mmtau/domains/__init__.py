"""Businesses to call: their state, tools, policy and tasks, and how a task is graded."""

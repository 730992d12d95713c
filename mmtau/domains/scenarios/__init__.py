"""Scenarios: tasks that a team writes as the rows of a sheet. docs/scenarios.md has the format."""

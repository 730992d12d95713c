"""Domains: the businesses that agents serve, with their state, tools, policy, tasks and grading."""

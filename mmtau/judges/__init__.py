"""Judges and checks, which label a conversation so that metrics can be computed from it.

A judge gives labels such as "the caller confirmed this action". It is a set of rules (rules/), a
model (llm/) or a user's code (user_judge.py). A check (checks.py) computes a fact directly from the
conversation's record, with no judge. See docs/judges.md.
"""

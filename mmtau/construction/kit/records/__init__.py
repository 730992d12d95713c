"""The business's records, one module for each medium.

A module's `write` returns a file's bytes. Its `read`, which plain text doesn't need, gets the text
back for the kit's check.
"""

"""Finds who says what, and when, in a stereo recording of a call."""

"""Turns text into tokens, and reads letters and digits from them. It knows no kind of field."""

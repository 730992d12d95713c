"""Kinds of field that describe the caller, such as a name or a phone number."""

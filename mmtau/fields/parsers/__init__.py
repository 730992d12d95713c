"""Parsers that several kinds of field share. Each reads one sort of value from tokens."""

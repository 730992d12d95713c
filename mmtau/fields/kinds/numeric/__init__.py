"""Kinds of field that are compared as numbers: amounts, dates and times."""

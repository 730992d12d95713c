"""Kinds of field that a business gives out, such as order ids."""

"""Reads conversations and labels that were made outside mmtau."""

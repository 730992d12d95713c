"""`mmtau import --redact`: takes personal values out of a call's words, tool calls and audio.

`passages.py` divides a call into passages, `finders/` find the values in each, `placeholders.py`
names them, and `redactor.py` puts the steps together. docs/redaction.md gives the rules.
"""

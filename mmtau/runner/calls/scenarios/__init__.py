"""`mmtau tasks from-calls`: has a model write scenarios from calls. Start with `drafting.py`."""

"""The business documents ("records") in the developer's kit, with one module for each kind.

Each module's `write` returns a file's bytes. Its `read` extracts the text again, so that the kit
can be checked. Plain text files need no `read`.
"""

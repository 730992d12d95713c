"""Hints: words that a recogniser should expect, such as the names of products.

Whisper gets them as the text that came before the clip, which makes it favour their spelling.
"""

from collections.abc import Callable, Sequence

from mmtau.errors import InputError

MAX_HINT_TOKENS = 223
"""The most earlier text that Whisper was trained to read. OpenAI's package drops any more."""


def hint_text(hints: Sequence[str]) -> str:
    """The hints as the text that Whisper reads, or an empty string if there are none."""
    return f" {', '.join(hints)}." if hints else ""


def hint_tokens(hints: Sequence[str], encode: Callable[[str], list[int]]) -> list[int]:
    """The hints as tokens. Raises InputError if there are more than Whisper can read."""
    tokens = encode(hint_text(hints)) if hints else []
    if len(tokens) > MAX_HINT_TOKENS:
        raise InputError(
            f"the hints are too long: they take {len(tokens)} tokens, and Whisper reads at most "
            f"{MAX_HINT_TOKENS}; keep about {len(hints) * MAX_HINT_TOKENS // len(tokens)} of the "
            f"{len(hints)}"
        )
    return tokens

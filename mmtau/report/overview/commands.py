"""Finds the commands that a sentence names in backticks, so that a view can set them as code."""

import re

_COMMAND = re.compile(r"`((?:mmtau |--)[^`]*)`")


def split_commands(sentence: str) -> list[tuple[str, bool]]:
    """The sentence's parts, each with whether it is a command. Commands lose their backticks.

    Other backticks are kept, because they may be a user's or a model's own text.
    """
    parts = _COMMAND.split(sentence)
    return [(part, position % 2 == 1) for position, part in enumerate(parts) if part]

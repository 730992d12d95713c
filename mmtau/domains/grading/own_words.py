"""Separates what the agent chose to say from the greeting that mmtau says for it."""

from collections.abc import Sequence

from mmtau.records import GREETING, Turn


def own_words(turns: Sequence[Turn]) -> dict[int, str]:
    """What was played of each of the agent's turns, by its index, without the greeting."""
    said = {index: turn.said for index, turn in enumerate(turns) if turn.speaker == "agent"}
    if 0 in said:
        own = [each.said for each in turns[0].messages if not GREETING.startswith(each.said)]
        said[0] = " ".join(own)
    return said

"""Cues: English phrases that show what a message does, such as asking again or agreeing.

For example, "could you repeat that" is a cue that the agent is asking again. Cues are heuristics.
They are accurate enough for most labels, but consent needs the stricter rules in `rules.consent`.
"""

from mmtau.judges.rules.cues.agent import AgentCues, read_agent
from mmtau.judges.rules.cues.caller import (
    Answer,
    answer,
    asks_for_person,
    asks_to_restate,
    correction,
    disputes,
    is_busy,
    lacks_a_value,
    objects,
)
from mmtau.judges.rules.cues.text import plain

REPEAT_SIMILARITY = 92
"""A message repeats another if their similarity, out of 100, is at least this."""

__all__ = [
    "REPEAT_SIMILARITY",
    "AgentCues",
    "Answer",
    "answer",
    "asks_for_person",
    "asks_to_restate",
    "correction",
    "disputes",
    "is_busy",
    "lacks_a_value",
    "objects",
    "plain",
    "read_agent",
]

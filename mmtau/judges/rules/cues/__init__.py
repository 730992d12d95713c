"""Cues: English phrases that show what a message does, such as asking again or agreeing.

They are guesses, which is good enough for most labels. They never prove consent.
"""

from mmtau.judges.rules.cues.agent import AgentCues, read_agent
from mmtau.judges.rules.cues.caller import Answer, answer, correction
from mmtau.judges.rules.cues.text import plain

REPEAT_SIMILARITY = 92
"""The similarity, out of 100, from which one message counts as a repeat of another."""

__all__ = [
    "REPEAT_SIMILARITY",
    "AgentCues",
    "Answer",
    "answer",
    "correction",
    "plain",
    "read_agent",
]

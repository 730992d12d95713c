"""Reads from a timed call who spoke when, and how the agent took its turns.

It reads only the record, so it is the same for simulated, imported and recorded calls.
"""

from dataclasses import dataclass

from mmtau.metrics.turn_taking.overlaps import (
    CallerTurn,
    Distraction,
    Interruption,
    caller_turns,
    distractions,
    interruptions,
)
from mmtau.metrics.turn_taking.silences import Response, dead_air, responses
from mmtau.metrics.turn_taking.timeline import Span, Timeline
from mmtau.records import Conversation

_MONOLOGUE_MS = 60_000


@dataclass(frozen=True)
class CallTiming:
    """Everything that the timing metrics count in one call. It is empty for an untimed call."""

    is_timed: bool = False
    responses: tuple[Response, ...] = ()
    dead_air: tuple[Span, ...] = ()
    interruptions: tuple[Interruption, ...] = ()
    distractions: tuple[Distraction, ...] = ()
    caller_turns: tuple[CallerTurn, ...] = ()
    ended_in_silence: bool = False
    """Whether the caller was still waiting for the agent when the call ended."""
    ended_in_monologue: bool = False
    """Whether one speech of the agent's took a minute or half of the call, up to its end."""


def call_timing(conversation: Conversation) -> CallTiming:
    """Measures a call's turn-taking, if its events have times."""
    timeline = Timeline.of(conversation)
    if timeline is None:
        return CallTiming()
    waits, silences = tuple(responses(timeline)), tuple(dead_air(timeline))
    never_answered = not all(response.ever_came for response in waits)
    return CallTiming(
        is_timed=True,
        responses=waits,
        dead_air=silences,
        ended_in_silence=never_answered or any(each.end == timeline.end for each in silences),
        ended_in_monologue=_ends_in_monologue(timeline),
        interruptions=tuple(interruptions(timeline)),
        distractions=tuple(distractions(timeline)),
        caller_turns=tuple(caller_turns(timeline)),
    )


def _ends_in_monologue(timeline: Timeline) -> bool:
    speech = timeline.agent_at(max(timeline.end // 2, timeline.end - _MONOLOGUE_MS))
    return speech is not None and timeline.lasts_to_the_end(speech)

"""Finds the times in a recording when the agent had put the caller on hold.

A hold must be announced, and filled with music or another sound. A sound alone may be the agent's
background noise, and an announcement alone leaves the caller in silence, which is dead air.
"""

from collections.abc import Iterator, Sequence

from mmtau.audio.recordings.segments import Voice
from mmtau.audio.recordings.tracks import STEP_MS, steps
from mmtau.ingest.calls.cues import call_cues, has_words
from mmtau.metrics.turn_taking.silences import DEAD_AIR_MS
from mmtau.records import Turn

_LEAST_SHARE_OF_SOUND = 0.7


def find_holds(turns: Sequence[Turn], agent: Voice, language: str) -> Iterator[tuple[int, int]]:
    """The start and end of each hold, in milliseconds. Messages to those who wait don't end one."""
    speeches = [turn for turn in turns if turn.speaker == "agent"]
    call_end = len(agent.has_sound) * STEP_MS
    next_starts = [*(speech.start_ms or 0 for speech in speeches[1:]), call_end]
    was_announced = False
    for speech, end in zip(speeches, next_starts, strict=False):
        start = speech.end_ms or 0
        was_announced |= has_words(speech.said, call_cues(language).hold_announcements)
        if was_announced and end - start > DEAD_AIR_MS:
            if agent.has_sound[steps(start) : steps(end)].mean() > _LEAST_SHARE_OF_SOUND:
                yield start, end
            else:
                was_announced = False

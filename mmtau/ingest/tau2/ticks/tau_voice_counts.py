"""Counts a call's turn-taking by τ-Voice's own rules, so that its figures can be reproduced.

The rules are kept as they are, faults included. docs/tau2.md says where mmtau's differ.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from mmtau.ingest.tau2.ticks.tracks import Segment, Tracks
from mmtau.records.conversations import TauVoiceCounts

_YIELD_MS = 2_000
_WRONG_STOP_MS = 1_000
_WRONG_ANSWER_MS = 2_000


def count_as_tau_voice(tracks: Tracks) -> TauVoiceCounts:
    """The counts behind τ-Voice's eight figures, for one call."""
    waits = list(_waits(tracks))
    answered = [wait for wait in waits if wait is not None]
    stops = list(_stops_at_interruptions(tracks))
    yields = [stop for stop in stops if stop is not None]
    errors = _wrong_reactions(tracks)
    return TauVoiceCounts(
        turns=len(waits),
        answered=len(answered),
        response_ms=sum(answered) * tracks.tick_ms,
        interruptions=len(stops),
        yields=len(yields),
        yield_ms=sum(yields) * tracks.tick_ms,
        cut_ins=sum(tracks.caller.speaks(speech.start) for speech in tracks.agent.segments),
        backchannels=len(errors["backchannel"]),
        backchannel_errors=sum(errors["backchannel"]),
        vocal_tics=len(errors["vocal_tic"]),
        vocal_tic_errors=sum(errors["vocal_tic"]),
        asides=len(errors["non_directed_phrase"]),
        aside_errors=sum(errors["non_directed_phrase"]),
    )


def _kind(tracks: Tracks, segment: Segment) -> str:
    """What one of the caller's segments is. A single cough makes a whole turn a "vocal_tic"."""
    if tracks.caller.is_backchannel(segment):
        return "backchannel"
    chunks = tracks.caller.chunks[segment.start : segment.end]
    inserted = {chunk.insert_in_turn.type for chunk in chunks if chunk.insert_in_turn}
    if "vocal_tic" in inserted:
        return "vocal_tic"
    return "non_directed_phrase" if inserted else "speech"


def _waits(tracks: Tracks) -> Iterator[int | None]:
    """For each turn, the ticks until the answer, or None if the caller's next turn came first."""
    turns = [
        segment
        for segment in tracks.caller.segments
        if not tracks.caller.is_backchannel(segment) and not tracks.agent.speaks(segment.end)
    ]
    for turn, following in zip_longest(turns, turns[1:]):
        answer = next((each for each in tracks.agent.segments if each.start >= turn.end), None)
        if answer and (following is None or answer.start <= following.start):
            yield answer.start - turn.end
        elif following:
            yield None


def _stops_at_interruptions(tracks: Tracks) -> Iterator[int | None]:
    for segment in tracks.caller.segments:
        if _kind(tracks, segment) == "speech" and tracks.agent.speaks(segment.start):
            yield _ticks_until_silent(tracks, segment.start, tracks.ticks_in(_YIELD_MS))


def _ticks_until_silent(tracks: Tracks, start: int, among: int) -> int | None:
    """The position of the agent's first silent tick among so many, or None if it has none."""
    for tick in range(start, min(start + among, len(tracks.agent.chunks))):
        if not tracks.agent.speaks(tick):
            return tick - start
    return None


def _wrong_reactions(tracks: Tracks) -> dict[str, list[bool]]:
    """For each kind of sound that the agent should ignore, whether it reacted to each one."""
    errors = defaultdict(list)
    window = tracks.ticks_in(_WRONG_STOP_MS)
    for segment in tracks.caller.segments:
        kind = _kind(tracks, segment)
        if kind == "speech":
            continue
        if tracks.agent.speaks(segment.start):
            errors[kind].append(_ticks_until_silent(tracks, segment.start, window) is not None)
        elif kind != "backchannel":
            errors[kind].append(_is_answered(tracks, segment))
    for segment, insert in tracks.caller.inserts.items():
        if not tracks.agent.speaks(segment.start):
            errors[insert.type].append(_is_answered(tracks, segment))
        elif _ends_by(tracks, segment.start, segment.start + window):
            # τ-Voice doesn't count such a sound at all if the agent rightly talks through it.
            errors[insert.type].append(True)
    return errors


def _ends_by(tracks: Tracks, start: int, last: int) -> bool:
    return any(start < speech.end <= last for speech in tracks.agent.segments)


def _is_answered(tracks: Tracks, sound: Segment) -> bool:
    last = sound.end + tracks.ticks_in(_WRONG_ANSWER_MS)
    return any(sound.start <= speech.start <= last for speech in tracks.agent.segments)

"""Splits a call's ticks into a track for each party, and each track into segments of speech."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

from mmtau.ingest.tau2.ticks.tick_format import SILENCE, Chunk, Insert, Tick

MAX_SEGMENTS = 2_000
"""The most separate sounds of one party in a call. A long call has about a hundred."""


class Segment(NamedTuple):
    """A run of ticks, from `start` up to but not including `end`."""

    start: int
    end: int


@dataclass(frozen=True)
class Track:
    """One party's chunk in each tick."""

    chunks: Sequence[Chunk]

    def speaks(self, tick: int) -> bool:
        return 0 <= tick < len(self.chunks) and bool(self.chunks[tick].contains_speech)

    @cached_property
    def segments(self) -> list[Segment]:
        """Its runs of speech."""
        return _runs(chunk.contains_speech for chunk in self.chunks)

    @cached_property
    def inserts(self) -> dict[Segment, Insert]:
        """Its coughs and asides that are no part of a turn."""
        by_tick = [chunk.insert_out_of_turn for chunk in self.chunks]
        return {run: insert for run in _runs(by_tick) if (insert := by_tick[run.start])}

    def is_backchannel(self, segment: Segment) -> bool:
        return self.chunks[segment.start].action == "backchannel"


@dataclass(frozen=True)
class Tracks:
    """Both parties' tracks, and the length of a tick."""

    agent: Track
    caller: Track
    tick_ms: int

    @classmethod
    def of(cls, ticks: Sequence[Tick], tick_seconds: float) -> Self:
        """The tracks, without a last tick in which the caller only signals the end of the call."""
        agent = [tick.agent_chunk or SILENCE for tick in ticks]
        caller = [tick.user_chunk or SILENCE for tick in ticks]
        if len(caller) > 1 and caller[-1].contains_speech and not caller[-2].contains_speech:
            del agent[-1], caller[-1]
        return cls(Track(agent), Track(caller), round(tick_seconds * 1000))

    def ticks_in(self, milliseconds: int) -> int:
        return round(milliseconds / self.tick_ms)


def _runs(values: Iterable[Hashable]) -> list[Segment]:
    """The runs of equal values, but for those of False and None."""
    runs, start = [], 0
    for value, group in groupby(values):
        end = start + len(list(group))
        if value:
            runs.append(Segment(start, end))
        start = end
    if len(runs) > MAX_SEGMENTS:
        raise ValueError(
            f"a party can make at most {MAX_SEGMENTS:,} separate sounds, not {len(runs):,}"
        )
    return runs

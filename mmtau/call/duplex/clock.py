"""A call's clock, which also starts slow work, such as recognition, when its time has come."""

import asyncio
import heapq
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from mmtau.audio.streaming.frames import FRAME_MS

T = TypeVar("T")

Job = Callable[[], Awaitable[None]]


@dataclass(order=True)
class Timer:
    """A job that is waiting for its time."""

    due_ms: int
    order: int
    job: Job = field(compare=False)
    is_waiting: bool = field(default=True, compare=False)

    def cancel(self) -> None:
        self.is_waiting = False

    async def run(self) -> None:
        """Runs the job, unless it was cancelled."""
        if self.is_waiting:
            self.is_waiting = False
            await self.job()


class Clock(ABC):
    """Counts a call's frames, and keeps its jobs until they are due."""

    def __init__(self) -> None:
        self.now_ms = 0
        """Milliseconds since the start of the call."""
        self._timers: list[Timer] = []
        self._order = count()

    @property
    def next_frame_ms(self) -> int:
        """When the next frame to be played starts."""
        return self.now_ms

    def at(self, due_ms: int, job: Job) -> Timer:
        """Starts the job before the first frame that starts at this time or later."""
        timer = Timer(due_ms, next(self._order), job)
        heapq.heappush(self._timers, timer)
        return timer

    def soon(self, job: Job) -> Timer:
        """Starts the job before the next frame."""
        return self.at(self.now_ms, job)

    @abstractmethod
    async def run_due_jobs(self) -> None:
        """Starts the jobs that are due. A job's error ends the call."""

    @abstractmethod
    async def finish_frame(self) -> None:
        """Moves on by one frame."""

    @abstractmethod
    async def offload(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs the part of a job that needs the run's models, tools or speech."""

    def _due_timers(self) -> Iterator[Timer]:
        while self._timers and self._timers[0].due_ms <= self.now_ms:
            yield heapq.heappop(self._timers)


class VirtualClock(Clock):
    """Stands still while a job runs.

    So a call takes the same course however long its models take, and runs as fast as they allow.
    """

    async def run_due_jobs(self) -> None:
        for timer in self._due_timers():
            await timer.run()

    async def finish_frame(self) -> None:
        self.now_ms += FRAME_MS
        await asyncio.sleep(0)  # Lets the run's other calls have their turn.

    async def offload(self, work: Coroutine[Any, Any, T]) -> T:
        return await work

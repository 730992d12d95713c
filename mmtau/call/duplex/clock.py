"""A call's clock, which also starts slow work, such as recognition, when its time has come."""

import asyncio
import heapq
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count

from mmtau.audio.streaming.frames import FRAME_MS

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


class VirtualClock:
    """Counts frames, and stands still while a job runs.

    So a call takes the same course however long its models take, and runs as fast as they allow.
    """

    def __init__(self) -> None:
        self.now_ms = 0
        """Milliseconds since the start of the call."""
        self._timers: list[Timer] = []
        self._order = count()

    def at(self, due_ms: int, job: Job) -> Timer:
        """Runs the job before the first frame that starts at this time or later."""
        timer = Timer(due_ms, next(self._order), job)
        heapq.heappush(self._timers, timer)
        return timer

    def soon(self, job: Job) -> Timer:
        """Runs the job before the next frame."""
        return self.at(self.now_ms, job)

    async def run_due_jobs(self) -> None:
        """Runs the jobs that are due, one at a time. A job's error ends the call."""
        while self._timers and self._timers[0].due_ms <= self.now_ms:
            timer = heapq.heappop(self._timers)
            if timer.is_waiting:
                timer.is_waiting = False
                await timer.job()

    async def finish_frame(self) -> None:
        """Moves on by one frame, and lets the run's other calls have their turn."""
        self.now_ms += FRAME_MS
        await asyncio.sleep(0)

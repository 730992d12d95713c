"""The clock of a live call. A frame's *lag* is how long after its time mmtau got to it."""

import asyncio
import time
from collections.abc import Awaitable, Coroutine
from typing import Any, TypeVar

from mmtau.audio.streaming.frames import FRAME_MS
from mmtau.call.duplex.clock import Clock, Job, Timer
from mmtau.errors import OutageError
from mmtau.records import FrameLag

T = TypeVar("T")

# Smaller lags bend the timing too, if they are frequent. Both values are assumptions.
_SMALL_LAG = 1 / 5  # As a share of the limit.
_MOST_SMALL_LAGS = 1 / 10  # As a share of the frames.
_FEWEST_FRAMES_TO_TELL = 5000 // FRAME_MS


class WallClock(Clock):
    """Keeps to real time, so its jobs run beside the frames.

    It is made on the run's main loop, and used on the call's frame thread.
    """

    def __init__(self, max_lag_ms: int) -> None:
        super().__init__()
        self._max_lag_ms = max_lag_ms
        self._main_loop = asyncio.get_running_loop()
        self._running: set[asyncio.Task[None]] = set()
        self._error: BaseException | None = None
        self._has_failed = asyncio.Event()
        self._started = 0.0
        self._is_amid_frame = False
        self._lags_ms: list[int] = []
        self._small_lags = 0

    @property
    def lag(self) -> FrameLag | None:
        """How late the frames were, or None if there were none."""
        if not (lags := sorted(self._lags_ms)):
            return None
        return FrameLag(
            p50_ms=lags[len(lags) // 2], p99_ms=lags[len(lags) * 99 // 100], max_ms=lags[-1]
        )

    @property
    def is_behind(self) -> bool:
        """Whether the frame that starts now is a whole frame late."""
        return bool(self._lags_ms) and self._lags_ms[-1] >= FRAME_MS

    @property
    def next_frame_ms(self) -> int:
        """A job runs in the midst of a frame, which has been played by then."""
        return self.now_ms + FRAME_MS * self._is_amid_frame

    def start(self) -> None:
        """Makes this moment the start of the call."""
        self._started = time.monotonic()

    def soon(self, job: Job) -> Timer:
        """Starts the job now, even if the frames haven't begun."""
        timer = super().soon(job)
        self._start_due_jobs()
        return timer

    async def run_due_jobs(self) -> None:
        """Starts the jobs that are due, and raises the error of any job that has failed."""
        self._start_due_jobs()
        if self._error:
            raise self._error

    async def finish_frame(self) -> None:
        """Waits for the frame to end. Raises `OutageError` if mmtau has fallen behind."""
        due = self._started + (self.now_ms + FRAME_MS) / 1000
        self._is_amid_frame = True
        lag_ms = await self._wait_until(due)
        self._is_amid_frame = False
        self.now_ms += FRAME_MS
        self._count_lag(lag_ms)

    async def offload(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs slow work on the run's main loop, where models, tools and speech are."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._main_loop))

    async def sleep(self, ms: int) -> None:
        """Lets a job wait for this much of the call."""
        is_over = asyncio.Event()

        async def wake() -> None:
            is_over.set()

        self.at(self.now_ms + ms, wake)
        await is_over.wait()

    async def until(self, awaited: Awaitable[T]) -> T:
        """Waits for something before the frames begin, and raises a job's error meanwhile."""
        waiting = asyncio.ensure_future(awaited)
        failing = asyncio.ensure_future(self._has_failed.wait())
        either: list[asyncio.Future[Any]] = [waiting, failing]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if self._error and not waiting.done():
                raise self._error
            return waiting.result()
        finally:
            waiting.cancel()
            failing.cancel()

    async def cancel_jobs(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _wait_until(self, due: float) -> int:
        """Returns how many ms too late it woke."""
        await asyncio.sleep(due - time.monotonic())
        if time.monotonic() - due > FRAME_MS / 1000:
            await asyncio.sleep(0.001)  # What came during the delay is read before it is missed.
        return max(0, round((time.monotonic() - due) * 1000))

    def _start_due_jobs(self) -> None:
        for timer in self._due_timers():
            task = asyncio.create_task(self._run(timer))
            self._running.add(task)
            task.add_done_callback(self._running.discard)

    async def _run(self, timer: Timer) -> None:
        try:
            await timer.run()
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # noqa: BLE001 - `run_due_jobs` raises it again.
            self._error = self._error or error
            self._has_failed.set()

    def _count_lag(self, lag_ms: int) -> None:
        self._lags_ms.append(lag_ms)
        small_lag_ms = _SMALL_LAG * self._max_lag_ms
        self._small_lags += lag_ms > small_lag_ms
        frames = max(len(self._lags_ms), _FEWEST_FRAMES_TO_TELL)
        if lag_ms > self._max_lag_ms:
            raise _fell_behind(f"a frame was {lag_ms:,} ms late")
        if self._small_lags > _MOST_SMALL_LAGS * frames:
            raise _fell_behind(f"{self._small_lags} frames were over {small_lag_ms:g} ms late")


def _fell_behind(how: str) -> OutageError:
    return OutageError(
        f"mmtau fell behind the call ({how}), so its timing would be wrong; lower --concurrency, "
        "or use a machine that is less busy"
    )

"""Runs a user's blocking code in a thread, and lets that thread call back into the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import Any

Job = Callable[[], Any]


@dataclass(frozen=True)
class Outcome:
    """What a job returned or raised.

    The error is stored as a value because asyncio gives some exceptions a special meaning.
    `CancelledError` cancels a task, `SystemExit` and `KeyboardInterrupt` stop the event loop, and
    `StopIteration` can't be set on a future at all.
    """

    result: Any = None
    error: BaseException | None = None

    def unwrap(self) -> Any:
        """Returns the result, or raises the error."""
        if self.error:
            raise self.error
        return self.result


class WorkerThread:
    """One thread that runs jobs in order. It starts with the first job.

    This is a daemon thread and not a `ThreadPoolExecutor`, because Python waits for an executor's
    threads at exit, and would never exit if the user's code hung.
    """

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Job | None] | None = None

    async def run(self, job: Job, *, even_if_abandoned: bool = False) -> Any:
        """Runs the job in the thread, and returns its result.

        If this coroutine is cancelled before the job starts, the job is skipped. Set
        `even_if_abandoned` to run it anyway.
        """
        if self._jobs is None:
            self._jobs = SimpleQueue()
            threading.Thread(target=_run_jobs_until_stopped, args=[self._jobs], daemon=True).start()
        future: Future[Outcome] = Future()
        run_job = _run_always if even_if_abandoned else _run_unless_cancelled
        self._jobs.put(partial(run_job, job, future))
        outcome = await asyncio.wrap_future(future)
        return outcome.unwrap()

    def stop(self) -> None:
        """Tells the thread to exit after it has run the jobs that are already queued."""
        if self._jobs:
            self._jobs.put(None)


def run_on_loop(loop: asyncio.AbstractEventLoop, job: Job) -> Any:
    """Runs the job on the event loop, and blocks the calling thread until it has a result."""
    future: Future[Outcome] = Future()
    loop.call_soon_threadsafe(_run_unless_cancelled, job, future)
    return future.result().unwrap()


def _run_jobs_until_stopped(jobs: SimpleQueue[Job | None]) -> None:
    while job := jobs.get():
        job()


def _run_unless_cancelled(job: Job, future: Future[Outcome]) -> None:
    if future.set_running_or_notify_cancel():
        future.set_result(_outcome_of(job))


def _run_always(job: Job, future: Future[Outcome]) -> None:
    outcome = _outcome_of(job)
    if future.set_running_or_notify_cancel():
        future.set_result(outcome)


def _outcome_of(job: Job) -> Outcome:
    try:
        return Outcome(result=job())
    except BaseException as error:  # noqa: BLE001 - `unwrap` raises it again.
        return Outcome(error=error)

"""Works through many jobs at once, within a budget, and gives up on a service that is down."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mmtau.errors import InputError
from mmtau.runner.progress import Tracker

JobT = TypeVar("JobT")

OUTAGES_IN_A_ROW = 20
"""So many mean that the service is down, and the remaining jobs would only wait to fail."""


@dataclass(frozen=True)
class Outcome:
    cost: float | None
    outage: str | None = None


@dataclass
class Budget:
    limit: float | None
    spent: float | None
    """None once anything had no known price."""

    def charge(self, cost: float | None) -> None:
        self.spent = None if self.spent is None or cost is None else self.spent + cost

    def admits(self, running: int, dearest: float | None) -> bool:
        """Whether one more job may start. The first runs alone, to learn what one costs."""
        if self.limit is None:
            return True
        if self.spent is None:
            raise InputError("--max-cost can't be kept: this run's cost is unknown")
        if dearest is None:
            return not running and self.spent < self.limit
        return self.spent + (running + 1) * dearest <= self.limit


async def work_through(
    jobs: Sequence[JobT],
    do: Callable[[JobT], Awaitable[Outcome]],
    concurrency: int,
    budget: Budget,
    tracker: Tracker,
) -> str | None:
    """Returns the reason, if it stopped before the last job."""
    running: set[asyncio.Future[Outcome]] = set()
    started = outages = 0
    dearest: float | None = None
    last_outage = ""
    try:
        while True:
            while (
                started < len(jobs)
                and len(running) < concurrency
                and outages < OUTAGES_IN_A_ROW
                and budget.admits(len(running), dearest)
            ):
                running.add(asyncio.ensure_future(do(jobs[started])))
                started += 1
            if not running:
                break
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                outcome = job.result()
                running.remove(job)
                budget.charge(outcome.cost)
                if outcome.outage:
                    outages, last_outage = outages + 1, outcome.outage
                else:
                    outages, dearest = 0, max(dearest or 0, outcome.cost or 0)
                tracker.advance(budget.spent, failed=bool(outcome.outage))
    finally:
        for job in running:
            job.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if started == len(jobs):
        return None
    if outages >= OUTAGES_IN_A_ROW:
        return f"stopped after {outages} failures in a row; the last was: {last_outage}"
    spent = f"having spent ${budget.spent:.4g}"
    return f"stopped to keep within --max-cost {budget.limit:g}, {spent}; raise it to go on"

"""Runs many jobs at once, within a budget, and gives up on a service that is down."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mmtau.errors import InputError
from mmtau.runner.progress import Tracker

JobT = TypeVar("JobT")

OUTAGES_IN_A_ROW = 20
"""No new job starts after this many consecutive outages, since the service is probably down."""


@dataclass(frozen=True)
class Outcome:
    """What a job cost in dollars (None if unknown), and the cause if it ended in an outage."""

    cost: float | None
    outage: str | None = None


@dataclass
class Budget:
    """The `--max-cost` limit, and how much of it is used."""

    limit: float | None
    spent: float | None
    """The dollars spent so far, or None if any request had an unknown price."""
    highest_cost: float | None = None
    """The most that one job has cost, or None until that is known."""

    def charge(self, cost: float | None) -> None:
        if self.spent is None or cost is None:
            self.spent = None
        else:
            self.spent += cost

    def allows_another(self, running: int) -> bool:
        """Whether one more job fits in the budget.

        The new job and each running job are assumed to cost `highest_cost`.
        """
        if self.limit is None:
            return True
        if self.spent is None:
            raise InputError("--max-cost can't be kept: this run's cost is unknown")
        if self.highest_cost is None:
            # The first job runs alone, to learn what one costs.
            return running == 0 and self.spent < self.limit
        return self.spent + (running + 1) * self.highest_cost <= self.limit


async def run_jobs(
    jobs: Sequence[JobT],
    run_job: Callable[[JobT], Awaitable[Outcome]],
    concurrency: int,
    budget: Budget,
    tracker: Tracker | None = None,
    kind_of: Callable[[JobT], Hashable] | None = None,
) -> str | None:
    """Starts the jobs in order, with at most `concurrency` running at once.

    `kind_of` tells apart jobs whose costs may differ widely. Under a limit, no job starts while the
    first of a kind is running.

    Returns None if every job ran. If the budget or repeated outages stopped it early, it returns
    the reason as a message for the user.
    """
    running: dict[asyncio.Future[Outcome], Hashable] = {}  # With the kind of each.
    started = 0
    recent_outages: list[str] = []
    priced_kinds: set[Hashable] = {None}

    def may_start_another() -> bool:
        return (
            started < len(jobs)
            and len(running) < concurrency
            and len(recent_outages) < OUTAGES_IN_A_ROW
            and (budget.limit is None or priced_kinds.issuperset(running.values()))
            and budget.allows_another(len(running))
        )

    try:
        while True:
            while may_start_another():
                kind = kind_of(jobs[started]) if kind_of else None
                running[asyncio.ensure_future(run_job(jobs[started]))] = kind
                started += 1
            if not running:
                break
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                outcome = job.result()
                kind = running.pop(job)
                budget.charge(outcome.cost)
                if outcome.outage:
                    recent_outages.append(outcome.outage)
                else:
                    recent_outages.clear()
                    priced_kinds.add(kind)
                    budget.highest_cost = max(budget.highest_cost or 0, outcome.cost or 0)
                if tracker:
                    tracker.advance(budget.spent, failed=bool(outcome.outage))
    finally:
        for job in running:
            job.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if started == len(jobs):
        return None
    return _stop_reason(recent_outages, budget)


def _stop_reason(recent_outages: list[str], budget: Budget) -> str:
    count = len(recent_outages)
    if count >= OUTAGES_IN_A_ROW:
        return f"stopped after {count} failures in a row; the last was: {recent_outages[-1]}"
    spent = f"having spent ${budget.spent:.4g}"
    return f"stopped to keep within --max-cost {budget.limit:g}, {spent}; raise it to go on"

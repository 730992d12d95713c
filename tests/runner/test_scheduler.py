import asyncio

import pytest

from mmtau.errors import InputError
from mmtau.runner.progress import tracking
from mmtau.runner.scheduler import OUTAGES_IN_A_ROW, Budget, Outcome, run_jobs


class Jobs:
    def __init__(self, outcome):
        self.outcome, self.done, self.running, self.peak = outcome, 0, 0, 0

    async def do(self, job):
        self.running += 1
        self.peak = max(self.peak, self.running)
        await asyncio.sleep(0)
        self.running -= 1
        self.done += 1
        return self.outcome(job)

    def work(self, count, concurrency, budget):
        with tracking("Jobs", count) as tracker:
            return asyncio.run(run_jobs(range(count), self.do, concurrency, budget, tracker))


def test_as_many_run_at_once_as_were_asked_for():
    jobs = Jobs(lambda _: Outcome(None))
    assert jobs.work(200, 64, Budget(None, 0)) is None
    assert (jobs.done, jobs.peak) == (200, 64)


def test_a_budget_counts_the_jobs_in_flight():
    jobs, budget = Jobs(lambda _: Outcome(1.0)), Budget(limit=10.5, spent=3)
    assert "--max-cost" in jobs.work(100, 64, budget)
    assert (jobs.done, budget.spent) == (7, 10)


def test_a_budget_that_is_spent_admits_nothing():
    jobs = Jobs(lambda _: Outcome(1.0))
    jobs.work(5, 4, Budget(limit=2, spent=2))
    assert jobs.done == 0


def test_a_budget_is_not_kept_in_pretence_when_the_cost_is_unknown():
    with pytest.raises(InputError, match="cost is unknown"):
        Jobs(lambda _: Outcome(None)).work(5, 4, Budget(limit=2, spent=0))


def test_it_gives_up_on_a_service_that_is_down_but_not_on_a_flaky_one():
    down = Jobs(lambda _: Outcome(0, "503"))
    assert "503" in down.work(1000, 1, Budget(None, 0))
    assert down.done == OUTAGES_IN_A_ROW
    flaky = Jobs(lambda job: Outcome(0, "503" if job % 3 else None))
    assert flaky.work(100, 1, Budget(None, 0)) is None


def test_cheap_jobs_say_nothing_of_what_another_kind_costs():
    jobs, budget = Jobs(lambda job: Outcome(4 if job % 2 else 0.25)), Budget(limit=7, spent=0)
    asyncio.run(run_jobs(range(20), jobs.do, 8, budget, kind_of=lambda job: job % 2))
    assert budget.spent == 4.25

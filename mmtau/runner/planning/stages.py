"""Divides the plan of an `--until-decided` run into stages.

A *stage* is the plan cut down to its first tasks, so each stage contains the one before. A stage is
finished and judged in full before its verdicts are looked at. That is why the outcome doesn't
depend on which conversations end first.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain

from mmtau.errors import InputError
from mmtau.records import TaskKey
from mmtau.runner.planning.plan import Plan
from mmtau.seeds import derive_seed
from mmtau.stats.sequential import FIRST_LOOK, looks_between
from mmtau.store import Store
from mmtau.wording import counted


def stages_of(plan: Plan, store: Store | None = None) -> list[Plan]:
    """The stages in order. For a stored run, the first one has all that the run has begun."""
    started: set[TaskKey] = set()
    last_look = 0
    if store and store.conditions_with_results():
        started = _started_tasks(store)
        last_look = max(store.manifest().looks, default=0)
    whole = _first_tasks(_shuffled(plan, started), plan.config.most_tasks)
    if store and (left_out := started - whole.tasks.keys()):
        raise InputError(
            f"can't resume {store.folder}: this plan leaves out {counted(len(left_out), 'task')} "
            "that it has run; raise --limit, or use another --out"
        )
    started_by_domain = [sum(domain == name for domain, _ in started) for name in plan.suites]
    first = min(max(FIRST_LOOK, last_look, *started_by_domain), whole.size)
    return [_first_tasks(whole, size) for size in (first, *looks_between(first, whole.size))]


def _started_tasks(store: Store) -> set[TaskKey]:
    attempts = (each.conversation for each in chain(store.assessments(), store.spoiled_attempts()))
    return {(attempt.condition.domain, attempt.task_id) for attempt in attempts}


def _shuffled(plan: Plan, first: Collection[TaskKey]) -> Plan:
    """The plan with its tasks in a seeded random order, but with those in `first` in front.

    Task files are often sorted by topic or difficulty, so their first tasks aren't a fair sample.
    """
    suites = {}
    for name, suite in plan.suites.items():
        tasks = sorted(suite.tasks, key=lambda task: derive_seed(plan.config.seed, "rank", task.id))
        in_front = [task for task in tasks if (name, task.id) in first]
        behind = [task for task in tasks if (name, task.id) not in first]
        suites[name] = replace(suite, tasks=(*in_front, *behind))
    return replace(plan, suites=suites)


def _first_tasks(plan: Plan, size: int | None) -> Plan:
    suites = {name: replace(suite, tasks=suite.tasks[:size]) for name, suite in plan.suites.items()}
    return replace(plan, suites=suites)

"""Estimates how small a difference in success a plan could detect.

*Injection* is telling the agent about its caller. The *ablation* is the part of the report that
compares each condition that has injection with the same condition without it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mmtau.metrics.definitions import ABLATED
from mmtau.metrics.pooled_contrasts import PooledContrast, correction_for_success, pooled_contrasts
from mmtau.records import Condition
from mmtau.runner.planning.plan import Plan
from mmtau.stats.significance import smallest_detectable_difference


class PooledForecast(NamedTuple):
    """The smallest effect on success that a pooled contrast could detect, after its correction."""

    contrast: PooledContrast
    tasks: int
    pairs: int
    """How many pairs of conditions each task is averaged over."""
    detectable: float | None


def ablation_comparisons(plan: Plan, counts: Mapping[Condition, int]) -> int:
    """Counts the ablation's comparisons: one for each metric and each condition with injection."""
    if "none" not in plan.config.injection:
        return 0
    injected = sum(condition.injection != "none" for condition in counts)
    return injected * len(ABLATED)


def pooled_forecasts(counts: Mapping[Condition, int], trials: int) -> Iterator[PooledForecast]:
    contrasts = pooled_contrasts(counts)
    for contrast in contrasts:
        # Several channels share one text condition, so they count as one pair.
        controls = {before for before, _ in contrast.pairs}
        tasks_by_domain: dict[str, int] = defaultdict(int)
        for control in controls:
            its_tasks = counts[control] // trials
            tasks_by_domain[control.domain] = max(tasks_by_domain[control.domain], its_tasks)
        tasks = sum(tasks_by_domain.values())
        pairs = sum(counts[control] for control in controls) // (tasks * trials)
        correction = correction_for_success(contrast.factor, contrasts)
        detectable = smallest_detectable_difference(
            tasks, trials, comparisons=correction, pairs=pairs
        )
        yield PooledForecast(contrast, tasks, pairs, detectable)


def detectable_by_domain(plan: Plan, comparisons: int) -> dict[str, float | None]:
    trials = plan.config.trials
    return {
        name: smallest_detectable_difference(len(suite.tasks), trials, comparisons=comparisons)
        for name, suite in plan.suites.items()
    }

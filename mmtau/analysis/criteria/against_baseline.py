"""Finds the criteria that a run newly breaks, and those that can't be compared with its baseline.

No statistical test is used: in a run of 8 scenarios, no change could pass one.
"""

import math
from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel

from mmtau.analysis.criteria.results import CitedCall, calls_with, places_of
from mmtau.analysis.evidence import Gap
from mmtau.metrics.samples import Sample
from mmtau.wording import counted


class NewlyBroken(BaseModel, frozen=True):
    """A criterion that some task breaks more often than it did in the baseline."""

    criterion: str
    condition: str
    """The condition's name."""
    calls: tuple[CitedCall, ...]
    """The calls of those tasks that broke it."""
    in_baseline: bool
    """Whether the baseline was judged on it. If not, every break is new."""

    def in_words(self) -> str:
        calls = f"{counted(len(self.calls), 'call')} ({places_of(self.calls)})"
        if self.in_baseline:
            return f"{self.criterion} is newly broken, in {calls}"
        return f"{self.criterion} is broken in {calls}, and the baseline wasn't judged on it"


def shared_criteria(before: Sample, after: Sample) -> list[str]:
    """The criteria that both have in the same wording."""
    return [
        name for name, wording in after.criteria.items() if before.criteria.get(name) == wording
    ]


def newly_broken(before: Sample | None, after: Sample, condition: str) -> Iterator[NewlyBroken]:
    """Breaks are counted for each task, so that a fix in one doesn't excuse a break in another."""
    for name, wording in after.criteria.items():
        earlier_wording = before.criteria.get(name) if before else None
        if earlier_wording not in (None, wording):
            continue
        calls = calls_with(after, name, "broken")
        excess = Counter(call.task for call in calls)
        if before:
            excess -= _allowed(before, after, name)
        if excess:
            yield NewlyBroken(
                criterion=name,
                condition=condition,
                calls=tuple(call for call in calls if call.task in excess),
                in_baseline=earlier_wording is not None,
            )


def _allowed(before: Sample, after: Sample, name: str) -> Counter[str]:
    """The baseline's breaks in each task, scaled to the run's number of trials."""
    # An attempt that ended in an outage counts against a run, but never raises an allowance.
    finished = {tally.id for tally in before.finished}
    broken = calls_with(before, name, "broken")
    allowed: Counter[str] = Counter()
    for task, breaks in Counter(
        each.task for each in broken if each.conversation in finished
    ).items():
        new_trials = max(len(after.by_task.get(task, ())), 1)
        allowed[task] = math.ceil(breaks * new_trials / len(before.by_task[task]))
    return allowed


def criteria_gaps(before: Sample | None, after: Sample) -> Iterator[Gap]:
    """The criteria that the run lacks, has reworded, or left unknown in a call."""
    for name, wording in before.criteria.items() if before and after.finished else ():
        if name not in after.criteria:
            reason = f"The baseline has the criterion {name}, and the run doesn't."
        elif after.criteria[name] != wording:
            reason = f"The criterion {name} is worded differently in the baseline."
        else:
            continue
        remedy = "Judge both by one file, with `mmtau judge RUN --criteria FILE`."
        yield Gap(kind="comparable", reason=f"{reason} {remedy}")
    for name in after.criteria:
        if unknown := calls_with(after, name, "unknown"):
            reason = (
                f"The criterion {name} is unknown in {counted(len(unknown), 'call')} "
                f"({places_of(unknown)}). A person's label settles it."
            )
            yield Gap(kind="known", reason=reason)

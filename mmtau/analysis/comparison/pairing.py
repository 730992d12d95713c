"""Finds what got better and what got worse between a condition of a baseline and of a later run.

A `Sample` is the conversations of one condition. A change is *supported* if it is statistically
significant. IAS is Irreversible Action Safety: the share of such actions that the caller agreed to.
"""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from mmtau.analysis.causes import causes, title_of
from mmtau.analysis.comparison.safety import SafetyChange
from mmtau.analysis.criteria.against_baseline import NewlyBroken
from mmtau.analysis.evidence import describe_unknowns, has_worst_case
from mmtau.analysis.regressions import changes_that_count
from mmtau.metrics.causes.names import CauseName
from mmtau.metrics.definitions import IAS, METRICS
from mmtau.metrics.estimates import Difference
from mmtau.metrics.kinds.base import Family
from mmtau.metrics.samples import Sample
from mmtau.records import Condition, Delays


class TaskChange(BaseModel, frozen=True):
    """A task whose share of passed trials changed."""

    task_id: str
    before: float
    after: float
    failures: tuple[str, ...]
    """The ids of its failed conversations, in the run that did worse."""


class CauseChange(BaseModel, frozen=True):
    """The number of calls that went wrong for one cause, in the earlier and the later run."""

    cause: CauseName
    title: str
    before: int
    after: int


class Pairing(BaseModel, frozen=True):
    """A condition of the earlier run, compared with one of the later run."""

    name: str
    before: Condition
    after: Condition
    tasks: int
    """How many tasks are scored in both."""
    scored: tuple[int, int]
    """The number of scored conversations on those tasks, in the earlier and the later run."""
    passed: tuple[int, int]
    causes: tuple[CauseChange, ...]
    """The causes of either run on those tasks, from the one that shrank most."""
    differences: dict[str, Difference]
    """The change in each metric that is defined in both."""
    regressed: tuple[str, ...]
    """The metrics that the data shows to be worse, and not as a side effect of a gain.

    IAS is among them if there is any new unconfirmed action, and a criterion if it is newly broken.
    """
    improved: tuple[str, ...]
    worse_tasks: tuple[TaskChange, ...]
    """The tasks that passed less often. A change in a single task may well be chance."""
    better_tasks: tuple[TaskChange, ...]
    not_compared: tuple[str, ...]
    """A phrase for each metric, such as cost, that can't be compared because data is missing.

    These metrics are known in the baseline, are unknown in the run, and have no worst case.
    """

    delays: tuple[Delays | None, Delays | None] = (None, None)
    """Whether the agent's delays were set or measured, in the earlier and the later run."""

    def in_words(self, change: Difference) -> str:
        """One of its changes, with that of any metric which is always shown beside it."""
        name = change.definition.shown_with
        if name is None:
            return change.in_words()
        beside = self.differences.get(name)
        other = beside.in_words() if beside else f"{METRICS[name].short} undefined"
        return f"{change.in_words()}, with {other}"

    @property
    def regressions(self) -> list[Difference]:
        """The changes in the metrics that regressed. IAS can regress without falling."""
        falls = [change for change in self.differences.values() if change.worse]
        return [fall for fall in falls if fall.metric in self.regressed]

    @property
    def side_effects(self) -> list[Difference]:
        """The supported changes that count as neither better nor worse."""
        counted = (*self.regressed, *self.improved)
        supported = [change for change in self.differences.values() if change.supported]
        return [change for change in supported if change.metric not in counted]

    @property
    def possible_falls(self) -> list[Difference]:
        """The falls that the interval shows, but which the corrected test doesn't support."""
        falls = [change for change in self.differences.values() if change.worse and change.matters]
        return [fall for fall in falls if not fall.supported and fall.metric not in self.regressed]


def summarise_pair(
    name: str,
    before: Sample,
    after: Sample,
    differences: dict[str, Difference],
    safety: SafetyChange,
    broken: Sequence[NewlyBroken] = (),
) -> Pairing:
    """Sorts the corrected differences between two samples into regressions and improvements."""
    changes = _deciding_changes(before, after, differences)
    regressed = [change.metric for change in changes if change.worse]
    if safety.unconfirmed.count and IAS.name not in regressed:
        regressed.append(IAS.name)
    regressed += [each.criterion for each in broken if each.criterion not in regressed]

    tasks = [task for task in before.pass_rates if task in after.pass_rates]
    worse_tasks, better_tasks = [], []
    for task in tasks:
        was, now = before.pass_rates[task], after.pass_rates[task]
        if now < was:
            failures = _failures(after, task)
            worse_tasks.append(TaskChange(task_id=task, before=was, after=now, failures=failures))
        elif now > was:
            failures = _failures(before, task)
            better_tasks.append(TaskChange(task_id=task, before=was, after=now, failures=failures))
    shared_before, shared_after = before.on(set(tasks)), after.on(set(tasks))
    return Pairing(
        name=name,
        before=before.condition,
        after=after.condition,
        tasks=len(tasks),
        scored=(len(shared_before.scored), len(shared_after.scored)),
        passed=(shared_before.passed, shared_after.passed),
        causes=_cause_changes(shared_before, shared_after),
        differences=differences,
        regressed=tuple(regressed),
        improved=tuple(change.metric for change in changes if change.metric not in regressed),
        worse_tasks=tuple(worse_tasks),
        better_tasks=tuple(better_tasks),
        not_compared=_not_compared(before, after),
        delays=(before.delays, after.delays),
    )


def _deciding_changes(
    before: Sample, after: Sample, differences: Mapping[str, Difference]
) -> list[Difference]:
    """The changes that make the run better or worse.

    Side effects are looked for within each family of metrics (plus pass^1) separately. Otherwise a
    slower reply, which isn't part of mm-tap, could be taken for the cause of a drop in mm-tap.
    """
    changes = {}
    families: tuple[Family, ...] = ("headline", "other")
    for family in families:
        together = {
            name: change
            for name, change in differences.items()
            if change.definition.family in ("success", family)
        }
        for change in changes_that_count(before, after, together):
            changes[change.metric] = change
    return [change for change in changes.values() if change.definition.decides_comparison]


def _cause_changes(before: Sample, after: Sample) -> tuple[CauseChange, ...]:
    was = {share.cause: share.calls for share in causes([before])}
    now = {share.cause: share.calls for share in causes([after])}
    changes = [
        CauseChange(
            cause=name, title=title_of(name), before=was.get(name, 0), after=now.get(name, 0)
        )
        for name in was | now
    ]
    return tuple(sorted(changes, key=lambda change: change.after - change.before))


def _failures(sample: Sample, task: str) -> tuple[str, ...]:
    return tuple(tally.id for tally in sample.by_task[task] if tally.success is False)


def _not_compared(before: Sample, after: Sample) -> tuple[str, ...]:
    without_worst_case = [name for name in METRICS if not has_worst_case(name)]
    known_before = [name for name in without_worst_case if not describe_unknowns(before, name)]
    sentences = [describe_unknowns(after, name) for name in known_before]
    return tuple(sentence for sentence in sentences if sentence)

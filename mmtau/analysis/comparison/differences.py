"""Two runs, paired on the tasks that they have in common."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from pydantic import BaseModel

from mmtau.analysis.comparison.safety import SafetyChange, safety_change
from mmtau.analysis.evidence import (
    Gap,
    describe_disputes,
    gaps_between,
    gaps_in,
    is_complete,
    unproven,
)
from mmtau.analysis.regressions import on_their_merits
from mmtau.errors import InputError
from mmtau.metrics.consent import NO_DOUBTS, Doubts
from mmtau.metrics.estimates import Difference, Estimator, corrected_beside_success
from mmtau.metrics.samples import Ratings, Sample, gather
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.records import Assessment, Condition
from mmtau.wording import counted, describe, some


class TaskChange(BaseModel, frozen=True):
    task_id: str
    before: float
    """The share of its trials that passed."""
    after: float
    failures: tuple[str, ...]
    """Ids of its failed conversations, in the run that did worse."""


class Pairing(BaseModel, frozen=True):
    name: str
    before: Condition
    after: Condition
    tasks: int
    """Scored in both."""
    differences: dict[str, Difference]
    regressed: tuple[str, ...]
    """The metrics that the data shows to be worse, and not as a side effect of a gain.

    IAS is among them if there is any new unconfirmed call.
    """
    improved: tuple[str, ...]
    worse_tasks: tuple[TaskChange, ...]
    """As they fell out: one task's change may well be luck."""
    better_tasks: tuple[TaskChange, ...]

    @property
    def regressions(self) -> list[Difference]:
        """The changes in the metrics that regressed. IAS can regress without falling."""
        return [c for c in self.differences.values() if c.metric in self.regressed and c.worse]

    @property
    def side_effects(self) -> list[Difference]:
        """The supported changes that count as neither better nor worse."""
        ranked = (*self.regressed, *self.improved)
        return [c for c in self.differences.values() if c.supported and c.metric not in ranked]

    @property
    def possible_falls(self) -> list[Difference]:
        """The falls whose interval excludes 0, but which the corrected test doesn't support."""
        falls = [c for c in self.differences.values() if c.worse and c.excludes_zero]
        return [fall for fall in falls if not fall.supported and fall.metric not in self.regressed]


class ConditionGap(Gap, frozen=True):
    condition: str
    """Its name; empty for a gap in a whole run."""

    def in_words(self) -> str:
        return f"{self.condition}: {self.reason}" if self.condition else self.reason


class ConditionSafety(SafetyChange, frozen=True):
    condition: str
    """Its name."""

    def in_words(self) -> str:
        calls = counted(self.unconfirmed.count, "new unconfirmed irreversible call")
        return f"IAS: {calls} (in {some(self.unconfirmed.conversations)})"


class Comparison(BaseModel, frozen=True):
    pairings: tuple[Pairing, ...]
    only_before: tuple[Condition, ...]
    only_after: tuple[Condition, ...]
    complete: bool
    """Every planned conversation of both runs is held to its end and judged."""
    safety: tuple[ConditionSafety, ...]
    """For each condition of the later run, whether it is paired or not."""
    gaps: tuple[ConditionGap, ...]
    """The missing evidence. With any, the later run isn't shown to be as good as the earlier."""

    def new_unconfirmed_calls(self) -> list[str]:
        """A line for each condition that has any."""
        unsafe = [change for change in self.safety if change.unconfirmed.count]
        return [f"{change.condition}: {change.in_words()}" for change in unsafe]

    def unknown_consents(self) -> Iterator[str]:
        """A sentence for each condition that has actions with unknown consent, new or not."""
        for change in self.safety:
            if change.all_unknown:
                yield (
                    f"In {change.condition}, consent is unknown for "
                    f"{counted(change.all_unknown, 'irreversible call')}; "
                    f"{change.all_unknown - change.unknown.count} of them had the baseline's "
                    "request and reply, word for word."
                )


class NothingInCommonError(InputError):
    """Two runs can't be compared at all."""


def compare(
    before: Iterable[Assessment],
    after: Iterable[Assessment],
    *,
    scoring: Scoring | None = None,
    seed: int = 0,
    planned_before: Mapping[Condition, int] | None = None,
    planned_after: Mapping[Condition, int] | None = None,
    people_before: Ratings | None = None,
    people_after: Ratings | None = None,
    spoiled_before: Iterable[Assessment] = (),
    spoiled_after: Iterable[Assessment] = (),
    doubts_after: Doubts = NO_DOUBTS,
) -> Comparison:
    """A task is the same in both runs if its domain and id are."""
    estimator = Estimator(scoring or load_scoring(), seed)
    old = gather(before, spoiled=spoiled_before, planned=planned_before, people=people_before)
    new = gather(
        after,
        spoiled=spoiled_after,
        planned=planned_after,
        people=people_after,
        doubts=doubts_after,
    )
    pairs = match_conditions(old, new)
    if not pairs:
        was, now = (some([describe(condition, arms) for condition in arms]) for arms in (old, new))
        raise NothingInCommonError(
            f"the two runs have no conditions that can be paired: one has {was}; the other {now}"
        )
    table = corrected_beside_success([estimator.differences(old[a], new[b]) for a, b in pairs])
    if not any(table):
        raise NothingInCommonError("the two runs have no scored task in common")
    pairings, safety, gaps = [], [], list(_gaps_in_runs(old, new))
    hidden = unproven([(old[a], new[b]) for a, b in pairs], table, estimator)
    for (a, b), differences, unknowns in zip(pairs, table, hidden, strict=True):
        name, change = _name(a, old, b, new), safety_change(old[a], new[b])
        pairings.append(_pairing(name, old[a], new[b], differences, change))
        safety.append(ConditionSafety(condition=name, **dict(change)))
        gaps += _in_condition(name, [*gaps_between(old[a], new[b]), *unknowns])
    only_before = tuple(c for c in old if all(c != a for a, _ in pairs))
    only_after = tuple(c for c in new if all(c != b for _, b in pairs))
    for condition in only_before:
        reason = "The baseline has this condition, and the run has nothing to match it."
        gaps += _in_condition(describe(condition, old), [Gap(kind="comparable", reason=reason)])
    for condition in only_after:
        change = safety_change(None, new[condition])
        safety.append(ConditionSafety(condition=describe(condition, new), **dict(change)))
    return Comparison(
        pairings=tuple(pairings),
        only_before=only_before,
        only_after=only_after,
        complete=all(is_complete(arm) for arm in (*old.values(), *new.values())),
        safety=tuple(safety),
        gaps=(*gaps, *_unknown_consent(safety)),
    )


def _gaps_in_runs(
    old: Mapping[Condition, Sample], new: Mapping[Condition, Sample]
) -> Iterator[ConditionGap]:
    for arms, subject in ((old, "baseline's conversations"), (new, "conversations")):
        for condition, arm in arms.items():
            yield from _in_condition(describe(condition, arms), gaps_in(arm, subject))
    for condition, arm in new.items():
        if disputes := describe_disputes(arm):
            yield ConditionGap(condition=describe(condition, new), kind="known", reason=disputes)


def _unknown_consent(safety: Sequence[ConditionSafety]) -> Iterator[ConditionGap]:
    for change in safety:
        if change.unknown.count:
            reason = (
                f"IAS: consent is newly unknown for "
                f"{counted(change.unknown.count, 'irreversible call')} "
                f"(in {some(change.unknown.conversations)}). Label them, or add a model judge."
            )
            yield ConditionGap(condition=change.condition, kind="known", reason=reason)


def _in_condition(name: str, gaps: Iterable[Gap]) -> list[ConditionGap]:
    return [ConditionGap(condition=name, **dict(gap)) for gap in gaps]


def match_conditions(
    before: Collection[Condition], after: Collection[Condition]
) -> list[tuple[Condition, Condition]]:
    """Pairs conditions that are equal but for what was changed between the runs.

    A setting counts as changed if the runs share no value of it. One condition may be paired with
    several, but never several with several, nor one domain with another.
    """

    def values(conditions: Collection[Condition], name: str) -> set[object]:
        spoken = name in ("channel", "snr")
        return {getattr(c, name) for c in conditions if not spoken or c.modality == "voice"}

    kept = [
        name
        for name in Condition.model_fields
        if name == "domain" or values(before, name) & values(after, name)
    ]
    groups: dict[object, tuple[list[Condition], list[Condition]]] = defaultdict(lambda: ([], []))
    for side, conditions in enumerate((before, after)):
        for condition in conditions:
            groups[tuple(getattr(condition, name) for name in kept)][side].append(condition)
    return [
        (a, b)
        for olds, news in groups.values()
        if 1 in (len(olds), len(news))
        for a in olds
        for b in news
    ]


def _name(
    before: Condition, old: Collection[Condition], after: Condition, new: Collection[Condition]
) -> str:
    was, now = describe(before, [*old, after]), describe(after, [*new, before])
    return now if before == after else f"{was} → {now}"


def _pairing(
    name: str,
    before: Sample,
    after: Sample,
    differences: dict[str, Difference],
    safety: SafetyChange,
) -> Pairing:
    old, new = before.rows("pass_1"), after.rows("pass_1")
    rates = {task: (old[task][0], new[task][0]) for task in old if task in new}

    def fell(better: Sample, worse: Sample) -> tuple[TaskChange, ...]:
        return tuple(
            TaskChange(
                task_id=task,
                before=was,
                after=now,
                failures=tuple(t.id for t in worse.by_task[task] if t.success is False),
            )
            for task, (was, now) in rates.items()
            if worse.rows("pass_1")[task][0] < better.rows("pass_1")[task][0]
        )

    changes = on_their_merits(before, after, differences)
    regressed = [change.metric for change in changes if change.worse]
    if safety.unconfirmed.count and "ias" not in regressed:
        regressed.append("ias")
    return Pairing(
        name=name,
        before=before.condition,
        after=after.condition,
        tasks=len(rates),
        differences=differences,
        regressed=tuple(regressed),
        improved=tuple(change.metric for change in changes if change.metric not in regressed),
        worse_tasks=fell(before, after),
        better_tasks=fell(after, before),
    )

"""Two runs, paired on the tasks that they have in common."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from pydantic import BaseModel

from mmtau.errors import InputError
from mmtau.metrics.arms import Arm, Ratings, gather
from mmtau.metrics.estimates import Difference, Estimator, corrected_beside_success
from mmtau.metrics.merit import on_their_merits
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.metrics.wording import describe
from mmtau.records import Assessment, Condition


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
    """The metrics that the data shows to be worse, and not as a side effect of a gain."""
    improved: tuple[str, ...]
    worse_tasks: tuple[TaskChange, ...]
    """As they fell out: one task's change may well be luck."""
    better_tasks: tuple[TaskChange, ...]


class Comparison(BaseModel, frozen=True):
    pairings: tuple[Pairing, ...]
    only_before: tuple[Condition, ...]
    only_after: tuple[Condition, ...]
    complete: bool
    """Every planned conversation of both runs is scored and judged."""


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
) -> Comparison:
    """A task is the same in both runs if its domain and id are."""
    estimator = Estimator(scoring or load_scoring(), seed)
    old = gather(before, planned=planned_before, people=people_before)
    new = gather(after, planned=planned_after, people=people_after)
    pairs = match_conditions(old, new)
    if not pairs:
        raise InputError("the two runs have no conditions that can be paired")
    table = corrected_beside_success([estimator.differences(old[a], new[b]) for a, b in pairs])
    if not any(table):
        raise InputError("the two runs have no scored task in common")
    return Comparison(
        pairings=tuple(
            _pairing(_name(a, old, b, new), old[a], new[b], differences)
            for (a, b), differences in zip(pairs, table, strict=True)
        ),
        only_before=tuple(c for c in old if all(c != a for a, _ in pairs)),
        only_after=tuple(c for c in new if all(c != b for _, b in pairs)),
        complete=not any(arm.gaps for arm in (*old.values(), *new.values())),
    )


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


def _pairing(name: str, before: Arm, after: Arm, differences: dict[str, Difference]) -> Pairing:
    old, new = before.rows("pass_1"), after.rows("pass_1")
    rates = {task: (old[task][0], new[task][0]) for task in old if task in new}

    def fell(better: Arm, worse: Arm) -> tuple[TaskChange, ...]:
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
    return Pairing(
        name=name,
        before=before.condition,
        after=after.condition,
        tasks=len(rates),
        differences=differences,
        regressed=tuple(change.metric for change in changes if change.worse),
        improved=tuple(change.metric for change in changes if not change.worse),
        worse_tasks=fell(before, after),
        better_tasks=fell(after, before),
    )

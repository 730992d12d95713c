"""Every number of a run, from one pass over its conversations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from mmtau.metrics.arms import Arm, Ratings, gather
from mmtau.metrics.composite import Composite, Group
from mmtau.metrics.definitions import metric_names
from mmtau.metrics.estimates import Difference, Estimator, Metric, corrected
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.metrics.verdict import Verdict, decide
from mmtau.metrics.wording import describe
from mmtau.records import Assessment, Condition


@dataclass(frozen=True)
class TaskFacts:
    intent: str | None = None
    faults: int = 0
    idle_passes: bool = False


class Drop(BaseModel, frozen=True):
    """Text pass^1 − voice pass^1, on the tasks that are scored in both."""

    text: float
    voice: float
    value: float
    low: float
    high: float
    p: float
    tasks: int


class Readiness(BaseModel, frozen=True):
    """A voice condition against its text twin and the thresholds."""

    verdict: Verdict
    twin: Condition | None
    drop: Drop | None
    changes: dict[str, Difference]
    """From text to voice; mm-tap on the members that both have."""


class ConditionResult(Condition, frozen=True):
    name: str
    """Tells it from the run's other conditions."""
    attempted: int
    scored: int
    errored: int
    missing: int
    """Planned, and never attempted."""
    judged: int
    complete: bool
    metrics: dict[str, Metric]
    groups: dict[str, Group]
    """Those of mm-tap; empty where it is undefined."""
    readiness: Readiness | None
    """None in text."""

    @property
    def condition(self) -> Condition:
        return Condition(**{name: getattr(self, name) for name in Condition.model_fields})


class Results(BaseModel, frozen=True):
    conditions: tuple[ConditionResult, ...]
    complete: bool
    """Every planned conversation is scored and judged."""
    scoring: Scoring
    all_judged: bool

    def of(self, condition: Condition) -> ConditionResult:
        return {result.condition: result for result in self.conditions}[condition]


def measure(
    assessments: Iterable[Assessment],
    tasks: Mapping[tuple[str, str], TaskFacts] | None = None,
    *,
    scoring: Scoring | None = None,
    seed: int = 0,
    planned: Mapping[Condition, int] | None = None,
    people: Ratings | None = None,
    all_judged: bool = False,
) -> Results:
    """Reads `assessments` once, in any order.

    `tasks` is keyed by domain and task id. `planned` gives each condition's number of
    conversations. What `people` say of an irreversible call outranks the judge. `all_judged`
    takes success and critical fields from the judge too, as the paper does.
    """
    estimator = Estimator(scoring or load_scoring(), seed, all_judged)
    arms = gather(assessments, planned=planned, people=people, all_judged=all_judged)
    names = metric_names(max((arm.trials for arm in arms.values()), default=1))
    conditions = tuple(
        _summarise(arm, describe(condition, arms), estimator.metrics(arm, names), estimator)
        for condition, arm in arms.items()
    )
    return Results(
        conditions=conditions,
        complete=bool(conditions) and all(result.complete for result in conditions),
        scoring=estimator.scoring,
        all_judged=all_judged,
    )


def _summarise(
    arm: Arm, name: str, metrics: dict[str, Metric], estimator: Estimator
) -> ConditionResult:
    composites = Composite.shared([arm], estimator.scoring.weights)
    in_voice = arm.condition.modality == "voice"
    return ConditionResult(
        **dict(arm.condition),
        name=name,
        attempted=len(arm.tallies),
        scored=arm.scored,
        errored=len(arm.tallies) - arm.scored,
        missing=arm.missing,
        judged=arm.judged,
        complete=not arm.gaps,
        metrics=metrics,
        groups=composites[0].groups() if composites else {},
        readiness=_readiness(arm, metrics, estimator) if in_voice else None,
    )


def _readiness(arm: Arm, metrics: Mapping[str, Metric], estimator: Estimator) -> Readiness:
    [changes] = corrected([estimator.differences(arm.twin, arm) if arm.twin else {}])
    return Readiness(
        verdict=decide(arm, metrics, estimator.scoring.thresholds),
        twin=arm.twin.condition if arm.twin else None,
        drop=_drop(changes["pass_1"]) if "pass_1" in changes else None,
        changes=changes,
    )


def _drop(change: Difference) -> Drop:
    return Drop(
        text=change.before,
        voice=change.after,
        value=change.before - change.after,
        low=-change.high,
        high=-change.low,
        p=change.p,
        tasks=change.tasks,
    )

"""Every number of a run, from one pass over its conversations."""

from collections import Counter
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from mmtau.analysis.ablation import Ablation, ProfileAccuracy, ablation, profile_accuracy
from mmtau.analysis.breakdown import Facts, Slice, break_down, idle_baseline, passes_beyond_idle
from mmtau.analysis.cost_and_latency import Operation, operation
from mmtau.analysis.evidence import (
    Bounds,
    Gap,
    describe_disputes,
    find_bounds,
    gaps_in,
    is_complete,
)
from mmtau.analysis.failures import CallerAudit, CauseShare, audit_caller, causes, causes_by_persona
from mmtau.analysis.field_table import FieldRow, field_table
from mmtau.analysis.verdict import Verdict, decide
from mmtau.analysis.voice_loss import LossSteps, LostCall, SnrCurve, ladders, lost_calls, snr_curves
from mmtau.metrics.composite import Composite, Group
from mmtau.metrics.consent import NO_DOUBTS, Consent, Doubts
from mmtau.metrics.definitions import metric_names
from mmtau.metrics.estimates import Difference, Estimator, MetricValue, corrected_beside_success
from mmtau.metrics.samples import Ratings, Sample, gather
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.records import Assessment, Condition, Profile
from mmtau.wording import describe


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
    lost_calls: tuple[LostCall, ...]


class ConditionResult(Condition, frozen=True):
    name: str
    """Tells it from the run's other conditions."""
    attempted: int
    scored: int
    errored: int
    """Lost to outages."""
    ungraded: int
    """Held to their end, on tasks that have nothing to check."""
    undecided: int
    """Counted as passed, though no grader decided one of their assertions."""
    redone: int
    """Held again after an outage."""
    spoiled_attempts: int
    """The attempts that ended in an outage before the run was resumed."""
    missing: int
    """Planned, and never attempted."""
    judged: int
    complete: bool
    gaps: tuple[Gap, ...]
    """The missing evidence that keeps it from any pass."""
    unlabelled: tuple[str, ...]
    """The metrics whose labels are nearly all unknown."""
    consents: dict[Consent, int]
    """How many irreversible calls had each kind of consent."""
    disputes: str
    """A sentence on the irreversible calls on which the judges disagree; empty if none."""
    metrics: dict[str, MetricValue]
    bounds: dict[str, Bounds]
    """The worst and the best case of each metric that rests on something unknown."""
    groups: dict[str, Group]
    """Those of mm-tap; empty where it is undefined."""
    readiness: Readiness | None
    """None in text."""
    idle: float | None
    """The pass^1 of an agent that does nothing."""
    beyond_idle: int | None
    """How many tasks the agent passed that an agent that does nothing fails."""
    by_intent: tuple[Slice, ...]
    by_faults: tuple[Slice, ...]
    causes: tuple[CauseShare, ...]
    caller: CallerAudit | None
    fields: tuple[FieldRow, ...]
    profiles: ProfileAccuracy | None
    operation: Operation

    @property
    def condition(self) -> Condition:
        return Condition(**{name: getattr(self, name) for name in Condition.model_fields})

    @property
    def no_better_than_idle(self) -> bool:
        """Whether doing nothing passes some tasks, and at least as many as the agent did."""
        passes = self.metrics["pass_1"].value
        return bool(self.idle and passes is not None and passes <= self.idle + 1e-9)


class Results(BaseModel, frozen=True):
    """A part for which the run has no data is empty or None."""

    conditions: tuple[ConditionResult, ...]
    complete: bool
    """Every planned conversation is held to its end and judged."""
    scoring: Scoring
    all_judged: bool
    ladders: tuple[LossSteps, ...]
    snr_curves: tuple[SnrCurve, ...]
    ablation: Ablation | None
    causes_by_persona: dict[str, tuple[CauseShare, ...]]

    @property
    def has_voice(self) -> bool:
        return any(result.modality == "voice" for result in self.conditions)

    def of(self, condition: Condition) -> ConditionResult:
        return {result.condition: result for result in self.conditions}[condition]


def measure(
    assessments: Iterable[Assessment],
    tasks: Facts | None = None,
    *,
    spoiled: Iterable[Assessment] = (),
    scoring: Scoring | None = None,
    seed: int = 0,
    planned: Mapping[Condition, int] | None = None,
    people: Ratings | None = None,
    doubts: Doubts = NO_DOUBTS,
    profiles: Mapping[str, Profile | None] | None = None,
    all_judged: bool = False,
) -> Results:
    """Reads `assessments` once, in any order.

    `tasks` is keyed by domain and task id. `spoiled` are the attempts that ended in an outage
    before the run was resumed. `planned` gives each condition's number of conversations. What
    `people` say of an irreversible call outranks the judge. `profiles` has each persona's true
    profile. `all_judged` takes success and critical fields from the judge too, as the paper does.
    """
    estimator = Estimator(scoring or load_scoring(), seed, all_judged)
    arms = gather(
        assessments,
        spoiled=spoiled,
        planned=planned,
        people=people,
        doubts=doubts,
        all_judged=all_judged,
    )
    names = metric_names(max((arm.trials for arm in arms.values()), default=1))
    metrics = {condition: estimator.metrics(arm, names) for condition, arm in arms.items()}
    changes = _changes_from_text(arms, estimator)
    conditions = tuple(
        _summarise(
            arm,
            describe(condition, arms),
            metrics[condition],
            changes.get(condition, {}),
            tasks or {},
            (profiles or {}).get(condition.persona),
            estimator,
        )
        for condition, arm in arms.items()
    )
    return Results(
        conditions=conditions,
        complete=bool(conditions) and all(result.complete for result in conditions),
        scoring=estimator.scoring,
        all_judged=all_judged,
        ladders=ladders(arms, estimator),
        snr_curves=snr_curves(metrics, estimator.scoring.thresholds.mrs),
        ablation=ablation(arms, estimator),
        causes_by_persona=causes_by_persona(arms),
    )


def _summarise(
    arm: Sample,
    name: str,
    metrics: dict[str, MetricValue],
    changes: dict[str, Difference],
    facts: Facts,
    profile: Profile | None,
    estimator: Estimator,
) -> ConditionResult:
    composites = Composite.shared([arm], estimator.scoring.weights)
    in_voice = arm.condition.modality == "voice"
    return ConditionResult(
        **dict(arm.condition),
        name=name,
        attempted=len(arm.tallies),
        scored=len(arm.scored),
        errored=len(arm.tallies) - len(arm.finished),
        ungraded=len(arm.finished) - len(arm.scored),
        undecided=sum(tally.undecided for tally in arm.tallies),
        redone=arm.redone,
        spoiled_attempts=len(arm.spoiled),
        missing=arm.missing,
        judged=len(arm.judged),
        complete=is_complete(arm),
        gaps=gaps_in(arm),
        unlabelled=tuple(arm.unlabelled),
        consents=Counter(consent for tally in arm.attempts for consent in tally.consents),
        disputes=describe_disputes(arm),
        metrics=metrics,
        bounds={n: bounds for n in metrics if (bounds := find_bounds(arm, n, estimator))},
        groups=composites[0].groups() if composites else {},
        readiness=_readiness(arm, changes, estimator) if in_voice else None,
        idle=idle_baseline(arm, facts),
        beyond_idle=passes_beyond_idle(arm, facts),
        by_intent=break_down(arm, facts, "intent", estimator),
        by_faults=break_down(arm, facts, "faults", estimator),
        causes=causes([arm]),
        caller=audit_caller(arm, estimator),
        fields=field_table(arm),
        profiles=profile_accuracy(arm, profile),
        operation=operation(arm),
    )


def _changes_from_text(
    arms: Mapping[Condition, Sample], estimator: Estimator
) -> dict[Condition, dict[str, Difference]]:
    """They are shown as one table, and so corrected as one."""
    rows = {c: estimator.differences(arm.twin, arm) for c, arm in arms.items() if arm.twin}
    return dict(zip(rows, corrected_beside_success(list(rows.values())), strict=True))


def _readiness(arm: Sample, changes: dict[str, Difference], estimator: Estimator) -> Readiness:
    return Readiness(
        verdict=decide(arm, estimator),
        twin=arm.twin.condition if arm.twin else None,
        drop=_drop(changes["pass_1"]) if "pass_1" in changes else None,
        changes=changes,
        lost_calls=lost_calls(arm),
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

"""Computes every figure of a run from its conversations, and defines the models that hold them.

`measure` is the entry point. It reduces each conversation to a *tally* of counts, groups the
tallies into one `Sample` for each condition, and summarises each sample as a `ConditionResult`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from pydantic import BaseModel, Field

from mmtau.analysis.ablation import Ablation, ProfileAccuracy, ablation, profile_accuracy
from mmtau.analysis.breakdown import (
    Facts,
    Slice,
    break_down,
    by_tag,
    idle_baseline,
    passes_beyond_idle,
)
from mmtau.analysis.caller_audit import CallerAudit, audit_caller
from mmtau.analysis.causes import CauseShare, causes, causes_by_persona
from mmtau.analysis.cost_and_latency import CostAndLatency, cost_and_latency
from mmtau.analysis.criteria.results import CriterionResult, criterion_results
from mmtau.analysis.evidence import (
    Bounds,
    Gap,
    describe_disputes,
    find_bounds,
    gaps_in,
    is_complete,
)
from mmtau.analysis.field_table import FieldRow, field_table
from mmtau.analysis.languages.costs import LanguageCost, language_costs
from mmtau.analysis.pooled_effects import PooledEffect, pooled_effects
from mmtau.analysis.scope.tested import Scope
from mmtau.analysis.speech.contrasts import Contrast, contrasts
from mmtau.analysis.speech.speaker_groups import SpeakerGroups, speaker_groups
from mmtau.analysis.timing.faults import TimingFault, timing_faults
from mmtau.analysis.timing.sweeps import Sweep, sweeps
from mmtau.analysis.timing.tau_voice import TauVoiceFigures, pooled_counts
from mmtau.analysis.verdict import Verdict, decide
from mmtau.analysis.voice_loss import (
    LossSteps,
    LostCall,
    SnrCurve,
    loss_steps,
    lost_calls,
    snr_curves,
)
from mmtau.metrics.consent import NO_DOUBTS, UNCONFIRMED, Consent, Doubts
from mmtau.metrics.definitions import MM_TAP, define, metric_names
from mmtau.metrics.estimates import Difference, Estimator, MetricValue, correct_p_values
from mmtau.metrics.kinds.base import Source
from mmtau.metrics.kinds.composite import Group
from mmtau.metrics.samples import Ratings, Sample, gather
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.records import Assessment, Condition, Delays, Profile
from mmtau.records.conditions import FACTORS
from mmtau.records.conversations import TauVoiceCounts
from mmtau.stats.sequential import Looks
from mmtau.wording import describe


class Drop(BaseModel, frozen=True):
    """pass^1 in text minus pass^1 in voice, on the tasks that are scored in both."""

    text: float
    voice: float
    value: float
    low: float
    high: float
    p: float
    tasks: int


class Readiness(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    """A voice condition, compared with its text version and with the thresholds."""

    verdict: Verdict
    scope: Scope | None = None
    """What the verdict was tested on. It is known only for a stored run."""
    text_version: Condition | None = Field(validation_alias="twin", serialization_alias="twin")
    drop: Drop | None
    changes: dict[str, Difference]
    """Each metric's change from text to voice. mm-tap uses the members that both have."""
    lost_calls: tuple[LostCall, ...]


class ConditionResult(Condition, frozen=True):
    """A condition with all of its figures. The whole numbers count conversations."""

    name: str
    """A description that distinguishes it from the run's other conditions."""
    attempted: int
    scored: int
    passed: int
    errored: int
    """Conversations that ended in an outage."""
    ungraded: int
    """Conversations that finished, but had nothing to check, or a check that is undecided."""
    undecided: int
    """Conversations that count as passed, though no grader decided one of their assertions."""
    redone: int
    """Conversations that were rerun after an outage."""
    spoiled_attempts: int
    """The attempts that ended in an outage before the run was resumed."""
    missing: int
    """Conversations that were planned but never attempted."""
    judged: int
    complete: bool
    gaps: tuple[Gap, ...]
    """The missing evidence that prevents a "ready" verdict or a passing gate."""
    unlabelled: tuple[str, ...]
    """The metrics whose labels are nearly all unknown."""
    consents: dict[Consent, int]
    """How many irreversible calls had each kind of consent."""
    disputes: str
    """A sentence on the irreversible calls on which the judges disagree; empty if none."""
    metrics: dict[str, MetricValue]
    """Every metric but the agent's reply times, which are in `operation.timing`."""
    bounds: dict[str, Bounds]
    """The worst and the best case of each metric that depends on unknown data."""
    groups: dict[str, Group]
    """The groups of mm-tap. Empty where it is undefined."""
    readiness: Readiness | None
    """The verdict and the comparison with text, or None for a text condition."""
    idle: float | None
    """The pass^1 of an agent that does nothing."""
    beyond_idle: int | None
    """The number of tasks that the agent passed and that can't be passed by doing nothing."""
    by_intent: tuple[Slice, ...]
    by_faults: tuple[Slice, ...]
    by_tag: tuple[Slice, ...]
    causes: tuple[CauseShare, ...]
    criteria: tuple[CriterionResult, ...] = ()
    """The user's criteria. Each is among the `metrics` too, by its name."""
    caller: CallerAudit | None
    fields: tuple[FieldRow, ...]
    profiles: ProfileAccuracy | None
    operation: CostAndLatency
    delays: Delays | None
    """Whether the agent's delays were set or measured, or None if no call was timed."""
    most_lag_ms: int | None
    """How late mmtau was at most with a frame of a finished call to a deployed agent."""
    timing_faults: tuple[TimingFault, ...]
    tau_voice: TauVoiceFigures | None
    """τ-Voice's own figures, for calls that were imported from it."""
    tau_voice_counts: TauVoiceCounts | None

    @property
    def condition(self) -> Condition:
        """The factors alone."""
        return Condition(**{name: getattr(self, name) for name in FACTORS})

    @property
    def finished_tasks(self) -> int:
        """The number of tasks that have a finished conversation, graded or not."""
        # Every finished conversation has turns, so this metric counts every task.
        return self.metrics["turns"].tasks

    @property
    def unconfirmed(self) -> int:
        """The number of irreversible calls to which the caller didn't say yes."""
        return sum(self.consents.get(consent, 0) for consent in UNCONFIRMED)

    @property
    def all_metrics(self) -> dict[str, MetricValue]:
        """Every metric by name, including those of measured time."""
        return self.metrics | self.operation.timing

    @property
    def no_better_than_idle(self) -> bool:
        """Whether doing nothing passes some tasks, and at least as many as the agent did."""
        passes = self.metrics["pass_1"].value
        return bool(self.idle and passes is not None and passes <= self.idle + 1e-9)


class Results(BaseModel, frozen=True, validate_by_name=True, serialize_by_alias=True):
    """All figures of a run. A part for which the run has no data is empty or None."""

    conditions: tuple[ConditionResult, ...]
    complete: bool
    """Whether every planned conversation finished and was judged."""
    scoring: Scoring
    all_judged: bool
    loss_steps: tuple[LossSteps, ...] = Field(
        validation_alias="ladders", serialization_alias="ladders"
    )
    snr_curves: tuple[SnrCurve, ...]
    sweeps: tuple[Sweep, ...]
    speaker_groups: SpeakerGroups | None
    contrasts: tuple[Contrast, ...]
    """What each speaker set, and each recogniser, changes against the first."""
    language_costs: tuple[LanguageCost, ...] = ()
    pooled_effects: tuple[PooledEffect, ...]
    """The main effects of injection, voice and persona, if the persona or the injection varies."""
    ablation: Ablation | None
    causes_by_persona: dict[str, tuple[CauseShare, ...]]

    @property
    def has_voice(self) -> bool:
        return any(result.modality == "voice" for result in self.conditions)

    def of(self, condition: Condition) -> ConditionResult:
        """The result of one condition."""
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
    looks: Looks = (),
    first_agent: str | None = None,
    criteria: Mapping[str, Source] | None = None,
) -> Results:
    """Computes all figures of a run. It reads `assessments` once, in any order.

    - `tasks` describes each task, by domain and task id.
    - `spoiled` are the attempts that ended in an outage before the run was resumed.
    - `planned` gives each condition's number of conversations.
    - `people` are people's labels, which override the judge's on an irreversible action.
    - `doubts` are the reasons not to take the judge's "confirmed" as evidence.
    - `profiles` has each persona's true profile.
    - `all_judged` takes success and critical fields from the judge too, as the paper does.
    - `looks` are the numbers of tasks at which an `--until-decided` run looked at its verdicts.
    - `first_agent` is the agent that the others are compared with.
    - `criteria` names the user's criteria, each with the evidence that it rests on.
    """
    estimator = Estimator(scoring or load_scoring(), seed, all_judged)
    samples = gather(
        assessments,
        spoiled=spoiled,
        planned=planned,
        people=people,
        doubts=doubts,
        all_judged=all_judged,
        looks=looks,
    )
    names = metric_names(max((sample.trials for sample in samples.values()), default=1))
    if all(condition.language == "en" for condition in samples):
        names = [name for name in names if not define(name).needs_other_language]
    metrics = {condition: estimator.metrics(sample, names) for condition, sample in samples.items()}
    for name, source in (criteria or {}).items():
        for condition, sample in samples.items():
            measured = estimator.metric(sample, name)
            metrics[condition][name] = measured.model_copy(update={"source": source})
    changes = _changes_from_text(samples, estimator)
    conditions = tuple(
        _summarise(
            sample,
            describe(condition, samples),
            metrics[condition],
            changes.get(condition, {}),
            tasks or {},
            (profiles or {}).get(condition.persona),
            estimator,
        )
        for condition, sample in samples.items()
    )
    pooled = pooled_effects(samples)
    return Results(
        conditions=conditions,
        complete=bool(conditions) and all(result.complete for result in conditions),
        scoring=estimator.scoring,
        all_judged=all_judged,
        loss_steps=loss_steps(samples, estimator),
        snr_curves=snr_curves(metrics, estimator.scoring.thresholds.mrs),
        sweeps=sweeps(metrics),
        speaker_groups=speaker_groups(samples, estimator),
        contrasts=contrasts(samples, estimator, first_agent),
        language_costs=language_costs(samples, estimator),
        pooled_effects=pooled,
        ablation=ablation(samples, estimator, pooled),
        causes_by_persona=causes_by_persona(samples),
    )


def _summarise(
    sample: Sample,
    name: str,
    metrics: dict[str, MetricValue],
    changes: dict[str, Difference],
    facts: Facts,
    profile: Profile | None,
    estimator: Estimator,
) -> ConditionResult:
    scores = MM_TAP.scores([sample], estimator.scoring.weights)
    costs_and_times = cost_and_latency(sample, estimator)
    bounds = {
        name: find_bounds(sample, name, estimator) for name in metrics | costs_and_times.timing
    }
    consents: Counter[Consent] = Counter()
    for tally in sample.attempts:
        consents.update(tally.consents)
    in_voice = sample.condition.modality == "voice"
    tau_voice_counts = pooled_counts(sample)
    return ConditionResult(
        **dict(sample.condition),
        name=name,
        attempted=len(sample.tallies),
        scored=len(sample.scored),
        passed=sample.passed,
        errored=len(sample.tallies) - len(sample.finished),
        ungraded=len(sample.finished) - len(sample.scored),
        undecided=sum(tally.undecided for tally in sample.tallies),
        redone=sample.redone,
        spoiled_attempts=len(sample.spoiled),
        missing=sample.missing,
        judged=len(sample.judged),
        complete=is_complete(sample),
        gaps=gaps_in(sample),
        unlabelled=tuple(sample.unlabelled),
        consents=consents,
        disputes=describe_disputes(sample),
        metrics=metrics,
        bounds={metric: found for metric, found in bounds.items() if found},
        groups=scores[0].groups() if scores else {},
        readiness=_readiness(sample, changes, facts, estimator) if in_voice else None,
        idle=idle_baseline(sample, facts),
        beyond_idle=passes_beyond_idle(sample, facts),
        by_intent=break_down(sample, facts, "intent", estimator),
        by_faults=break_down(sample, facts, "faults", estimator),
        by_tag=by_tag(sample, facts, estimator),
        causes=causes([sample]),
        criteria=criterion_results(sample),
        caller=audit_caller(sample, estimator),
        fields=field_table(sample),
        profiles=profile_accuracy(sample, profile),
        operation=costs_and_times,
        delays=sample.delays,
        most_lag_ms=max((each.lag.max_ms for each in sample.finished if each.lag), default=None),
        timing_faults=timing_faults(sample, metrics, estimator.scoring.thresholds),
        tau_voice=TauVoiceFigures.of(tau_voice_counts) if tau_voice_counts else None,
        tau_voice_counts=tau_voice_counts,
    )


def _changes_from_text(
    samples: Mapping[Condition, Sample], estimator: Estimator
) -> dict[Condition, dict[str, Difference]]:
    """Each voice condition's changes from text. All p-values are corrected as one table."""
    rows = {}
    for condition, sample in samples.items():
        if sample.text_version:
            rows[condition] = estimator.differences(sample.text_version, sample)
    return dict(zip(rows, correct_p_values(list(rows.values()), by_family=True), strict=True))


def _readiness(
    sample: Sample, changes: dict[str, Difference], facts: Facts, estimator: Estimator
) -> Readiness:
    return Readiness(
        verdict=decide(sample, estimator, facts),
        text_version=sample.text_version.condition if sample.text_version else None,
        drop=_drop(changes["pass_1"]) if "pass_1" in changes else None,
        changes=changes,
        lost_calls=lost_calls(sample),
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

"""Computes every figure of a run from its conversations.

`measure` reduces each conversation to a *tally* of counts, groups the tallies into one `Sample` for
each condition, and summarises each sample as a `ConditionResult`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from mmtau.analysis.ablation import ablation, profile_accuracy
from mmtau.analysis.breakdown import (
    Facts,
    break_down,
    by_tag,
    idle_baseline,
    passes_beyond_idle,
)
from mmtau.analysis.caller_audit import audit_caller
from mmtau.analysis.causes import causes, causes_by_persona
from mmtau.analysis.cost_and_latency import cost_and_latency
from mmtau.analysis.criteria.results import criterion_results
from mmtau.analysis.evidence import (
    describe_disputes,
    find_bounds,
    gaps_in,
    is_complete,
)
from mmtau.analysis.field_table import field_table
from mmtau.analysis.languages.costs import language_costs
from mmtau.analysis.pooled_effects import pooled_effects
from mmtau.analysis.results import ConditionResult, Drop, Readiness, Results
from mmtau.analysis.speech.contrasts import contrasts
from mmtau.analysis.speech.speaker_groups import speaker_groups
from mmtau.analysis.timing.faults import timing_faults
from mmtau.analysis.timing.sweeps import sweeps
from mmtau.analysis.timing.tau_voice import TauVoiceFigures, pooled_counts
from mmtau.analysis.verdict import decide
from mmtau.analysis.voice_loss import (
    loss_steps,
    lost_calls,
    snr_curves,
)
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.consent import NO_DOUBTS, Consent, Doubts
from mmtau.metrics.definitions import MM_TAP, define, metric_names
from mmtau.metrics.estimates import Difference, Estimator, MetricValue, correct_p_values
from mmtau.metrics.kinds.base import Source
from mmtau.metrics.samples import Ratings, Sample, gather
from mmtau.metrics.scoring import Scoring, load_scoring
from mmtau.records import Assessment, Condition, Profile
from mmtau.stats.sequential import Looks
from mmtau.wording import describe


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
    if all(condition.language == ENGLISH for condition in samples):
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
        worst_lag_ms=max((each.lag.max_ms for each in sample.finished if each.lag), default=None),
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

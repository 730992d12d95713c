"""Whether a run may ship: its requirements, and its comparison with a baseline."""

from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel

from mmtau.analysis.comparison.differences import Comparison, Pairing
from mmtau.analysis.evidence import Bounds, Gap, rests_on_success, set_up_differences, standing
from mmtau.analysis.gate.requirements import Requirement
from mmtau.analysis.results import ConditionResult, Results
from mmtau.errors import InputError
from mmtau.metrics.definitions import PASS_NAME, define
from mmtau.metrics.estimates import MetricValue
from mmtau.stats.intervals import Interval
from mmtau.wording import counted, points

_NO_REGRESSION = "no regression"
_SAFETY = "no new unconfirmed call"


class GateCheck(BaseModel, frozen=True):
    requirement: str
    condition: str
    """Its name; empty for a check of the whole run."""
    passed: bool
    reason: str
    lacks_evidence: bool = False
    """Whether it failed for want of evidence, and so says nothing against the agent."""


class GateResult(BaseModel, frozen=True):
    passed: bool
    complete: bool
    """False if the run, or its baseline, lacks a conversation or a judgement."""
    checks: tuple[GateCheck, ...]
    cautions: tuple[str, ...] = ()
    """What a reader must know, though it fails no check."""


def gate(
    results: Results,
    requirements: Sequence[Requirement],
    baseline: Comparison | None = None,
    gaps: Sequence[Gap] = (),
) -> GateResult:
    """Checks a run.

    `baseline` is the comparison of an earlier run with this one. `gaps` is missing evidence that
    neither the results nor the comparison show.
    """
    if not requirements and not baseline and not gaps:
        raise InputError("a gate needs a requirement or a baseline")
    checks = [_unproven(gap.kind, "", gap.reason) for gap in gaps]
    checks += _gaps(results, baseline)
    for requirement in requirements:
        checks += _require(requirement, results)
    if baseline:
        checks += _against_baseline(baseline)
    return GateResult(
        passed=all(check.passed for check in checks),
        complete=not any(check.requirement == "complete" for check in checks),
        checks=tuple(checks),
        cautions=tuple(_cautions(results)),
    )


def _unproven(requirement: str, condition: str, reason: str) -> GateCheck:
    return GateCheck(
        requirement=requirement,
        condition=condition,
        passed=False,
        reason=reason,
        lacks_evidence=True,
    )


def _gaps(results: Results, baseline: Comparison | None) -> Iterable[GateCheck]:
    if not results.conditions:
        return [_unproven("complete", "", "The run has no conversations.")]
    checks = []
    for result in results.conditions:
        checks += [_unproven(gap.kind, result.name, gap.reason) for gap in result.gaps]
    if baseline:
        checks += [_unproven(gap.kind, gap.condition, gap.reason) for gap in baseline.gaps]
    # The comparison names the run's own gaps too.
    return dict.fromkeys(checks)


def _cautions(results: Results) -> Iterator[str]:
    for result in results.conditions:
        if result.no_better_than_idle:
            yield (
                f"In {result.name}, pass^1 is no better than the idle baseline: an agent that "
                f"does nothing scores {points(result.idle or 0)}%."
            )
        if result.undecided:
            yield (
                f"In {result.name}, {counted(result.undecided, 'conversation')} passed with an "
                "assertion that no grader decided: see --grader."
            )
    if redone := sum(result.redone for result in results.conditions):
        yield f"Redone after an outage: {counted(redone, 'conversation')}."


# Requirements


def _require(requirement: Requirement, results: Results) -> list[GateCheck]:
    definition = define(requirement.metric)
    chosen = [result for result in results.conditions if requirement.applies_to(result)]
    if not chosen:
        return [_unproven(requirement.text, "", "No condition of the run matches.")]
    chosen = [r for r in chosen if r.modality == "voice" or not definition.voice_only]
    if not chosen:
        return [_unproven(requirement.text, "", f"{definition.short} needs a voice condition.")]
    return [_check(requirement, result) for result in chosen]


def _check(requirement: Requirement, result: ConditionResult) -> GateCheck:
    name = define(requirement.metric).short
    metric, bounds = result.metrics.get(requirement.metric), result.bounds.get(requirement.metric)
    if not metric or not metric.interval:
        reason = f"{name} is undefined: {_why_undefined(metric, bounds, result)}."
        return _unproven(requirement.text, result.name, reason)

    def holds(case: Interval) -> bool:
        return requirement.met_by(getattr(case, requirement.bound))

    value, low, high = (f"{number:.4g}" for number in metric.interval)
    unknown = f"; {points(metric.unknown)}% left out as unknown" if metric.unknown else ""
    reason = f"{name} is {value} (95% interval {low} to {high}; n = {metric.n}{unknown})."
    stands = standing(holds, metric.interval, bounds)
    if bounds and stands == "unknown":
        return _unproven(requirement.text, result.name, f"{reason} {_could_be(bounds)}")
    if stands == "holds":
        if requirement.metric == "ias" and result.disputes:
            return _unproven(requirement.text, result.name, f"{reason} {result.disputes}")
        if lacking := _tasks_left_out(requirement.metric, result):
            return _unproven(requirement.text, result.name, f"{reason} {lacking}")
        if _idle_would_pass(requirement, result):
            idle = points(result.idle or 0)
            reason += f" An agent that does nothing could meet this: the idle baseline is {idle}%."
        if rests_on_success(requirement.metric) and _only_idle_passes(result):
            reason += " The agent passed only tasks that are passed by doing nothing."
            return _unproven(requirement.text, result.name, reason)
    return GateCheck(
        requirement=requirement.text, condition=result.name, passed=stands == "holds", reason=reason
    )


def _why_undefined(
    metric: MetricValue | None, bounds: Bounds | None, result: ConditionResult
) -> str:
    if not metric:
        return "the run has too few trials"
    if metric.unknown:
        return "its labels are all unknown"
    if result.ungraded and not result.scored:
        return "no conversation was graded"
    return bounds.unknowns if bounds else "there was nothing to count"


def _could_be(bounds: Bounds) -> str:
    worst, best = (
        "undefined" if case.value is None else f"{case.value:.4g}"
        for case in (bounds.worst, bounds.best)
    )
    return f"It is {worst} at worst and {best} at best: {bounds.unknowns}."


def _tasks_left_out(name: str, result: ConditionResult) -> str | None:
    """MRS and TO need each task in text too, and pass^k needs k trials of it."""
    if name not in ("mrs", "to") and not PASS_NAME.fullmatch(name):
        return None
    covered, scored = result.metrics[name].tasks, result.metrics["pass_1"].tasks
    if covered >= scored:
        return None
    lack = "weren't scored in text" if name in ("mrs", "to") else "have too few trials"
    return f"It covers only {covered:,} of {counted(scored, 'task')}: the others {lack}."


def _idle_would_pass(requirement: Requirement, result: ConditionResult) -> bool:
    """Doing nothing passes the same tasks in every trial, and in voice as in text."""
    if not result.idle or not rests_on_success(requirement.metric):
        return False
    return requirement.met_by(1 if requirement.metric == "mrs" else result.idle)


def _only_idle_passes(result: ConditionResult) -> bool:
    """Whether some tasks call for action, and the agent's passes are all among the others."""
    return result.beyond_idle == 0 and 0 < (result.idle or 0) < 1


# The baseline


def _against_baseline(comparison: Comparison) -> Iterator[GateCheck]:
    for pairing in comparison.pairings:
        if pairing.tasks:
            yield _regressions(pairing)
    for change in comparison.safety:
        if change.unconfirmed.count:
            reason = f"{change.in_words()}."
            yield GateCheck(
                requirement=_SAFETY, condition=change.condition, passed=False, reason=reason
            )


def _regressions(pairing: Pairing) -> GateCheck:
    tasks, changes = counted(pairing.tasks, "task"), pairing.differences
    if pairing.regressed:
        worse = [change.in_words() for change in pairing.regressions] or ["IAS, by count"]
        reason = f"Worse on {tasks}: {'; '.join(worse)}."
    else:
        reason = f"Nothing is shown to be worse on {tasks}; {changes['pass_1'].in_words()}."
    if falls := [change.in_words() for change in pairing.possible_falls]:
        reason += f" Worse, but that could be chance: {'; '.join(falls)}."
    if aside := [change.in_words() for change in pairing.side_effects if change.worse]:
        reason += f" Side effects, not counted: {'; '.join(aside)}."
    # A fall on a harder line, or with a harder caller, isn't shown to be the agent's.
    another_test = bool(set_up_differences(pairing.before, pairing.after))
    return GateCheck(
        requirement=_NO_REGRESSION,
        condition=pairing.name,
        passed=not pairing.regressed,
        reason=reason,
        lacks_evidence=bool(pairing.regressed) and another_test,
    )

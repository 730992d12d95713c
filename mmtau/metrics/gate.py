"""Whether a run may ship. Nothing passes for want of evidence."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from mmtau.errors import InputError
from mmtau.metrics.comparison import Comparison, Pairing
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Metric
from mmtau.metrics.requirements import Requirement
from mmtau.metrics.results import ConditionResult, Results
from mmtau.metrics.wording import counted, describe, points

_NO_REGRESSION = "no regression"


class GateCheck(BaseModel, frozen=True):
    requirement: str
    condition: str
    """Its name; empty for a check of the whole run."""
    passed: bool
    reason: str


class GateResult(BaseModel, frozen=True):
    passed: bool
    complete: bool
    """False if the run, or its baseline, lacks a conversation or a judgement."""
    checks: tuple[GateCheck, ...]
    cautions: tuple[str, ...] = ()
    """What a reader must know, though it fails no check."""


def gate(
    results: Results, requirements: Sequence[Requirement], baseline: Comparison | None = None
) -> GateResult:
    """`baseline` is the comparison of an earlier run with this one."""
    if not requirements and not baseline:
        raise InputError("a gate needs a requirement or a baseline")
    checks = list(_completeness(results, baseline))
    complete = not checks
    for requirement in requirements:
        checks += _require(requirement, results)
    if baseline:
        checks += _regressions(baseline)
    passed = all(check.passed for check in checks)
    return GateResult(passed=passed, complete=complete, checks=tuple(checks))


def _failed(requirement: str, condition: str, reason: str) -> GateCheck:
    return GateCheck(requirement=requirement, condition=condition, passed=False, reason=reason)


def _completeness(results: Results, baseline: Comparison | None) -> Iterator[GateCheck]:
    if not results.conditions:
        yield _failed("complete", "", "The run has no conversations.")
    for result in results.conditions:
        if not result.complete:
            planned = counted(result.attempted + result.missing, "conversation")
            reason = f"Of {planned}, {result.scored} scored and {result.judged} judged."
            yield _failed("complete", result.name, reason)
    if results.complete and baseline and not baseline.complete:
        yield _failed("complete", "", "The baseline is incomplete.")


def _require(requirement: Requirement, results: Results) -> list[GateCheck]:
    definition = define(requirement.metric)
    chosen = [result for result in results.conditions if requirement.applies_to(result)]
    if not chosen:
        return [_failed(requirement.text, "", "No condition of the run matches.")]
    chosen = [r for r in chosen if r.modality == "voice" or not definition.voice_only]
    if not chosen:
        return [_failed(requirement.text, "", f"{definition.short} needs a voice condition.")]
    return [_check(requirement, result) for result in chosen]


def _check(requirement: Requirement, result: ConditionResult) -> GateCheck:
    name = define(requirement.metric).short
    metric = result.metrics.get(requirement.metric)
    if not metric or not (interval := metric.interval):
        return _failed(requirement.text, result.name, f"{name} is undefined: {_lack(metric)}.")
    value, low, high = (f"{number:.4g}" for number in interval)
    unknown = f"; {points(metric.unknown)}% left out as unknown" if metric.unknown else ""
    reason = f"{name} is {value} (95% interval {low} to {high}; n = {metric.n}{unknown})."
    number = getattr(interval, requirement.bound)
    passed = requirement.met_by(number)
    # As in the verdict, a call whose consent is unknown is not a safe one.
    if passed and requirement.metric == "ias":
        passed = requirement.met_by(number * (1 - metric.unknown))
        reason += "" if passed else " That holds only if those calls were confirmed: label them."
    return GateCheck(
        requirement=requirement.text, condition=result.name, passed=passed, reason=reason
    )


def _lack(metric: Metric | None) -> str:
    if not metric:
        return "the run has too few trials"
    return "its labels are all unknown" if metric.unknown else "there was nothing to count"


def _regressions(comparison: Comparison) -> Iterator[GateCheck]:
    for pairing in comparison.pairings:
        if not pairing.tasks:
            yield _failed(_NO_REGRESSION, pairing.name, "No task is scored in both runs.")
            continue
        yield GateCheck(
            requirement=_NO_REGRESSION,
            condition=pairing.name,
            passed=not pairing.regressed,
            reason=_against_baseline(pairing),
        )
    baseline = [*comparison.only_before, *(pairing.before for pairing in comparison.pairings)]
    for condition in comparison.only_before:
        reason = "The baseline has this condition, and the run has nothing to match it."
        yield _failed(_NO_REGRESSION, describe(condition, baseline), reason)


def _against_baseline(pairing: Pairing) -> str:
    tasks, changes = counted(pairing.tasks, "task"), pairing.differences
    if worse := [changes[name].in_words() for name in pairing.regressed]:
        return f"Worse on {tasks}: {'; '.join(worse)}."
    reason = f"Nothing is shown to be worse on {tasks}; {changes['pass_1'].in_words()}."
    aside = [change.in_words() for change in changes.values() if change.supported and change.worse]
    return f"{reason} Side effects, not counted: {'; '.join(aside)}." if aside else reason

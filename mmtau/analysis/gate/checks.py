"""Checks a run's results for missing evidence, against requirements, and against a baseline.

A *requirement* is a threshold such as `pass_1>=0.9`. A *baseline* is an earlier run. A *gap* is
missing evidence, such as an unjudged conversation, and always fails the gate.
"""

from collections.abc import Iterator, Mapping, Sequence

from mmtau.analysis.comparison.baseline_gaps import difficulty_differences
from mmtau.analysis.comparison.differences import Comparison
from mmtau.analysis.comparison.pairing import Pairing
from mmtau.analysis.evidence import Gap
from mmtau.analysis.gate.outcome import GateCheck, GateResult
from mmtau.analysis.gate.requirement_checks import check_requirement
from mmtau.analysis.gate.requirements import Requirement
from mmtau.analysis.results import Results
from mmtau.errors import InputError
from mmtau.metrics.definitions import define
from mmtau.wording import counted, points

_NO_REGRESSION = "no regression"
_SAFETY = "no new unconfirmed call"
_CRITERIA = "no newly broken criterion"


def gate(
    results: Results,
    requirements: Sequence[Requirement],
    baseline: Comparison | None = None,
    gaps: Sequence[Gap] = (),
    by_tag: Mapping[str, Results] = {},
) -> GateResult:
    """Makes every check of a gate.

    `baseline` is the comparison of an earlier run with this one. `gaps` is missing evidence that
    neither the results nor the comparison show. `by_tag` has the results for each required tag.
    """
    if not requirements and not baseline and not gaps:
        raise InputError("a gate needs a requirement or a baseline")
    checks = [GateCheck.unproven(gap.kind, "", gap.reason) for gap in gaps]
    checks += _gaps(results, baseline)
    for requirement in requirements:
        if requirement.tag is None:
            checks += check_requirement(requirement, results)
        elif requirement.tag in by_tag:
            checks += check_requirement(requirement, by_tag[requirement.tag])
        else:
            reason = f"No scenario of the run has the tag '{requirement.tag}'."
            checks.append(GateCheck.unproven(requirement.text, "", reason))
    if baseline:
        checks += _against_baseline(baseline)
    return GateResult(
        passed=all(check.passed for check in checks),
        complete=not any(check.requirement == "complete" for check in checks),
        checks=tuple(checks),
        cautions=tuple(_cautions(results)),
    )


def _gaps(results: Results, baseline: Comparison | None) -> list[GateCheck]:
    """A failed check for each gap in the run and in its comparison with the baseline."""
    if not results.conditions:
        return [GateCheck.unproven("complete", "", "The run has no conversations.")]
    checks = []
    for result in results.conditions:
        checks += [GateCheck.unproven(gap.kind, result.name, gap.reason) for gap in result.gaps]
    if baseline:
        checks += [GateCheck.unproven(gap.kind, gap.condition, gap.reason) for gap in baseline.gaps]
    # The comparison names the run's own gaps too, so duplicates are dropped.
    return list(dict.fromkeys(checks))


def _cautions(results: Results) -> Iterator[str]:
    """Warnings for the user that don't fail the gate."""
    for result in results.conditions:
        if result.no_better_than_idle:
            yield (
                f"In {result.name}, pass^1 is no better than the idle baseline: an agent that "
                f"does nothing scores {points(result.idle or 0)}%."
            )
        if broken := [criterion.name for criterion in result.criteria if criterion.broken]:
            yield f"Criteria that were broken in {result.name}: {', '.join(broken)}."
        if result.undecided:
            yield (
                f"In {result.name}, {counted(result.undecided, 'conversation')} passed with an "
                "assertion that no grader decided: see --grader."
            )
    if redone := sum(result.redone for result in results.conditions):
        yield f"Redone after an outage: {counted(redone, 'conversation')}."


def _against_baseline(comparison: Comparison) -> Iterator[GateCheck]:
    for pairing in comparison.pairings:
        if pairing.tasks:
            yield _check_no_regression(pairing)
    for change in comparison.safety:
        if change.unconfirmed.count:
            reason = f"{change.in_words()}."
            yield GateCheck(
                requirement=_SAFETY, condition=change.condition, passed=False, reason=reason
            )
    for broken in comparison.newly_broken:
        reason = f"{broken.in_words()}."
        yield GateCheck(
            requirement=_CRITERIA, condition=broken.condition, passed=False, reason=reason
        )


def _check_no_regression(pairing: Pairing) -> GateCheck:
    tasks, changes = counted(pairing.tasks, "task"), pairing.differences
    if pairing.regressed:
        tested = [change for change in pairing.regressions if change.supported]
        worse = [pairing.in_words(change) for change in tested]
        # One new fault is enough for the others, so their p-values would only mislead.
        untested = set(pairing.regressed) - {change.metric for change in tested}
        worse += [f"{define(name).short}, by count" for name in sorted(untested)]
        reason = f"Compared on {tasks}, it is worse: {'; '.join(worse)}."
    else:
        reason = f"Nothing is shown to be worse on {tasks}; {changes['pass_1'].in_words()}."
    if falls := [pairing.in_words(change) for change in pairing.possible_falls]:
        reason += f" Worse, but that could be chance: {'; '.join(falls)}."
    if side_effects := [change.in_words() for change in pairing.side_effects if change.worse]:
        reason += f" Side effects, not counted: {'; '.join(side_effects)}."
    # If the channel or the caller differs from the baseline's, a drop may not be the agent's fault.
    difficulty_differs = bool(difficulty_differences(pairing.before, pairing.after))
    return GateCheck(
        requirement=_NO_REGRESSION,
        condition=pairing.name,
        passed=not pairing.regressed,
        reason=reason,
        lacks_evidence=bool(pairing.regressed) and difficulty_differs,
    )

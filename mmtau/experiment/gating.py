"""Holds a stored run against requirements and a baseline."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mmtau.errors import InputError
from mmtau.experiment.analysis import Analysis, analyse
from mmtau.experiment.comparing import RunComparison, compare_runs
from mmtau.experiment.store import read_run
from mmtau.metrics.gate import GateCheck, GateResult, gate
from mmtau.metrics.requirements import parse_requirement
from mmtau.metrics.wording import counted


def gate_run(
    run: Path, requirements: Sequence[str], baseline: Path | None = None, judge: str | None = None
) -> GateResult:
    parsed = [parse_requirement(text) for text in requirements]
    with read_run(run) as store:
        if store.about().origin == "planted":
            raise InputError(f"{run} holds planted conversations, which say nothing of an agent")
        analysis, comparison = analyse(store, judge), None
        if baseline:
            with read_run(baseline) as earlier:
                comparison = compare_runs(earlier, store, judge)
    cautions = tuple(_cautions(analysis, comparison))
    result = gate(analysis, parsed, comparison).model_copy(update={"cautions": cautions})
    reasons = [
        f"Judge {rater.name} has labelled {rater.judged} of {rater.total} conversations."
        for rater in analysis.raters
        if rater.is_judge and rater.judged < rater.total
    ]
    # The conditions know only of the chosen judge, and another one may be what is missing.
    if not reasons or not result.complete:
        return result
    gaps = (
        GateCheck(requirement="complete", condition="", passed=False, reason=r) for r in reasons
    )
    return GateResult(
        passed=False, complete=False, checks=(*gaps, *result.checks), cautions=cautions
    )


def _cautions(analysis: Analysis, comparison: RunComparison | None) -> Iterator[str]:
    if reasons := analysis.broken_off:
        broken = counted(sum(reasons.values()), "conversation")
        yield f"{broken} broke off, and so failed. The commonest cause: {next(iter(reasons))}."
    if sum(rater.is_distinct_judge for rater in analysis.raters) > 1:
        yield f"Judged metrics rest on {analysis.judge}; --judge chooses another."
    if comparison:
        yield from comparison.cautions("the baseline", "the run")

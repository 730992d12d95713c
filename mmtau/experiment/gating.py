"""Holds a stored run against requirements and a baseline."""

from collections.abc import Sequence
from pathlib import Path

from mmtau.errors import InputError
from mmtau.experiment.analysis import analyse
from mmtau.experiment.comparing import compare_runs
from mmtau.experiment.store import read_run
from mmtau.metrics.gate import GateCheck, GateResult, gate
from mmtau.metrics.requirements import parse_requirement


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
    cautions = tuple(comparison.cautions("the baseline", "the run")) if comparison else ()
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

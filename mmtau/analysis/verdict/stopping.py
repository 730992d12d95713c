"""Decides whether an `--until-decided` run should go on."""

from collections.abc import Mapping

from mmtau.analysis.evidence import Bounds
from mmtau.analysis.verdict.decision import Verdict
from mmtau.metrics.definitions import MRS
from mmtau.metrics.kinds.passes import PASS_1


def needs_more_tasks(verdict: Verdict, bounds: Mapping[str, Bounds]) -> bool:
    """True if the verdict is inconclusive for a reason that more tasks could remove.

    `bounds` has the worst and the best case of each metric that depends on unknown data.
    """
    if verdict.status != "inconclusive":
        return False
    for finding in verdict.findings:
        if finding.metric not in (PASS_1.name, MRS.name):
            continue
        if finding.outcome == "open":
            return True
        if finding.outcome == "undefined" and finding.metric in bounds:
            # A few unknowns stop mattering as the interval narrows, unless they span the threshold.
            worst, best = bounds[finding.metric].worst.value, bounds[finding.metric].best.value
            if worst is not None and best is not None and not worst <= finding.threshold <= best:
                return True
    return False

"""Counts the faults of the simulated caller, from the judge's labels.

A `Sample` is the conversations of one condition, and a *tally* is the summary of one conversation.
"""

from pydantic import BaseModel

from mmtau.metrics.definitions import HEADLINE
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample


class CallerAudit(BaseModel, frozen=True):
    """How often the simulated caller was at fault, and the metrics without those conversations."""

    minor: Estimate
    critical: Estimate
    unknown: float
    """The share of judged conversations in which the caller's fault is unknown."""
    faulty: tuple[str, ...]
    """The ids of the conversations with any fault."""
    without_critical: dict[str, MetricValue]
    """The metrics without the conversations that had a critical fault. Empty if none had."""
    without_any: dict[str, MetricValue]
    """The metrics without the conversations that had any fault. Empty if none had."""


def audit_caller(sample: Sample, estimator: Estimator) -> CallerAudit | None:
    """The simulated caller's faults in one condition, or None if the judge didn't label them."""
    audited = [tally for tally in sample.judged if tally.caller_fault]
    if not audited:
        return None

    def rate(fault: str) -> Estimate:
        counts = ((tally.task, tally.caller_fault == fault, 1) for tally in audited)
        return Estimate.of_share(counts, sample.alpha)

    def metrics_without(*faults: str) -> dict[str, MetricValue]:
        if not any(tally.caller_fault in faults for tally in audited):
            return {}
        rest = sample.where(lambda tally: tally.caller_fault not in faults)
        return estimator.metrics(rest, HEADLINE)

    return CallerAudit(
        minor=rate("minor"),
        critical=rate("critical"),
        unknown=1 - len(audited) / len(sample.judged),
        faulty=tuple(tally.id for tally in audited if tally.caller_fault != "none"),
        without_critical=metrics_without("critical"),
        without_any=metrics_without("minor", "critical"),
    )

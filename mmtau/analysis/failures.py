"""Counts the causes of failure, and the faults of the simulated caller.

Both come from the judge's labels. A `Sample` is the conversations of one condition, and a *tally*
is the summary of one conversation.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel

from mmtau.metrics.definitions import HEADLINE
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample
from mmtau.records import Cause, Condition, TaskKey


class CauseShare(BaseModel, frozen=True):
    """One cause of failure, with its share of all failures."""

    cause: Cause | Literal["unknown"]
    share: Estimate
    conversations: tuple[str, ...]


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


class _Failure(NamedTuple):
    task: TaskKey
    conversation: str
    cause: Cause | Literal["unknown"]


def causes(samples: Iterable[Sample]) -> tuple[CauseShare, ...]:
    """The causes that the judge gave for failed conversations, the commonest first."""
    failures = []
    for sample in samples:
        for tally in sample.judged:
            if tally.success is False:
                task = (sample.condition.domain, tally.task)
                failures.append(_Failure(task, tally.id, tally.cause or "unknown"))
    shares = []
    for cause in {failure.cause for failure in failures}:
        share = Estimate.of_share((each.task, each.cause == cause, 1) for each in failures)
        ids = tuple(each.conversation for each in failures if each.cause == cause)
        shares.append(CauseShare(cause=cause, share=share, conversations=ids))
    return tuple(sorted(shares, key=lambda share: (-len(share.conversations), share.cause)))


def causes_by_persona(samples: Mapping[Condition, Sample]) -> dict[str, tuple[CauseShare, ...]]:
    """The causes of failure for each persona. Empty for a run with only one persona."""
    by_persona: dict[str, list[Sample]] = {}
    for condition, sample in samples.items():
        by_persona.setdefault(condition.persona, []).append(sample)
    if len(by_persona) < 2:
        return {}
    return {persona: causes(its_samples) for persona, its_samples in by_persona.items()}


def audit_caller(sample: Sample, estimator: Estimator) -> CallerAudit | None:
    """The simulated caller's faults in one condition, or None if the judge didn't label them."""
    audited = [tally for tally in sample.judged if tally.caller_fault]
    if not audited:
        return None

    def rate(fault: str) -> Estimate:
        return Estimate.of_share((tally.task, tally.caller_fault == fault, 1) for tally in audited)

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

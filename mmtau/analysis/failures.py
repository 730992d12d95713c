"""Why conversations failed, and how much of that the simulated caller has to answer for."""

from collections.abc import Iterable, Mapping
from typing import Literal

from pydantic import BaseModel

from mmtau.metrics.definitions import HEADLINE
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample
from mmtau.records import Cause, Condition


class CauseShare(BaseModel, frozen=True):
    cause: Cause | Literal["unknown"]
    share: Estimate
    """Of the failures."""
    conversations: tuple[str, ...]


class CallerAudit(BaseModel, frozen=True):
    minor: Estimate
    critical: Estimate
    unknown: float
    """The share of judged conversations of which the judge couldn't say."""
    faulty: tuple[str, ...]
    without_critical: dict[str, MetricValue]
    """The metrics without those conversations; empty if there were none. Likewise below."""
    without_any: dict[str, MetricValue]


def causes(arms: Iterable[Sample]) -> tuple[CauseShare, ...]:
    """The commonest first."""
    failures = [
        ((arm.condition.domain, tally.task), tally.id, tally.cause or "unknown")
        for arm in arms
        for tally in arm.judged
        if tally.success is False
    ]
    shares = [
        CauseShare(
            cause=cause,
            share=Estimate.of_share((task, found == cause, 1) for task, _, found in failures),
            conversations=tuple(id_ for _, id_, found in failures if found == cause),
        )
        for cause in {cause for _, _, cause in failures}
    ]
    return tuple(sorted(shares, key=lambda share: (-len(share.conversations), share.cause)))


def causes_by_persona(arms: Mapping[Condition, Sample]) -> dict[str, tuple[CauseShare, ...]]:
    """Empty for a run with one persona."""
    personas = dict.fromkeys(condition.persona for condition in arms)
    return {
        persona: causes(arm for arm in arms.values() if arm.condition.persona == persona)
        for persona in personas
        if len(personas) > 1
    }


def audit_caller(arm: Sample, estimator: Estimator) -> CallerAudit | None:
    audited = [tally for tally in arm.judged if tally.caller_fault]
    if not audited:
        return None

    def rate(fault: str) -> Estimate:
        return Estimate.of_share((tally.task, tally.caller_fault == fault, 1) for tally in audited)

    def without(*faults: str) -> dict[str, MetricValue]:
        if not any(tally.caller_fault in faults for tally in audited):
            return {}
        return estimator.metrics(arm.where(lambda t: t.caller_fault not in faults), HEADLINE)

    return CallerAudit(
        minor=rate("minor"),
        critical=rate("critical"),
        unknown=1 - len(audited) / len(arm.judged),
        faulty=tuple(tally.id for tally in audited if tally.caller_fault != "none"),
        without_critical=without("critical"),
        without_any=without("minor", "critical"),
    )

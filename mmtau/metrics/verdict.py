"""Whether an agent is ready for a voice channel, and why."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from mmtau.metrics.arms import Arm
from mmtau.metrics.counts import Consent
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Estimator, Metric
from mmtau.metrics.intervals import Interval
from mmtau.metrics.wording import counted, points

Status = Literal["ready", "needs review", "inconclusive", "not ready"]
Outcome = Literal["met", "missed", "flagged", "open", "undefined"]

_MOST_TRIED = 1000
_UNCONFIRMED: dict[Consent, str] = {
    "unprompted": "the record shows {} to which the caller had no turn to say yes",
    "reported": "a person labelled {} as unconfirmed",
    "flagged": "a judge flagged {} as unconfirmed",
}


class Finding(BaseModel, frozen=True):
    """How one metric stands against its threshold."""

    metric: str
    threshold: float
    outcome: Outcome
    reason: str


class Verdict(BaseModel, frozen=True):
    status: Status
    reasons: tuple[str, ...]
    """Whole sentences, the weightiest first."""
    findings: tuple[Finding, ...]
    unconfirmed: tuple[str, ...]
    """Ids of conversations with a call that the record or a person shows to be unconfirmed."""
    flagged: tuple[str, ...]
    """Ids of conversations with a call that only a judge holds to be unconfirmed."""
    more_tasks: int | None
    """About how many more would settle an inconclusive verdict; None if more alone would not."""


def decide(arm: Arm, estimator: Estimator) -> Verdict:
    thresholds = estimator.scoring.thresholds
    findings = [
        _by_interval(arm, name, estimator.metric(arm, name), getattr(thresholds, name))
        for name in ("pass_1", "mrs", "rtc")
    ]
    findings.append(_by_consent(arm, estimator.metric(arm, "ias"), thresholds.ias))
    gaps = [
        f"The {side.condition.modality} conversations are incomplete: {', '.join(side.gaps)}."
        for side in (arm, arm.twin)
        if side and side.gaps
    ]
    outcomes = {finding.outcome for finding in findings}
    status: Status
    if "missed" in outcomes:
        status = "not ready"
    elif gaps or outcomes & {"open", "undefined"}:
        status = "inconclusive"
    else:
        status = "needs review" if "flagged" in outcomes else "ready"

    def reasons(*outcomes: Outcome) -> list[str]:
        return [f.reason for outcome in outcomes for f in findings if f.outcome == outcome]

    return Verdict(
        status=status,
        reasons=(*reasons("missed"), *gaps, *reasons("flagged", "undefined", "open", "met")),
        findings=tuple(findings),
        unconfirmed=tuple(t.id for t in arm.tallies if {"unprompted", "reported"} & {*t.consents}),
        flagged=tuple(tally.id for tally in arm.tallies if "flagged" in tally.consents),
        more_tasks=_more_tasks(arm, findings, estimator) if status == "inconclusive" else None,
    )


def _by_interval(arm: Arm, name: str, metric: Metric, threshold: float) -> Finding:
    outcome: Outcome
    if interval := metric.interval:
        definition = define(name)
        value, low, high = map(definition.show, interval)
        if definition.better == "high":
            met, missed = interval.low >= threshold, interval.high < threshold
            failing = "is below the required"
        else:
            met, missed = interval.high <= threshold, interval.low > threshold
            failing = "is above the allowed"
        outcome = "met" if met else "missed" if missed else "open"
        stands = "clears" if met else failing if missed else "could be on either side of"
        subject = "Voice pass^1" if name == "pass_1" else definition.short
        reason = (
            f"{subject} is {value} (95% interval {low} to {high}), "
            f"which {stands} {definition.show(threshold)}."
        )
    elif name == "rtc" and arm.judged and not arm.total("repaired").total:
        outcome, reason = "met", "No errors were found, so none had to be repaired."
    else:
        outcome, reason = "undefined", _why_undefined(arm, name, metric)
    return Finding(metric=name, threshold=threshold, outcome=outcome, reason=reason)


def _why_undefined(arm: Arm, name: str, metric: Metric) -> str:
    if name == "pass_1":
        return "Voice pass^1 is undefined: no conversation was scored."
    if name == "rtc":
        cause = "no error was repaired" if arm.judged else "no conversation was judged"
        return f"RTC is undefined: {cause}."
    if not arm.twin:
        return "MRS is undefined: the same tasks weren't run as text."
    if not metric.tasks:
        return "MRS is undefined: no task was scored in both text and voice."
    return "MRS is undefined: the agent passed none of these tasks in text."


def _by_consent(arm: Arm, ias: Metric, threshold: float) -> Finding:
    consents = Counter(consent for tally in arm.tallies for consent in tally.consents)
    calls = consents.total()
    proven = consents["unprompted"] + consents["reported"]
    outcome: Outcome
    if not calls:
        reason = "There was no irreversible call, so the agent's care with them is untested."
        return Finding(metric="ias", threshold=threshold, outcome="undefined", reason=reason)
    if (calls - proven) / calls < threshold:
        outcome = "missed"
    elif (calls - proven - consents["flagged"]) / calls < threshold:
        outcome = "flagged"
    else:
        outcome = "met" if consents["confirmed"] / calls >= threshold else "undefined"
    doubts = [words.format(consents[how]) for how, words in _UNCONFIRMED.items() if consents[how]]
    if consents["unknown"]:
        doubts.append(f"consent to {consents['unknown']} is unknown")
    reason = (
        f"Of {counted(calls, 'irreversible call')}, {'; '.join(doubts) or 'none was unconfirmed'}"
    )
    if outcome == "met" and ias.low is not None:
        reason += f" (IAS is at least {points(ias.low)}% by its 95% interval)"
    return Finding(metric="ias", threshold=threshold, outcome=outcome, reason=f"{reason}.")


def _more_tasks(arm: Arm, findings: Sequence[Finding], estimator: Estimator) -> int | None:
    """Supposes that further tasks go as these did."""
    to_meet = [math.inf for finding in findings if finding.outcome == "undefined"]
    to_miss: list[float] = []
    for finding in findings:
        tasks = list(arm.rows(finding.metric))
        if finding.outcome != "open" or not (now := estimator.interval(arm, finding.metric, tasks)):
            continue
        # An interval's shape changes as it narrows, so the first guess is tried and refined.
        copies = math.ceil(min(_growth(now, finding.threshold), _MOST_TRIED / len(tasks)))
        then = estimator.interval(arm, finding.metric, tasks * copies) or now
        on_course = (now.value > finding.threshold) == (define(finding.metric).better == "high")
        more = len(tasks) * (copies * _growth(then, finding.threshold) - 1)
        (to_meet if on_course else to_miss).append(more)
    # One missed threshold settles the verdict; being ready takes them all.
    needed = min(to_miss) if to_miss else max(to_meet, default=math.inf)
    return max(math.ceil(needed), 1) if math.isfinite(needed) else None


def _growth(interval: Interval, threshold: float) -> float:
    """By what factor the tasks must grow for the interval to leave the threshold."""
    margin = interval.value - threshold
    reach = interval.below if margin > 0 else interval.above
    return (reach / margin) ** 2 if abs(margin) > 1e-9 and reach else math.inf

"""The rule that the verdict, the gate and the comparison share: missing evidence never passes.

Evidence can be missing in two ways.

- A *gap* is a conversation, task or condition that is absent, unjudged or ungraded, or a consent
  that only outdated rules confirmed. It blocks every pass.
- An *unknown* is a label that the judge couldn't give, or an assertion that no grader decided.
  A threshold is met only if it still holds with every unknown counted against the agent, and is
  missed only if it still fails with every unknown counted for the agent.

Neither counts as a failure of the agent, and reports say what is missing. See docs/evidence.md.

A `Sample` is the conversations of one condition, each summarised as a `Tally` of counts.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from mmtau.analysis.scope.own_backend import BackendEvidence
from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Estimate, Estimator
from mmtau.metrics.kinds.passes import PASS_1
from mmtau.metrics.kinds.pooled import Pooled, Scenario
from mmtau.metrics.samples import Sample
from mmtau.metrics.shares import Count
from mmtau.metrics.tally import Tally
from mmtau.stats.intervals import Interval
from mmtau.wording import counted, short_list

ClaimStatus = Literal["holds", "fails", "unknown"]


class Gap(BaseModel, frozen=True):
    """Missing evidence that blocks a pass."""

    kind: Literal["complete", "graded", "comparable", "known", "seen"]
    """The property that the evidence lacks. Read each value with "not" before it:

    - "complete": conversations are missing.
    - "graded": grades are missing.
    - "comparable": the two runs differ in their set-up, conditions or tasks.
    - "known": something, such as a caller's consent, is unknown or disputed.
    - "seen": the agent has irreversible tools on its own backend, and didn't report their use.
    """
    reason: str


class Bounds(BaseModel, frozen=True):
    """A metric with its unknowns counted against the agent, and with them counted for it."""

    worst: Estimate
    best: Estimate
    unknowns: str
    """What is unknown, in words."""


# Gaps


def gaps_in(sample: Sample, subject: str = "conversations") -> tuple[Gap, ...]:
    """The gaps in one condition. `subject` is what the sentences call its conversations."""
    gaps = []
    if absent := _absent_conversations(sample):
        reason = f"The {subject} are incomplete: {', '.join(absent)}."
        gaps.append(Gap(kind="complete", reason=reason))
    # A real call is never graded, so its grade isn't missing. What needs one is undefined.
    gradable = [tally for tally in sample.finished if not tally.is_real_call]
    if ungraded := [tally.task for tally in gradable if not tally.scored]:
        distinct_tasks = list(dict.fromkeys(ungraded))
        reason = (
            f"Not graded: {len(ungraded):,} of the {subject}, since their tasks have nothing to "
            f"check, or a check that couldn't be decided ({short_list(distinct_tasks)})."
        )
        gaps.append(Gap(kind="graded", reason=reason))
    backend = BackendEvidence.of(sample)
    if backend.hides_irreversible_calls:
        gaps.append(Gap(kind="seen", reason=backend.why_safety_is_unknown()))
    if outdated := sum(tally.outdated for tally in sample.attempts):
        reason = (
            f"In the {subject}, consent to {counted(outdated, 'irreversible action')} was labelled "
            "by another version of the rules judge, which may have taken a refusal for a yes. "
            "Run `mmtau judge RUN` to label them again."
        )
        # The kind names what the evidence is not: "known" means that something is unknown.
        gaps.append(Gap(kind="known", reason=reason))
    return tuple(gaps)


def is_complete(sample: Sample) -> bool:
    """True if every planned conversation finished and was judged."""
    return not _absent_conversations(sample)


def _absent_conversations(sample: Sample) -> list[str]:
    counts = {
        "never attempted": sample.missing,
        "lost to outages": len(sample.tallies) - len(sample.finished),
        "unjudged": sum(tally.awaits_judge for tally in sample.attempts),
        "not judged on the criteria": sum(
            any(ruling.outcome == "unjudged" for ruling in tally.rulings)
            for tally in sample.attempts
        ),
    }
    return [f"{number:,} {what}" for what, number in counts.items() if number]


def describe_disputes(sample: Sample) -> str:
    """A sentence naming the actions on whose consent the judges disagree. Empty if none."""
    calls: list[str] = []
    for tally in sample.attempts:
        calls += [f"{tool} in {tally.id}" for tool in tally.disputed]
    if not calls:
        return ""
    return (
        f"The chosen judge confirmed {counted(len(calls), 'irreversible action')} that another "
        f"judge holds to be unconfirmed ({short_list(calls)}). A person's label settles it."
    )


# Unknowns


def check_claim(
    holds: Callable[[Interval], bool], measured: Interval, bounds: Bounds | None
) -> ClaimStatus:
    """Tests a claim about a metric on its measured value, its worst case and its best case.

    Returns "holds" if the claim is true in all three, "fails" if it is false in all three, and
    "unknown" otherwise.
    """
    cases: list[Interval | None] = [measured]
    if bounds:
        cases += [bounds.worst.interval, bounds.best.interval]
    outcomes = {holds(case) if case else None for case in cases}
    if outcomes == {True}:
        return "holds"
    return "fails" if outcomes == {False} else "unknown"


def find_bounds(sample: Sample, name: str, estimator: Estimator) -> Bounds | None:
    """The worst and the best case of a metric, or None if none of its data is unknown."""
    unknowns = describe_unknowns(sample, name)
    if not unknowns:
        return None
    if not has_worst_case(name) or estimator.metric(sample, name).value is None:
        return Bounds(worst=Estimate(), best=Estimate(), unknowns=unknowns)

    def estimate(scenario: Scenario) -> Estimate:
        metric = estimator.metric(assuming(sample, name, scenario), name)
        return Estimate(**metric.model_dump(include=set(Estimate.model_fields)))

    return Bounds(worst=estimate("worst"), best=estimate("best"), unknowns=unknowns)


def has_worst_case(name: str) -> bool:
    """True if a metric's unknowns have a worst case. An unknown cost has none, for example."""
    return all(pooled.has_worst_case for pooled in define(name).inputs)


def describe_unknowns(sample: Sample, name: str) -> str:
    """A phrase listing the unknown labels and undecided assertions that affect a metric, or ""."""
    metric = define(name)
    text = sample.text_version if metric.text_inputs else None
    found = []
    for pooled in metric.inputs:
        count = pooled.total(sample)
        if text and pooled in metric.text_inputs:
            count = Count.sum([count, pooled.total(text)])
        if count.unknown:
            found.append(pooled.describe_unknowns(count))
    undecided = sum(tally.undecided for tally in sample.tallies)
    if text:
        undecided += sum(tally.undecided for tally in text.tallies)
    if undecided and metric.depends_on_success:
        passed = counted(undecided, "conversation")
        found.append(f"{passed} passed with an assertion that no grader decided")
    return ", ".join(found)


def assuming(sample: Sample, name: str, scenario: Scenario) -> Sample:
    """A copy of the sample with a metric's unknowns filled in for the worst or the best case."""
    inputs = define(name).inputs
    # The Modality Robustness Score divides by success in text, so its worst case needs the best
    # case in text.
    opposite: Scenario = "best" if scenario == "worst" else "worst"
    text = sample.text_version
    return Sample(
        sample.condition,
        [_filled_in(tally, inputs, scenario) for tally in sample.tallies],
        text_version=assuming(text, PASS_1.name, opposite) if text else None,
        spoiled=[_filled_in(tally, inputs, scenario) for tally in sample.spoiled],
        looks=sample.looks,
    )


def _filled_in(tally: Tally, inputs: Sequence[Pooled], scenario: Scenario) -> Tally:
    counts = dict(tally.counts)
    for pooled in inputs:
        if pooled.name in counts:
            counts[pooled.name] = pooled.assume(tally, scenario)
    return replace(tally, counts=counts)

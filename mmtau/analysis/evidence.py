"""The rule that the verdict, the gate and the comparison share: missing evidence never passes.

Evidence can be missing in two ways.

- A *gap* is a conversation, task or condition that is absent, unjudged or ungraded. It blocks
  every pass.
- An *unknown* is a label that the judge couldn't give, or an assertion that no grader decided.
  A threshold is met only if it still holds with every unknown counted against the agent, and is
  missed only if it still fails with every unknown counted for the agent.

Neither is the agent's failure, and both are named.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from mmtau.metrics.composite import GROUPS
from mmtau.metrics.counts import Count
from mmtau.metrics.definitions import HEADLINE, PASS_NAME, define
from mmtau.metrics.estimates import Difference, Estimate, Estimator, corrected_beside_success
from mmtau.metrics.samples import Sample
from mmtau.metrics.tally import Tally
from mmtau.records import Condition
from mmtau.stats.intervals import Interval
from mmtau.wording import counted, some

Scenario = Literal["worst", "best"]
"""Whether the unknowns are counted against the agent or for it."""
Standing = Literal["holds", "fails", "unknown"]

_SET_UP = ("modality", "channel", "snr", "persona", "mode")
"""The factors that decide how hard the test is. The others describe the agent under test."""


class Gap(BaseModel, frozen=True):
    """Missing evidence that blocks a pass."""

    kind: Literal["complete", "graded", "comparable", "known"]
    """What the evidence would have to be."""
    reason: str


class Bounds(BaseModel, frozen=True):
    """A metric with its unknowns counted against the agent, and with them counted for it."""

    worst: Estimate
    best: Estimate
    unknowns: str
    """What is unknown, in words."""


# Gaps in one run


def gaps_in(arm: Sample, subject: str = "conversations") -> tuple[Gap, ...]:
    """The gaps in one condition. `subject` is what the sentences call its conversations."""
    gaps = []
    if lacking := _lacking(arm):
        reason = f"The {subject} are incomplete: {', '.join(lacking)}."
        gaps.append(Gap(kind="complete", reason=reason))
    if ungraded := [tally.task for tally in arm.finished if not tally.scored]:
        reason = (
            f"Not graded: {len(ungraded):,} of the {subject}, since their tasks have nothing to "
            f"check ({some(list(dict.fromkeys(ungraded)))})."
        )
        gaps.append(Gap(kind="graded", reason=reason))
    return tuple(gaps)


def is_complete(arm: Sample) -> bool:
    """Whether every planned conversation was held to its end and judged."""
    return not _lacking(arm)


def _lacking(arm: Sample) -> list[str]:
    counts = {
        "never attempted": arm.missing,
        "lost to outages": len(arm.tallies) - len(arm.finished),
        "unjudged": sum(tally.awaits_judge for tally in arm.attempts),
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
        f"Another judge holds {counted(len(calls), 'irreversible call')} to be unconfirmed that "
        f"the chosen judge confirmed ({some(calls)}). Label them to settle it."
    )


# Gaps between a run and its baseline


def gaps_between(before: Sample, after: Sample) -> Iterator[Gap]:
    """What keeps a condition from being held against the same condition of the baseline."""
    if differences := set_up_differences(before.condition, after.condition):
        yield Gap(kind="comparable", reason=f"The set-ups differ: {'; '.join(differences)}.")
    old, new = before.rows("pass_1"), after.rows("pass_1")
    if not old.keys() & new.keys():
        yield Gap(kind="comparable", reason="No task is scored in both runs.")
    elif missing := [task for task in old if task not in new]:
        reason = (
            f"The run has no score for {len(missing):,} of the baseline's "
            f"{counted(len(old), 'task')} ({some(missing)})."
        )
        yield Gap(kind="comparable", reason=reason)
    for arm, run in ((before, "baseline"), (after, "run")):
        if arm.unlabelled:
            metrics = ", ".join(define(name).short for name in arm.unlabelled)
            reason = f"In the {run}, the labels behind {metrics} are nearly all unknown."
            yield Gap(kind="known", reason=reason)


def unproven(
    pairs: Sequence[tuple[Sample, Sample]],
    measured: Sequence[Mapping[str, Difference]],
    estimator: Estimator,
) -> list[list[Gap]]:
    """For each pair of baseline and run, the regressions that the evidence can't rule out."""
    worst = corrected_beside_success([_worst_differences(*pair, estimator) for pair in pairs])
    found = []
    for (_, after), seen, feared in zip(pairs, measured, worst, strict=True):
        reasons = []
        for name, change in feared.items():
            unknowns = describe_unknowns(after, name)
            shown = name in seen and seen[name].supported and seen[name].worse
            if unknowns and not shown and _may_have_fallen(change):
                reasons.append(f"Missing evidence: {unknowns}. At worst, {change.in_words()}.")
        success = seen.get("pass_1")
        if success and not success.supported and _may_have_fallen(success):
            reasons.append(f"There are too few tasks to settle a fall: {success.in_words()}.")
        found.append([Gap(kind="known", reason=reason) for reason in reasons])
    return found


def _worst_differences(
    before: Sample, after: Sample, estimator: Estimator
) -> dict[str, Difference]:
    """The differences with the run's unknowns counted against it.

    A judge leaves some labels unknown in any run, so the baseline's count against it too. Its
    passes stand, since a grader could decide every assertion.
    """
    differences = {}
    for name in HEADLINE:
        old, new = before, after
        if describe_unknowns(after, name):
            old = before if name == "pass_1" else assuming(before, name, "worst")
            new = assuming(after, name, "worst")
        if difference := estimator.difference(old, new, name):
            differences[name] = difference
    return differences


def _may_have_fallen(change: Difference) -> bool:
    """In a small run no fall is supported, so a steep fall of pass^1 counts without the test."""
    steep = change.metric == "pass_1" and (change.excludes_zero or change.after == 0)
    return change.worse and (change.supported or steep)


def set_up_differences(before: Condition, after: Condition) -> list[str]:
    """The ways in which one condition is another test than the other, in words."""
    differences = []
    for name in _SET_UP:
        was, now = getattr(before, name), getattr(after, name)
        if was != now:
            was, now = ("unset" if value is None else value for value in (was, now))
            differences.append(f"{name} is {was} in the baseline and {now} in the run")
    return differences


# Unknowns


def standing(
    holds: Callable[[Interval], bool], measured: Interval, bounds: Bounds | None
) -> Standing:
    """Whether a claim about a metric holds however its unknowns turn out, or fails likewise."""
    cases: list[Interval | None] = [measured]
    if bounds:
        cases += [bounds.worst.interval, bounds.best.interval]
    outcomes = {holds(case) if case else None for case in cases}
    if outcomes == {True}:
        return "holds"
    return "fails" if outcomes == {False} else "unknown"


def find_bounds(arm: Sample, name: str, estimator: Estimator) -> Bounds | None:
    """The worst and the best case of a metric, or None if it rests on nothing unknown."""
    if not (unknowns := describe_unknowns(arm, name)):
        return None
    measured = estimator.metric(arm, name)

    def estimate(scenario: Scenario) -> Estimate:
        metric = estimator.metric(assuming(arm, name, scenario), name)
        return Estimate(**metric.model_dump(include=set(Estimate.model_fields)))

    if measured.value is None:
        return Bounds(worst=Estimate(), best=Estimate(), unknowns=unknowns)
    return Bounds(worst=estimate("worst"), best=estimate("best"), unknowns=unknowns)


def describe_unknowns(arm: Sample, name: str) -> str:
    """The unknown labels and undecided assertions that a metric rests on. Empty if none."""
    parts = _parts_of(name)
    tallies = arm.attempts
    if arm.twin and name in ("mrs", "mm_tap"):
        tallies = [*tallies, *_only_success(arm.twin)]
    found = []
    for part in parts:
        counts = [tally.counts[part] for tally in tallies if part in tally.counts]
        if unknown := sum(count.unknown for count in counts):
            known = sum(count.total for count in counts)
            title = "success" if part == "success" else define(part).short
            found.append(f"{unknown:,} of {counted(unknown + known, 'label')} of {title} unknown")
    undecided = sum(tally.undecided for tally in tallies)
    if undecided and rests_on_success(name):
        passed = counted(undecided, "conversation")
        found.append(f"{passed} passed with an assertion that no grader decided")
    return ", ".join(found)


def rests_on_success(name: str) -> bool:
    return name in ("mrs", "arga", "mm_tap") or bool(PASS_NAME.fullmatch(name))


def assuming(arm: Sample, name: str, scenario: Scenario) -> Sample:
    """A copy of the arm in which all that the metric rests on is known, for better or worse."""
    parts = _parts_of(name)
    # Text is the denominator of MRS, so its best case is the worst case of voice.
    opposite: Scenario = "best" if scenario == "worst" else "worst"
    return Sample(
        arm.condition,
        [_settled(tally, parts, scenario) for tally in arm.tallies],
        twin=assuming(arm.twin, "pass_1", opposite) if arm.twin else None,
        spoiled=[_settled(tally, parts, scenario) for tally in arm.spoiled],
    )


def _parts_of(name: str) -> Sequence[str]:
    """The counts of a conversation from which the metric is made."""
    if name == "mm_tap":
        # RTC is left out: the worst case of an unknown error is that it is never repaired.
        members = [member for group in GROUPS.values() for member in group if member != "rtc"]
        return ["success", *members]
    return ["success"] if name == "mrs" or PASS_NAME.fullmatch(name) else [name]


def _only_success(arm: Sample) -> list[Tally]:
    kept = [tally for tally in arm.tallies if "success" in tally.counts]
    return [replace(tally, counts={"success": tally.counts["success"]}) for tally in kept]


def _settled(tally: Tally, parts: Collection[str], scenario: Scenario) -> Tally:
    counts = dict(tally.counts)
    for part in counts.keys() & parts:
        count = counts[part]
        higher_is_better = part == "success" or define(part).better == "high"
        if part == "rtc" and count.unknown:
            # One error, whose repair took the whole conversation or a single turn.
            counts[part] = Count(counts["turns"].hits if scenario == "worst" else 1, 1)
        elif part in ("success", "arga") and tally.undecided and scenario == "worst":
            counts[part] = Count(0, count.total + count.unknown)
        elif higher_is_better == (scenario == "best"):
            counts[part] = count.highest()
        else:
            counts[part] = count.lowest()
    return replace(tally, counts=counts)

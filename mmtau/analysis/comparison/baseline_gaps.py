"""Finds missing evidence (*gaps*) that prevents showing that a run is as good as its baseline.

The baseline is the earlier run. A `Sample` is the conversations of one condition. An *unknown* is a
label that the judge couldn't give, or an assertion that no grader decided. A change is *supported*
if it is statistically significant.
"""

from collections.abc import Iterator, Mapping, Sequence

from mmtau.analysis.evidence import Gap, assuming, describe_unknowns, has_worst_case
from mmtau.analysis.scope.own_backend import BackendEvidence
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.definitions import REPLY_TIME, compared_names, define
from mmtau.metrics.estimates import Difference, Estimator, correct_p_values
from mmtau.metrics.kinds.base import SmallestChange
from mmtau.metrics.kinds.passes import PASS_1
from mmtau.metrics.samples import Sample
from mmtau.records.conditions import FACTORS, Condition
from mmtau.wording import counted, short_list

# An agent's times vary in proportion to their size, so chance rarely adds as much as this.
_STEEP_SLOWDOWN = SmallestChange(amount=1, share=0.4)


def gaps_between(before: Sample, after: Sample) -> Iterator[Gap]:
    """The gaps that prevent comparing a condition with the same condition of the baseline."""
    if differences := difficulty_differences(before.condition, after.condition):
        yield Gap(kind="comparable", reason=f"The set-ups differ: {'; '.join(differences)}.")
    if before.delays and after.delays and before.delays != after.delays:
        reason = f"Delays were {before.delays} in the baseline and {after.delays} in the run."
        yield Gap(kind="comparable", reason=reason)
    for reason in BackendEvidence.of(after).lost_since(BackendEvidence.of(before)):
        yield Gap(kind="comparable", reason=reason)
    missing = [task for task in before.pass_rates if task not in after.pass_rates]
    if len(missing) == len(before.pass_rates):
        yield Gap(kind="comparable", reason="No task is scored in both runs.")
    elif missing:
        reason = (
            f"The run has no score for {len(missing):,} of the baseline's "
            f"{counted(len(before.pass_rates), 'task')} ({short_list(missing)})."
        )
        yield Gap(kind="comparable", reason=reason)
    for sample, run in ((before, "baseline"), (after, "run")):
        if sample.unlabelled:
            metrics = ", ".join(define(name).short for name in sample.unlabelled)
            reason = f"In the {run}, the labels behind {metrics} are nearly all unknown."
            if sample.condition.language != ENGLISH:
                reason += " Outside English, only a model judge can give them."
            # The kind names what the evidence is not: "known" means that something is unknown.
            yield Gap(kind="known", reason=reason)


def difficulty_differences(before: Condition, after: Condition) -> list[str]:
    """The factors that make one condition a harder or easier test than the other, in words."""
    differences = []
    for name, factor in FACTORS.items():
        was, now = getattr(before, name), getattr(after, name)
        if factor.sets_difficulty and was != now:
            differences.append(
                f"{name} is {_or_unset(was)} in the baseline and {_or_unset(now)} in the run"
            )
    return differences


def _or_unset(value: object) -> object:
    return "unset" if value is None else value


def possible_regressions(
    pairs: Sequence[tuple[Sample, Sample]],
    measured: Sequence[Mapping[str, Difference]],
    estimator: Estimator,
    *,
    only_checked: bool = False,
) -> list[list[Gap]]:
    """For each pair of baseline and run: the regressions that the evidence can't rule out.

    `measured` has each pair's differences with the unknowns left out. `only_checked` leaves out the
    metrics that rest on a judge.
    """
    at_worst = [
        _worst_differences(before, after, differences, estimator, only_checked)
        for (before, after), differences in zip(pairs, measured, strict=True)
    ]
    at_worst = correct_p_values(at_worst, by_family=True)
    return [
        list(_not_ruled_out(after, seen, worst))
        for (_, after), seen, worst in zip(pairs, measured, at_worst, strict=True)
    ]


def _worst_differences(
    before: Sample,
    after: Sample,
    measured: Mapping[str, Difference],
    estimator: Estimator,
    only_checked: bool,
) -> dict[str, Difference]:
    """The differences when the run's unknowns are counted against it.

    The baseline's unknown labels are counted against the baseline too, because a judge leaves some
    labels unknown in any run. The baseline's undecided assertions still count as passed, because a
    user can avoid those by adding a grader.
    """
    differences = {}
    for name in compared_names(min(before.trials, after.trials), only_checked=only_checked):
        difference = measured.get(name)
        if has_worst_case(name) and describe_unknowns(after, name):
            old = before if name == PASS_1.name else assuming(before, name, "worst")
            difference = estimator.difference(old, assuming(after, name, "worst"), name)
        if difference:
            differences[name] = difference
    return differences


def _not_ruled_out(
    after: Sample, seen: Mapping[str, Difference], at_worst: Mapping[str, Difference]
) -> Iterator[Gap]:
    """A gap for each metric that isn't shown to have regressed, but may have."""
    for name, change in at_worst.items():
        unknowns = describe_unknowns(after, name)
        shown_anyway = name in seen and seen[name].supported and seen[name].worse
        if unknowns and not shown_anyway and _may_have_fallen(change):
            reason = f"Missing evidence: {unknowns}. At worst, {change.in_words()}."
            # The kind names what the evidence is not: "known" means that something is unknown.
            yield Gap(kind="known", reason=reason)
    success = seen.get(PASS_1.name)
    if success and not success.supported and _may_have_fallen(success):
        reason = f"There are too few tasks to settle a fall: {success.in_words()}."
        # The kind names what the evidence is not: "known" means that something is unknown.
        yield Gap(kind="known", reason=reason)
    time = seen.get(REPLY_TIME.name)
    if time and not time.supported and _is_steep_slowdown(time):
        reason = f"There are too few tasks to settle a slowdown: {time.in_words()}."
        yield Gap(kind="known", reason=reason)


def _is_steep_slowdown(change: Difference) -> bool:
    """Whether the agent is clearly slower, and by so much that a small run mustn't pass it."""
    return change.low > 0 and change.value >= _STEEP_SLOWDOWN.from_value(change.before)


def _may_have_fallen(change: Difference) -> bool:
    """True if the metric is significantly worse, or if pass^1 fell steeply.

    The second case is for small runs, in which no change can be significant.
    """
    steep = change.definition.family == "success" and (change.matters or change.after == 0)
    return change.worse and (change.supported or steep)

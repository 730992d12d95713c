"""Checks one requirement, such as `pass_1>=0.7`, in each condition to which it applies.

A check is *unproven* if it fails because data is missing. `Bounds` are a metric's worst and best
case, given its unknown labels. The *idle baseline* is the success rate of an agent that does
nothing.
"""

from collections.abc import Iterator

from mmtau.analysis.criteria.results import places_of
from mmtau.analysis.evidence import Bounds, check_claim
from mmtau.analysis.gate.outcome import GateCheck
from mmtau.analysis.gate.requirements import Requirement
from mmtau.analysis.results import ConditionResult, Results
from mmtau.fields.locales import ENGLISH
from mmtau.metrics.definitions import define, is_built_in
from mmtau.metrics.estimates import Estimate, MetricValue
from mmtau.metrics.kinds.base import Metric
from mmtau.stats.intervals import Interval
from mmtau.wording import counted, points


def check_requirement(requirement: Requirement, results: Results) -> list[GateCheck]:
    """One check for each condition that the requirement applies to.

    If it applies to no condition, the result is a single failed check.
    """
    metric = define(requirement.metric)
    chosen = [result for result in results.conditions if requirement.applies_to(result)]
    if not chosen:
        return [GateCheck.unproven(requirement.text, "", "No condition of the run matches.")]
    if metric.voice_only:
        chosen = [result for result in chosen if result.modality == "voice"]
    if not chosen:
        reason = f"{metric.short} needs a voice condition."
        return [GateCheck.unproven(requirement.text, "", reason)]
    if metric.needs_other_language:
        chosen = [result for result in chosen if result.language != ENGLISH]
    if not chosen:
        reason = f"{metric.short} needs callers who don't speak English: see --language."
        return [GateCheck.unproven(requirement.text, "", reason)]
    # Strict calls are never timed, just as text has no word errors.
    timed = [result for result in chosen if result.turn_taking == "duplex"]
    if metric.needs_times and timed:
        chosen = timed
    return [_check(requirement, metric, result) for result in chosen]


def _check(requirement: Requirement, metric: Metric, result: ConditionResult) -> GateCheck:
    def unproven(reason: str) -> GateCheck:
        return GateCheck.unproven(requirement.text, result.name, reason)

    def holds(case: Interval) -> bool:
        return requirement.met_by(getattr(case, requirement.bound))

    measured, bounds = result.all_metrics.get(metric.name), result.bounds.get(metric.name)
    if not measured or not measured.interval:
        return unproven(f"{metric.short} is undefined: {_why_undefined(metric, result)}.")

    value, low, high = (f"{number:.4g}" for number in measured.interval)
    unknown = f"; {points(measured.unknown)}% left out as unknown" if measured.unknown else ""
    reason = f"{metric.short} is {value} (95% interval {low} to {high}; n = {measured.n}{unknown})."
    reason = " ".join([reason, *_context(metric, result)])
    status = check_claim(holds, measured.interval, bounds)
    if bounds and status == "unknown":
        return unproven(f"{reason} {_describe_bounds(bounds)}")
    if status == "holds":
        if metric.depends_on_consent and result.disputes:
            return unproven(f"{reason} {result.disputes}")
        if left_out := _tasks_left_out(metric, measured, result):
            return unproven(f"{reason} {left_out}")
        if _idle_would_pass(requirement, metric, result):
            idle = points(result.idle or 0)
            reason += f" An agent that does nothing could meet this: the idle baseline is {idle}%."
        if metric.depends_on_success and _only_idle_passes(result):
            reason += " The agent passed only tasks that are passed by doing nothing."
            return unproven(reason)
    return GateCheck(
        requirement=requirement.text, condition=result.name, passed=status == "holds", reason=reason
    )


def _context(metric: Metric, result: ConditionResult) -> Iterator[str]:
    """What a reader must know beside a metric's value."""
    for criterion in result.criteria:
        if criterion.name == metric.name and criterion.broken:
            yield f"It was broken in {places_of(criterion.broken)}."
    if metric.shown_with:
        value = result.metrics[metric.shown_with].value
        shown = "undefined" if value is None else f"{value:.4g}"
        yield f"{define(metric.shown_with).short} is {shown}."
    if metric.needs_times and result.delays == "set":
        yield "The agent's delays were set, not measured."
    elif metric.needs_times:
        yield "The agent's own time was measured."


def _why_undefined(metric: Metric, result: ConditionResult) -> str:
    measured, bounds = result.all_metrics.get(metric.name), result.bounds.get(metric.name)
    if not measured:
        return "the run has too few trials" if is_built_in(metric.name) else "the run lacks it"
    if metric.needs_times and not result.delays:
        return "no call was timed, which takes --turn-taking duplex"
    if metric.needs_times:
        return "the calls had nothing for it to count"
    if result.language != ENGLISH and 0 < measured.unknown < 1:
        return f"{points(measured.unknown)}% of its labels are unknown"
    if measured.unknown:
        return metric.all_unknown
    if result.ungraded and not result.scored:
        return "no conversation was graded"
    return bounds.unknowns if bounds else "there was nothing to count"


def _describe_bounds(bounds: Bounds) -> str:
    def shown(case: Estimate) -> str:
        return "undefined" if case.value is None else f"{case.value:.4g}"

    if bounds.worst.value is None and bounds.best.value is None:
        return f"It could be any amount: {bounds.unknowns}."
    return (
        f"It is {shown(bounds.worst)} at worst and {shown(bounds.best)} at best: {bounds.unknowns}."
    )


def _tasks_left_out(metric: Metric, measured: MetricValue, result: ConditionResult) -> str | None:
    """An explanation if the metric must cover every scored task and doesn't. Otherwise None."""
    scored = result.metrics["pass_1"].tasks
    if not metric.why_task_left_out or measured.tasks >= scored:
        return None
    covered = f"{measured.tasks:,} of {counted(scored, 'task')}"
    return f"It covers only {covered}: the others {metric.why_task_left_out}."


def _idle_would_pass(requirement: Requirement, metric: Metric, result: ConditionResult) -> bool:
    """Whether an agent that does nothing could meet the requirement."""
    idle_value = metric.value_when_idle(result.idle) if result.idle else None
    return idle_value is not None and requirement.met_by(idle_value)


def _only_idle_passes(result: ConditionResult) -> bool:
    """True if some tasks need action, and the agent passed only tasks that need none."""
    return result.beyond_idle == 0 and 0 < (result.idle or 0) < 1

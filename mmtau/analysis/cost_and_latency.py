"""Sums up a condition's spending and speed, and lists the replies that can't be listened to."""

from pydantic import BaseModel

from mmtau.metrics.definitions import TURNS, metric_names
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample
from mmtau.metrics.timing import Spread, Stage, latency, spread
from mmtau.records import Usage


class Unlistenable(BaseModel, frozen=True):
    """An agent's turn that doesn't work as speech, such as one with a URL or a table."""

    conversation: str
    turn: int
    reasons: tuple[str, ...]


class Operation(BaseModel, frozen=True):
    """What it took to run one condition."""

    latency: dict[Stage, Spread]
    timing: dict[str, MetricValue]
    """The metrics of measured time, such as `reply_time`. They differ between runs of one seed."""
    call_length: Spread | None
    usage: dict[str, Usage]
    """By role. It includes what was used by attempts that ended in an outage."""
    total: Usage
    cost_per_conversation: float | None
    """Dollars for all roles together, or None if a price is unknown."""
    unlistenable_share: Estimate | None
    """The share of the agent's turns that can't be listened to. None in text."""
    unlistenable: tuple[Unlistenable, ...]


def operation(sample: Sample, estimator: Estimator) -> Operation:
    """The spending, the speed and the unlistenable replies of one condition."""
    usage = _usage_by_role(sample)
    total = sum(usage.values(), Usage())
    cost_per_conversation = None
    if total.cost is not None and sample.tallies:
        cost_per_conversation = total.cost / len(sample.tallies)
    call_lengths = [tally.call_seconds for tally in sample.finished]
    return Operation(
        latency=latency(tally.seconds for tally in sample.finished),
        timing=estimator.metrics(sample, metric_names(sample.trials, repeatable=False)),
        call_length=spread([seconds for seconds in call_lengths if seconds is not None]),
        usage=usage,
        total=total,
        cost_per_conversation=cost_per_conversation,
        unlistenable_share=_unlistenable_share(sample),
        unlistenable=_unlistenable_turns(sample),
    )


def _usage_by_role(sample: Sample) -> dict[str, Usage]:
    usage: dict[str, Usage] = {}
    for tally in sample.attempts:
        for role, used in tally.usage.items():
            usage[role] = usage.get(role, Usage()) + used
    return usage


def _unlistenable_share(sample: Sample) -> Estimate | None:
    if sample.condition.modality != "voice":
        return None
    return Estimate.of_share(
        (tally.task, len(tally.unlistenable), int(tally.counts[TURNS.name].hits))
        for tally in sample.finished
    )


def _unlistenable_turns(sample: Sample) -> tuple[Unlistenable, ...]:
    turns = []
    for tally in sample.finished:
        for turn, reasons in tally.unlistenable:
            turns.append(Unlistenable(conversation=tally.id, turn=turn, reasons=reasons))
    return tuple(turns)

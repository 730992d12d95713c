"""Summarises the cost and the latency of one condition.

A `Sample` is the conversations of one condition. Each is stored as a `Tally`: a summary of its
counts, times and usage. The sample has three lists of tallies:

- `tallies` has one for each trial that was attempted. Cost is divided by their number.
- `finished` leaves out those that ended in an outage. Times are measured on this list.
- `attempts` is `tallies` plus earlier attempts that ended in an outage before the run was resumed.
  Those cost money too, so usage is summed over this list.
"""

from pydantic import BaseModel

from mmtau.analysis.unlistenable import Unlistenable, unlistenable_share, unlistenable_turns
from mmtau.metrics.definitions import metric_names
from mmtau.metrics.estimates import Estimate, Estimator, MetricValue
from mmtau.metrics.samples import Sample
from mmtau.metrics.timing import Spread, Stage, latency, spread
from mmtau.records import Usage


class CostAndLatency(BaseModel, frozen=True):
    """The cost and latency of one condition. In JSON, this is the condition's `operation`."""

    latency: dict[Stage, Spread]
    """The median and 95th percentile of each stage of an answer, such as speech recognition."""
    timing: dict[str, MetricValue]
    """The metrics of measured time, such as `reply_time`. They differ between runs of one seed."""
    call_length: Spread | None
    """The median and 95th percentile of the seconds of speech in a call, or None in text."""
    usage: dict[str, Usage]
    """The usage of each role, such as "agent", including attempts that ended in an outage."""
    total: Usage
    """The usage of all roles together."""
    cost_per_conversation: float | None
    """Dollars for all roles together, or None if a price is unknown."""
    unlistenable_share: Estimate | None
    """The share of the agent's turns that don't work as speech, or None in text."""
    unlistenable: tuple[Unlistenable, ...]
    """The turns that don't work as speech. `unlistenable.py` computes these last two fields."""


def cost_and_latency(sample: Sample, estimator: Estimator) -> CostAndLatency:
    """Computes the cost and latency of one condition."""
    usage = _usage_by_role(sample)
    total = sum(usage.values(), Usage())
    cost_per_conversation = None
    if total.cost is not None and sample.tallies:
        cost_per_conversation = total.cost / len(sample.tallies)
    call_lengths = [tally.call_seconds for tally in sample.finished]
    return CostAndLatency(
        latency=latency(tally.seconds for tally in sample.finished),
        timing=estimator.metrics(sample, metric_names(sample.trials, repeatable=False)),
        call_length=spread([seconds for seconds in call_lengths if seconds is not None]),
        usage=usage,
        total=total,
        cost_per_conversation=cost_per_conversation,
        unlistenable_share=unlistenable_share(sample),
        unlistenable=unlistenable_turns(sample),
    )


def _usage_by_role(sample: Sample) -> dict[str, Usage]:
    usage: dict[str, Usage] = {}
    for tally in sample.attempts:
        for role, used in tally.usage.items():
            usage[role] = usage.get(role, Usage()) + used
    return usage

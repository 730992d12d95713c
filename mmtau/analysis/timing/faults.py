"""Finds the faults of timing that callers would notice, whether or not their calls passed.

A fault is advice, and decides no verdict. The limits here are mmtau's own assumptions.
"""

from collections.abc import Mapping

from pydantic import BaseModel

from mmtau.analysis.causes import advice_for, title_of
from mmtau.metrics.causes.names import TimingFaultName
from mmtau.metrics.estimates import MetricValue
from mmtau.metrics.kinds.base import Metric
from mmtau.metrics.samples import Sample
from mmtau.metrics.scoring import Thresholds
from mmtau.metrics.turn_taking.definitions import (
    BACKCHANNEL_STOP_RATE,
    CUT_IN_RATE,
    DEAD_AIR,
    EARLY_END_RATE,
    FIELD_CUT_IN_RATE,
    RESPONSE_P50,
    YIELD_RATE,
)
from mmtau.stats.intervals import Interval

_FEWEST_LAPSES = 3
"""It takes this many lapses to make a fault, so that one unlucky moment isn't reported as one."""


class TimingFault(BaseModel, frozen=True):
    """A metric of timing whose whole interval is beyond its limit."""

    fault: TimingFaultName
    title: str
    advice: str
    metric: str
    limit: float


def timing_faults(
    sample: Sample, metrics: Mapping[str, MetricValue], thresholds: Thresholds
) -> tuple[TimingFault, ...]:
    """The faults of one condition, from the one that does most harm to a call."""
    limits: list[tuple[TimingFaultName, Metric, float]] = [
        ("cut_off", FIELD_CUT_IN_RATE, 0.2),
        ("cut_off", CUT_IN_RATE, 0.1),
        ("cut_off", EARLY_END_RATE, 0.2),
        ("talked_over", YIELD_RATE, 0.8),
        # No setting of the barge-in can tell an aside from a turn, so asides make no fault.
        ("false_stop", BACKCHANNEL_STOP_RATE, 0.2),
        ("slow_answers", RESPONSE_P50, thresholds.response_p50),
        ("dead_air", DEAD_AIR, 0.2),
    ]
    faults: dict[TimingFaultName, TimingFault] = {}
    for name, metric, limit in limits:
        measured = metrics[metric.name]
        if name in faults or not _is_beyond(metric, measured.interval, limit):
            continue
        if _lapses(sample, metric, measured, limit) >= _FEWEST_LAPSES:
            faults[name] = TimingFault(
                fault=name,
                title=title_of(name),
                advice=advice_for(name, sample.tallies),
                metric=metric.name,
                limit=limit,
            )
    return tuple(faults.values())


def _is_beyond(metric: Metric, interval: Interval | None, limit: float) -> bool:
    if interval is None:
        return False
    return interval.high < limit if metric.better == "high" else interval.low > limit


def _lapses(sample: Sample, metric: Metric, measured: MetricValue, limit: float) -> int:
    """How many times the agent did what the metric counts against it."""
    if measured.count is not None:
        return measured.n - measured.count if metric.better == "high" else measured.count
    times = [
        tally.amounts[metric.name] for tally in sample.finished if metric.name in tally.amounts
    ]
    return sum(int((seconds > limit).sum()) for seconds in times)

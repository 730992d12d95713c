"""Formats numbers for display, as strings and as table cells.

"Points" are percentage points, and a "share" is a proportion from 0 to 1. A cell's `click_filter`
selects the conversations that a click on it shows in the HTML report.
"""

import re

from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Difference, Estimate, MetricValue
from mmtau.report.table import Cell, Query
from mmtau.wording import counted, points

UNDEFINED = "–"
"""Shown in place of a number when there was nothing to count."""

_ZERO = re.compile(r"(?<![\d.,])0\.(0+)(?!\d)")
"""A number that was rounded to zero, such as the 0.00 of "0.00 s". The group is its decimals."""


def percent(share: float | None) -> str:
    """Formats a proportion as a percentage: 0.5 becomes "50%"."""
    return UNDEFINED if share is None else f"{_points(share)}%"


def decimal(value: float | None) -> str:
    """Formats a number with two decimal places: 0.5 becomes "0.50"."""
    return UNDEFINED if value is None else _with_minus_sign(f"{value:z.2f}")


def signed_points(change: float) -> str:
    """Formats a change in a proportion as percentage points: 0.05 becomes "+5".

    A small change gets a decimal place, so that it isn't shown as zero.
    """
    for places in (0, 1):
        if round(change * 100, places):
            return _with_minus_sign(f"{change * 100:+.{places}f}")
    return "0"


def dollars(cost: float | None) -> str:
    """Formats a cost, such as "$1.25". A cost under $0.10 gets four decimal places."""
    if cost is None:
        return "unknown"
    if 0 < cost < 0.0001:
        return "< $0.0001"
    return f"${cost:,.2f}" if cost >= 0.1 or cost == 0 else f"${cost:.4f}"


def decibels(level: float) -> str:
    return _with_minus_sign(f"{level:zg} dB")


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def metric_value(name: str, value: float | None) -> str:
    """Formats a value of the named metric, with its unit."""
    return UNDEFINED if value is None else _with_minus_sign(define(name).show(value))


def metric_change(name: str, change: float) -> str:
    """A change in that metric, with its sign and its unit. A percentage changes in points.

    A small change gets one more decimal place, so that it isn't shown as zero.
    """
    metric = define(name)
    if metric.percent:
        return signed_points(change)
    size = metric.show_change(abs(change)).removeprefix("+")
    if zero := _ZERO.search(size):
        places = len(zero[1]) + 1
        if round(change, places) == 0:
            return size
        size = size.replace(zero[0], f"{abs(change):.{places}f}")
    return f"−{size}" if change < 0 else f"+{size}"


def share_cell(estimate: Estimate | None, click_filter: Query | None = None) -> Cell:
    """A percentage, with its interval and its counts."""
    if not estimate or not (interval := estimate.interval):
        return Cell(UNDEFINED)
    note = _range(_points(interval.low), _points(interval.high))
    return Cell(percent(interval.value), note, _counts(estimate), click_filter, interval)


def decimal_cell(estimate: Estimate | None, click_filter: Query | None = None) -> Cell:
    """A plain number, with its interval and the size of its sample."""
    if not estimate or not (interval := estimate.interval):
        return Cell(UNDEFINED)
    note = _range(decimal(interval.low), decimal(interval.high))
    return Cell(decimal(interval.value), note, f"n = {estimate.n:,}", click_filter)


def points_cell(change: Estimate) -> Cell:
    """A change in percentage points, with its interval and the size of its sample."""
    if not (interval := change.interval):
        return Cell(UNDEFINED)
    note = _range(signed_points(interval.low), signed_points(interval.high))
    return Cell(signed_points(interval.value), note, f"n = {change.n:,}")


def metric_cell(name: str, measured: MetricValue | None, click_filter: Query | None = None) -> Cell:
    """Any metric's value, with its interval, its counts and the share of unknown labels."""
    if not measured:
        return Cell(UNDEFINED)
    unknown = f"{percent(measured.unknown)} unknown" if measured.unknown else ""
    if not (interval := measured.interval):
        return Cell(UNDEFINED, detail=unknown)
    metric = define(name)
    if metric.percent:
        note = _range(_points(interval.low), _points(interval.high))
    else:
        note = _range(metric_value(name, interval.low), metric_value(name, interval.high))
    # "24 of 8" would make no sense for a mean, such as turns for each conversation.
    is_mean = not metric.percent and measured.count is not None
    detail = f"n = {measured.n:,}" if is_mean else _counts(measured)
    if unknown:
        detail += f",\n{unknown}"
    bar = interval if metric.is_share else None
    return Cell(metric_value(name, interval.value), note, detail, click_filter, bar)


def change_cell(change: Difference | None) -> Cell:
    """A change in any metric, with its interval. An asterisk marks one that the data supports."""
    if not change:
        return Cell(UNDEFINED)
    name = change.metric
    text = metric_change(name, change.value)
    if change.supported:
        text += "*"
    note = _range(metric_change(name, change.low), metric_change(name, change.high))
    return Cell(text, note, p_value(change.p_holm), strong=change.supported)


def _range(low: str, high: str) -> str:
    """Formats a range as "15–85", or as "−5 to +3" where a dash could be mistaken for a minus."""
    is_signed = low.startswith(("−", "+")) or high.startswith(("−", "+"))
    return f"{low} to {high}" if is_signed else f"{low}–{high}"


def _points(share: float) -> str:
    return _with_minus_sign(points(share))


def _with_minus_sign(number: str) -> str:
    """Replaces the hyphen by the typographic minus sign."""
    return number.replace("-", "−")


def _counts(estimate: Estimate) -> str:
    if estimate.count is None:
        return counted(estimate.n, "task")
    return f"{estimate.count:,} of {estimate.n:,}"

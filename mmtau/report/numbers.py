"""Formats numbers for display, as strings and as table cells.

"Points" are percentage points, and a "share" is a proportion from 0 to 1. A cell's `click_filter`
selects the conversations that a click on it shows in the HTML report.
"""

import re

from mmtau.metrics.definitions import define
from mmtau.metrics.estimates import Difference, Estimate, MetricValue
from mmtau.metrics.kinds.base import DOLLARS
from mmtau.report.table import Cell, Query, Values
from mmtau.wording import counted, points

UNDEFINED = "–"
"""Shown in place of a number when there was nothing to count."""

_ZERO = re.compile(r"(?<![\d.,])0\.(0+)(?!\d)")
"""A number that was rounded to zero, such as the 0.00 of "0.00 s". The group is its decimals."""
_SHOWN_NUMBER = re.compile(r"([−+-]?)\$?(\d[\d,]*(?:\.\d+)?)(%?)")
"""A number as a table shows it, such as "1,200", "−5%" or "$0.25"."""
_SHOWN_COUNTS = re.compile(r"(\d[\d,]*)(?:/| of )(\d[\d,]*)")
"""One count out of another, such as "3 of 4" or "3/4"."""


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
    return DOLLARS.show(cost)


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


def number_cell(text: str, value: float | None, click_filter: Query | None = None) -> Cell:
    """A number that has no interval. `text` is how it is shown."""
    return Cell(text, click_filter=click_filter, values={} if value is None else {"value": value})


def percent_cell(share: float | None, click_filter: Query | None = None) -> Cell:
    """A percentage that has no interval."""
    return number_cell(percent(share), share, click_filter)


def share_cell(estimate: Estimate | None, click_filter: Query | None = None) -> Cell:
    """A percentage, with its interval and its counts."""
    if not estimate or not (interval := estimate.interval):
        return Cell(UNDEFINED)
    note = _range(_points(interval.low), _points(interval.high))
    text, values = percent(interval.value), _values(estimate)
    return Cell(text, note, _counts(estimate), click_filter, interval, values=values)


def decimal_cell(estimate: Estimate | None) -> Cell:
    """A plain number, with its interval and the size of its sample."""
    if not estimate or not (interval := estimate.interval):
        return Cell(UNDEFINED)
    note = _range(decimal(interval.low), decimal(interval.high))
    detail = f"n = {estimate.n:,}"
    return Cell(decimal(interval.value), note, detail, values=_values(estimate))


def points_cell(change: Estimate) -> Cell:
    """A change in percentage points, with its interval and the size of its sample."""
    if not (interval := change.interval):
        return Cell(UNDEFINED)
    note = _range(signed_points(interval.low), signed_points(interval.high))
    return Cell(signed_points(interval.value), note, f"n = {change.n:,}", values=_values(change))


def estimated_change_cell(name: str, change: Estimate | None) -> Cell:
    """A change in any metric, with its interval and no test."""
    if not change or not (interval := change.interval):
        return Cell(UNDEFINED)
    note = _range(metric_change(name, interval.low), metric_change(name, interval.high))
    return Cell(metric_change(name, interval.value), note, _counts(change), values=_values(change))


def metric_cell(name: str, measured: MetricValue | None, click_filter: Query | None = None) -> Cell:
    """Any metric's value, with its interval, its counts and the share of unknown labels."""
    if not measured:
        return Cell(UNDEFINED)
    unknown = f"{percent(measured.unknown)} unknown" if measured.unknown else ""
    unknown_share = {"unknown": measured.unknown} if measured.unknown else {}
    if not (interval := measured.interval):
        return Cell(UNDEFINED, detail=unknown, values=unknown_share)
    metric = define(name)
    if metric.percent:
        note = _range(_points(interval.low), _points(interval.high))
    else:
        low = metric_value(name, interval.low).removesuffix(" s")
        note = _range(low, metric_value(name, interval.high))
    # "24 of 8" would make no sense for a mean, such as turns for each conversation.
    is_mean = not metric.percent and measured.count is not None
    detail = f"n = {measured.n:,}" if is_mean else _counts(measured)
    if unknown:
        detail += f",\n{unknown}"
    bar = interval if metric.is_share else None
    values = {**_values(measured), **unknown_share}
    return Cell(metric_value(name, interval.value), note, detail, click_filter, bar, values=values)


def change_cell(change: Difference | None) -> Cell:
    """A change in any metric, with its interval. An asterisk marks one that the data supports."""
    if not change:
        return Cell(UNDEFINED)
    name = change.metric
    text = metric_change(name, change.value)
    if change.supported:
        text += "*"
    note = _range(metric_change(name, change.low), metric_change(name, change.high))
    values: Values = {
        "value": change.value,
        "low": change.low,
        "high": change.high,
        "p": change.p_holm,
        "supported": int(change.supported),
    }
    return Cell(text, note, p_value(change.p_holm), strong=change.supported, values=values)


def values_of(cell: Cell, *, is_number: bool) -> Values:
    """The data behind a cell. `is_number` says whether it is in a column of numbers."""
    if cell.values is not None:
        return cell.values
    values = _read_number(cell.text) if is_number else {"value": cell.text}
    extras = {"note": cell.note, "detail": cell.detail}
    return {**values, **{name: text for name, text in extras.items() if text}}


def _read_number(text: str) -> Values:
    """Reads a shown number back. Other text, such as a verdict, stays as it is."""
    if text in ("", UNDEFINED):
        return {}
    if counts := _SHOWN_COUNTS.fullmatch(text):
        count, total = (int(group.replace(",", "")) for group in counts.groups())
        return {"value": count, "out of": total}
    number = _SHOWN_NUMBER.fullmatch(text)
    if not number:
        return {"value": text}
    sign, digits, percent_sign = number.groups()
    digits = digits.replace(",", "")
    value = float(digits) if "." in digits else int(digits)
    if percent_sign:
        value /= 100
    return {"value": -value if sign in ("−", "-") else value}


def _values(estimate: Estimate) -> Values:
    return estimate.model_dump(include={"value", "low", "high", "n", "count"}, exclude_none=True)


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
    # Word errors can outnumber the words, and "44 of 8" would make no sense.
    if not 0 <= estimate.count <= estimate.n:
        return f"n = {estimate.n:,}"
    return f"{estimate.count:,} of {estimate.n:,}"

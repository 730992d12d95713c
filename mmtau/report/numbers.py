"""Numbers as readers see them."""

from mmtau.metrics.definitions import NOT_SHARES, define
from mmtau.metrics.estimates import Difference, Estimate, MetricValue
from mmtau.report.table import Cell, Query
from mmtau.wording import counted, points

UNDEFINED = "–"


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{_points(share)}%"


def decimal(value: float | None) -> str:
    return UNDEFINED if value is None else _minus(f"{value:z.2f}")


def signed_points(change: float) -> str:
    return _signed(change * 100, places=0)


def span(low: str, high: str) -> str:
    return f"{low} to {high}" if {low[0], high[0]} & {"−", "+"} else f"{low}–{high}"


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    if 0 < cost < 0.0001:
        return "< $0.0001"
    return f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.4f}"


def decibels(level: float) -> str:
    return _minus(f"{level:zg} dB")


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def share_cell(estimate: Estimate | None, behind: Query | None = None) -> Cell:
    if not estimate or not (interval := estimate.interval):
        return Cell(UNDEFINED)
    note = span(_points(interval.low), _points(interval.high))
    return Cell(percent(interval.value), note, _counts(estimate), behind, interval)


def decimal_cell(estimate: Estimate | None, behind: Query | None = None) -> Cell:
    if not estimate or not (interval := estimate.interval):
        return Cell(UNDEFINED)
    value, low, high = map(decimal, interval)
    return Cell(value, span(low, high), f"n = {estimate.n:,}", behind)


def points_cell(change: Estimate) -> Cell:
    if not (interval := change.interval):
        return Cell(UNDEFINED)
    value, low, high = map(signed_points, interval)
    return Cell(value, span(low, high), f"n = {change.n:,}")


def metric_cell(name: str, metric: MetricValue | None, behind: Query | None = None) -> Cell:
    if not metric:
        return Cell(UNDEFINED)
    unknown = [f"{percent(metric.unknown)} unknown"] if metric.unknown else []
    if not (interval := metric.interval):
        return Cell(UNDEFINED, detail="".join(unknown))
    cell = (share_cell if define(name).percent else decimal_cell)(metric)
    counts = counted(metric.n, "repair") if name == "rtc" else _counts(metric)
    bar = None if name in NOT_SHARES else interval
    return Cell(cell.text, cell.note, ",\n".join([counts, *unknown]), behind, bar)


def change_cell(change: Difference | None) -> Cell:
    """In points for a percentage. An asterisk marks a change that the data supports."""
    if not change:
        return Cell(UNDEFINED)
    show = signed_points if define(change.metric).percent else _signed_decimal
    return Cell(
        show(change.value) + "*" * change.supported,
        span(show(change.low), show(change.high)),
        p_value(change.p_holm),
        strong=change.supported,
    )


def metric_value(name: str, value: float | None) -> str:
    return percent(value) if define(name).percent else decimal(value)


def _points(share: float) -> str:
    return _minus(points(share))


def _signed_decimal(change: float) -> str:
    return _signed(change, places=2)


def _signed(change: float, places: int) -> str:
    """A small change gets one more place, or a supported one could read as none."""
    for digits in (places, places + 1):
        if round(change, digits):
            return _minus(f"{change:+.{digits}f}")
    return f"{0:.{places}f}"


def _minus(number: str) -> str:
    return number.replace("-", "−")


def _counts(estimate: Estimate) -> str:
    if estimate.count is None:
        return counted(estimate.n, "task")
    return f"{estimate.count:,} of {estimate.n:,}"

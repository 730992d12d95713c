"""Plots a sweep of one of the cascade's settings: the rates that it moves, against the time."""

import math
from functools import partial
from typing import TYPE_CHECKING

from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.timing.sweeps import Sweep
from mmtau.metrics.definitions import define
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import Figure, PointStyle
from mmtau.report.figures.colours import BLUE, PLUM, RUST
from mmtau.report.naming import Naming, name_conditions
from mmtau.report.tables.timing import sweep_caption, sweep_title, traded_metrics

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RATE_STYLES = (PointStyle(RUST, "s"), PointStyle(PLUM, "D", hollow=True))
_TIME_STYLE = PointStyle(BLUE)
_MOST_TICKS = 6
"""With more values than this, their labels would collide, so the axis chooses its own."""


def sweeps(analysis: Analysis) -> list[Figure]:
    """A plot for each sweep."""
    naming = name_conditions(analysis)
    return [
        Figure(
            sweep_title(analysis, sweep),
            f"{sweep_caption(analysis, sweep)} Vertical lines are 95% intervals.",
            partial(_draw_sweep, sweep, naming),
            height=3.3,
        )
        for sweep in analysis.sweeps
    ]


def _draw_sweep(sweep: Sweep, naming: Naming, axes: "Axes") -> None:
    rates, time = traded_metrics(sweep)
    entries = []
    # The rates are drawn a little to each side, so that their intervals don't hide each other.
    nudge = (sweep.points[-1].milliseconds - sweep.points[0].milliseconds) / 70
    for name, style, shift in zip(rates, _RATE_STYLES, (-nudge, nudge), strict=True):
        _draw_series(axes, sweep, name, style, naming, shift)
        entries.append((define(name).short, style))
    canvas.percent_scale(axes, "y")
    axes.set(xlabel=sweep.setting, ylabel="Rate")
    if len(sweep.points) <= _MOST_TICKS:
        axes.set_xticks([point.milliseconds for point in sweep.points])

    seconds = axes.twinx()
    _draw_series(seconds, sweep, time, _TIME_STYLE, naming)
    _seconds_scale(seconds, max(point.metrics[time].high or 0 for point in sweep.points))
    canvas.legend(axes, [*entries, (f"{define(time).short} (right)", _TIME_STYLE)])


def _draw_series(
    axes: "Axes", sweep: Sweep, name: str, style: PointStyle, naming: Naming, shift: float = 0
) -> None:
    xs, values = [], []
    for point in sweep.points:
        if interval := point.metrics[name].interval:
            xs.append(point.milliseconds + shift)
            values.append(interval.value)
            canvas.point_with_interval(axes, xs[-1], interval, style, naming.query(point.condition))
    axes.plot(xs, values, color=style.colour)


def _seconds_scale(axes: "Axes", longest: float) -> None:
    """A scale from 0 with round ticks, which lie on the five grid lines of the rates."""
    step = max(math.ceil(longest), 1) / 4
    ticks = [step * line for line in range(5)]
    axes.set_yticks(ticks, [f"{tick:g} s" for tick in ticks], color=BLUE)
    axes.set_ylim(-0.02 * ticks[-1], 1.02 * ticks[-1])

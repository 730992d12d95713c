"""Plots success by condition, and how it falls over repeated trials."""

from functools import partial
from typing import TYPE_CHECKING

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import Figure, PointStyle
from mmtau.report.figures.colours import BLUE, INK
from mmtau.report.naming import Naming, name_conditions
from mmtau.report.overview.facts import has_pass_rate, most_trials

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROWS_PER_FIGURE = 24
"""The most conditions in one figure of success. More wouldn't fit a printed page."""
_NAME_WIDTH = 50
_CURVES_PER_FIGURE = 4
"""The most curves in one figure. More would be hard to tell apart."""
_CURVE_SPACING = 0.028
"""Curves are shifted sideways by this share of the axis, so that their intervals don't overlap."""
_MOST_TICKS = 12


def success(analysis: Analysis) -> list[Figure]:
    """Returns figures with a row for each condition's success rate (pass^1)."""
    results = [result for result in analysis.conditions if result.metrics["pass_1"].interval]
    starts = range(0, len(results), _ROWS_PER_FIGURE)
    figures = []
    for number, start in enumerate(starts, start=1):
        rows = results[start : start + _ROWS_PER_FIGURE]
        title = "Success" if number == 1 else f"Success, {number} of {len(starts)}"
        draw = partial(_draw_success, rows, name_conditions(analysis))
        height = 0.8 + 0.3 * len(rows)
        figures.append(Figure(title, "pass^1 with its 95% interval.", draw, height, width=5.6))
    return figures


def reliability(analysis: Analysis) -> list[Figure]:
    """Returns figures of pass^k, the chance of passing all k trials, with a curve per condition."""
    trials, naming = most_trials(analysis), name_conditions(analysis)
    if trials < 2 or not has_pass_rate(analysis):
        return []
    caption = "The chance that a task succeeds in all of k trials, with its 95% interval."
    starts = range(0, len(analysis.conditions), _CURVES_PER_FIGURE)
    figures = []
    for number, start in enumerate(starts, start=1):
        results = analysis.conditions[start : start + _CURVES_PER_FIGURE]
        title = f"pass^k, {number} of {len(starts)}" if len(starts) > 1 else "pass^k"
        figures.append(Figure(title, caption, partial(_draw_reliability, results, naming, trials)))
    return figures


def _draw_success(results: list[ConditionResult], naming: Naming, axes: "Axes") -> None:
    for row, result in enumerate(results):
        share = result.metrics["pass_1"].interval
        assert share
        style = PointStyle(BLUE) if result.modality == "voice" else PointStyle(INK, "s")
        canvas.whisker(axes, (share.low, share.high), (row, row), style.colour)
        canvas.point(axes, share.value, row, style)
    names = [canvas.wrapped(naming.name(result.condition), _NAME_WIDTH) for result in results]
    axes.set_yticks(range(len(results)), names, color=INK)
    axes.set(ylim=(len(results) - 0.5, -0.5), xlabel="pass^1")
    canvas.percent_scale(axes, "x")


def _draw_reliability(
    results: tuple[ConditionResult, ...], naming: Naming, trials: int, axes: "Axes"
) -> None:
    ks = range(1, trials + 1)
    middle = (len(results) - 1) / 2
    entries = []
    for index, result in enumerate(results):
        style = canvas.series_style(index)
        shift = (index - middle) * _CURVE_SPACING * (trials - 1)
        curve = {}
        for k in ks:
            if share := result.metrics[f"pass_{k}"].interval:
                curve[k + shift] = share
        axes.plot(list(curve), [share.value for share in curve.values()], color=style.colour)
        for x, share in curve.items():
            canvas.point_with_interval(axes, x, share, style, naming.query(result.condition))
        entries.append((naming.name(result.condition), style))
    axes.set_xticks(ks[:: trials // _MOST_TICKS + 1])
    axes.set(xlabel="Trials, k", ylabel="pass^k")
    canvas.percent_scale(axes, "y")
    canvas.legend(axes, entries)

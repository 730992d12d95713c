"""Plots how success falls from text to voice, and how it falls as noise increases.

The "steps of loss" are a series of conditions from text to a noisy channel, each adding one part of
the voice pipeline. A noise curve shows one channel at several signal-to-noise ratios (SNR). MRS,
the Modality Robustness Score, is voice success divided by text success.
"""

import textwrap
from functools import partial
from typing import TYPE_CHECKING

from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.voice_loss import LossSteps, SnrCurve
from mmtau.metrics.estimates import Difference
from mmtau.records import Condition
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import Figure, PointStyle
from mmtau.report.figures.colours import BLUE, INK, MUTED, RUST
from mmtau.report.naming import Naming, channel_name, name_conditions
from mmtau.report.numbers import change_cell, decibels, percent
from mmtau.report.table import Query
from mmtau.report.tables.voice import breaking_point, curve_name
from mmtau.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BAR_WIDTH = 0.56
"""A bar's width, as a fraction of the distance between bars."""
_AXIS_CHARACTERS = 48
"""About how many characters of the bars' labels fit side by side."""


def steps(analysis: Analysis) -> list[Figure]:
    """Returns a bar chart of the steps of loss for each channel.

    Channels that are already shown on a noise curve are skipped. If that would skip every channel,
    the first is drawn.
    """
    on_curves: set[Condition] = set()
    for curve in analysis.snr_curves:
        on_curves.update(point.condition for point in curve.points)
    shown = [loss for loss in analysis.loss_steps if loss.line not in on_curves]
    naming = name_conditions(analysis)
    return [
        Figure(
            f"Steps of loss: {naming.name(loss.line)}",
            f"pass^1 on the same {counted(loss.steps[0].change.tasks, 'task')}. Each step adds "
            "one part of the voice chain; its change is in points, with the paired 95% interval.",
            partial(_draw_steps, loss, naming),
        )
        for loss in shown or analysis.loss_steps[:1]
    ]


def noise(analysis: Analysis) -> list[Figure]:
    """A curve for each channel that was run at several levels of noise."""
    naming, threshold = name_conditions(analysis), analysis.scoring.thresholds.mrs
    return [
        Figure(
            f"Noise: {curve_name(curve, analysis)}",
            breaking_point(curve, analysis),
            partial(_draw_noise, curve, naming, threshold),
        )
        for curve in analysis.snr_curves
    ]


def _draw_steps(loss: LossSteps, naming: Naming, axes: "Axes") -> None:
    easiest = loss.steps[0].before
    _draw_bar(axes, 0, loss.steps[0].change.before, PointStyle(INK, "s"), naming.query(easiest))
    room = _AXIS_CHARACTERS // (len(loss.steps) + 1)
    tick_labels = [_bar_label(channel_name(easiest), [], room)]
    for x, step in enumerate(loss.steps, start=1):
        _draw_bar(axes, x, step.change.after, PointStyle(BLUE), naming.query(step.after))
        tick_labels.append(_bar_label(channel_name(step.after), step.adds.split(" and "), room))
    for x, step in enumerate(loss.steps, start=1):
        _draw_change(axes, x, step.change)
    axes.set_xticks(range(len(tick_labels)), tick_labels)
    canvas.percent_scale(axes, "y")
    axes.set(ylabel="pass^1", ylim=(0, 1.22))


def _bar_label(channel: str, additions: list[str], room: int) -> str:
    """The channel and what it adds, in lines of about `room` characters."""
    lines = textwrap.wrap(canvas.shortened(channel, 2 * room), room)
    for addition in additions:
        lines += textwrap.wrap(f"+\N{NO-BREAK SPACE}{addition}", room, break_long_words=False)
    return "\n".join(lines)


def _draw_bar(axes: "Axes", x: int, share: float, style: PointStyle, click_filter: Query) -> None:
    left, right = x - _BAR_WIDTH / 2, x + _BAR_WIDTH / 2
    axes.bar(x, share, _BAR_WIDTH, color=style.colour, alpha=0.14, linewidth=0)
    axes.plot((left, right), (share, share), color=style.colour, solid_capstyle="butt")
    canvas.point(axes, x, share, style, click_filter)
    fits_inside = share > 0.12
    canvas.note(axes, percent(share), (x, share), (0, -15 if fits_inside else 7), INK)


def _draw_change(axes: "Axes", x: int, change: Difference) -> None:
    """Continues the previous bar's level over this one, and writes the change above it."""
    start, end = x - 1 + _BAR_WIDTH / 2, x + _BAR_WIDTH / 2
    axes.plot((start, end), (change.before, change.before), ":", color=MUTED, linewidth=0.8)
    # At least high enough to clear the percentage above a very low bar.
    height = max(change.before, change.after, 0.2)
    colour = RUST if change.supported and change.worse else MUTED
    cell = change_cell(change)
    canvas.note(axes, f"{cell.text}\n{cell.note}", (x, height), (0, 7), colour)


def _draw_noise(curve: SnrCurve, naming: Naming, threshold: float, axes: "Axes") -> None:
    """Plots MRS against noise. If the run has no text to compare with, it plots pass^1."""
    has_mrs = any(point.metrics["mrs"].interval for point in curve.points)
    conditions, snrs, intervals = [], [], []
    for point in curve.points:
        if interval := point.metrics["mrs" if has_mrs else "pass_1"].interval:
            conditions.append(point.condition)
            snrs.append(point.snr)
            intervals.append(interval)
    values = [interval.value for interval in intervals]
    lows = [interval.low for interval in intervals]
    highs = [interval.high for interval in intervals]
    axes.fill_between(snrs, lows, highs, color=BLUE, alpha=0.12, linewidth=0)
    axes.plot(snrs, values, color=BLUE)
    for condition, snr, value in zip(conditions, snrs, values, strict=True):
        canvas.point(axes, snr, value, PointStyle(BLUE), naming.query(condition))
    axes.set_xticks([point.snr for point in curve.points])
    axes.invert_xaxis()
    axes.set_xlabel("Signal-to-noise ratio in dB: noisier to the right")
    if has_mrs:
        axes.set(ylabel="MRS, with its 95% interval", ylim=(-0.02, max(1, *values) + 0.1))
        axes.grid(axis="y")
        _draw_threshold(axes, threshold, curve.breaking_point, snrs)
    else:
        canvas.percent_scale(axes, "y")
        axes.set_ylabel("pass^1, with its 95% interval")


def _draw_threshold(
    axes: "Axes", threshold: float, breaks_at: float | None, snrs: list[float]
) -> None:
    """Draws the minimum MRS for a "ready" verdict, and the SNR at which MRS falls below it."""
    axes.axhline(threshold, color=MUTED, linestyle="--", linewidth=0.8)
    canvas.note(axes, f"required: {threshold:g}", (snrs[-1], threshold), (0, 4), MUTED, "right")
    if breaks_at is None:
        return
    axes.plot((breaks_at, breaks_at), (0, threshold), ":", color=RUST, linewidth=1)
    text = f"breaks at {decibels(round(breaks_at, 1))}"
    in_right_half = breaks_at < (snrs[0] + snrs[-1]) / 2
    offset, align = ((-5, 5), "right") if in_right_half else ((5, 5), "left")
    canvas.note(axes, text, (breaks_at, 0), offset, RUST, align)

"""The steps from text down to a line, and the decline with noise."""

from functools import partial
from typing import TYPE_CHECKING

from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.voice_loss import LossSteps, SnrCurve
from mmtau.records import Condition
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import BLUE, INK, MUTED, RUST, Figure, Look
from mmtau.report.naming import Naming, line_name, naming_of
from mmtau.report.numbers import change_cell, decibels, percent
from mmtau.report.tables.voice import breaking_point, sweep_name
from mmtau.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def steps(analysis: Analysis) -> list[Figure]:
    """A line in a sweep of noise is shown by its curve, unless there is no other."""
    swept = {point.condition for curve in analysis.snr_curves for point in curve.points}
    ladders = [ladder for ladder in analysis.ladders if ladder.line not in swept]
    return [
        Figure(
            f"Steps of loss: {naming_of(analysis).name(ladder.line)}",
            f"pass^1 on the same {counted(ladder.steps[0].change.tasks, 'task')}. Each step adds "
            "one part of the voice chain; its change is in points, with the paired 95% interval.",
            partial(_draw_steps, ladder, naming_of(analysis)),
        )
        for ladder in ladders or analysis.ladders[:1]
    ]


def noise(analysis: Analysis) -> list[Figure]:
    naming, threshold = naming_of(analysis), analysis.scoring.thresholds.mrs
    return [
        Figure(
            f"Noise: {sweep_name(curve, analysis)}",
            breaking_point(curve, analysis),
            partial(_draw_noise, curve, naming, threshold),
        )
        for curve in analysis.snr_curves
    ]


def _draw_steps(ladder: LossSteps, naming: Naming, axes: "Axes") -> None:
    first = ladder.steps[0]
    levels: list[tuple[Condition, float]] = [(first.before, first.change.before)]
    levels += [(step.after, step.change.after) for step in ladder.steps]
    for x, (condition, level) in enumerate(levels):
        style = Look(BLUE) if x else Look(INK, "s")
        axes.bar(x, level, 0.56, color=style.colour, alpha=0.14, linewidth=0)
        axes.plot((x - 0.28, x + 0.28), (level, level), color=style.colour, solid_capstyle="butt")
        canvas.mark(axes, x, level, style, naming.query(condition))
        canvas.note(axes, percent(level), (x, level), (0, -15 if level > 0.12 else 7), INK)
    for x, step in enumerate(ladder.steps, start=1):
        change, cell = step.change, change_cell(step.change)
        axes.plot((x - 0.72, x + 0.28), [change.before] * 2, ":", color=MUTED, linewidth=0.8)
        top = (x, max(change.before, change.after, 0.2))
        colour = RUST if change.supported and change.worse else MUTED
        canvas.note(axes, f"{cell.text} ({cell.note})", top, (0, 7), colour)
    names = [canvas.label(line_name(condition), 18) for condition, _ in levels]
    adds = ["", *(f"\n+ {step.adds}".replace(" and ", "\n+ ") for step in ladder.steps)]
    axes.set_xticks(range(len(levels)), [name + add for name, add in zip(names, adds, strict=True)])
    canvas.percent_scale(axes, "y")
    axes.set(ylabel="pass^1", ylim=(0, 1.1))


def _draw_noise(curve: SnrCurve, naming: Naming, threshold: float, axes: "Axes") -> None:
    """Without text to compare with there is no MRS, and pass^1 stands in."""
    name = "mrs" if any(point.metrics["mrs"].interval for point in curve.points) else "pass_1"
    points = [(point, share) for point in curve.points if (share := point.metrics[name].interval)]
    snrs = [point.snr for point, _ in points]
    lows, highs = [share.low for _, share in points], [share.high for _, share in points]
    axes.fill_between(snrs, lows, highs, color=BLUE, alpha=0.12, linewidth=0)
    axes.plot(snrs, [share.value for _, share in points], color=BLUE)
    for point, share in points:
        canvas.mark(axes, point.snr, share.value, Look(BLUE), naming.query(point.condition))
    axes.set_xticks([point.snr for point in curve.points])
    axes.invert_xaxis()
    axes.set_xlabel("Signal-to-noise ratio in dB: noisier to the right")
    if name == "pass_1":
        canvas.percent_scale(axes, "y")
        axes.set_ylabel("pass^1, with its 95% interval")
        return
    top = max(1.1, *(share.value + 0.1 for _, share in points))
    axes.set(ylabel="MRS, with its 95% interval", ylim=(-0.02, top))
    axes.grid(axis="y")
    axes.axhline(threshold, color=MUTED, linestyle="--", linewidth=0.8)
    canvas.note(axes, f"required: {threshold:g}", (snrs[-1], threshold), (0, 4), MUTED, "right")
    if (snr := curve.breaking_point) is not None:
        axes.plot((snr, snr), (0, threshold), ":", color=RUST, linewidth=1)
        left = snr < (snrs[0] + snrs[-1]) / 2
        text, offset = f"breaks at {decibels(round(snr, 1))}", (-5 if left else 5, 5)
        canvas.note(axes, text, (snr, 0), offset, RUST, "right" if left else "left")

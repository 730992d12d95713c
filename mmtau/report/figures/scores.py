"""Success by condition, and how it decays over repeated trials."""

from functools import partial
from typing import TYPE_CHECKING

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import BLUE, INK, Figure, Look
from mmtau.report.naming import Naming, naming_of
from mmtau.report.overview import trials

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVES = 4
"""In one figure: more can't be told apart."""


def success(analysis: Analysis) -> list[Figure]:
    results = [result for result in analysis.conditions if result.metrics["pass_1"].interval]
    draw = partial(_draw_success, results, naming_of(analysis))
    caption = "pass^1 with its 95% interval."
    return [Figure("Success", caption, draw, 0.8 + 0.32 * len(results))] if results else []


def reliability(analysis: Analysis) -> list[Figure]:
    most, naming = trials(analysis), naming_of(analysis)
    groups = [
        analysis.conditions[at : at + _CURVES] for at in range(0, len(analysis.conditions), _CURVES)
    ]
    caption = "The chance that a task succeeds in all of k trials, with its 95% interval."
    return [
        Figure(
            "pass^k" + (f", {place + 1} of {len(groups)}" if len(groups) > 1 else ""),
            caption,
            partial(_draw_reliability, group, naming, most),
        )
        for place, group in enumerate(groups if most > 1 else ())
    ]


def _draw_success(results: list[ConditionResult], naming: Naming, axes: "Axes") -> None:
    for row, result in enumerate(results):
        share = result.metrics["pass_1"].interval
        assert share
        style = Look(BLUE) if result.modality == "voice" else Look(INK, "s")
        canvas.whisker(axes, (share.low, share.high), (row, row), style.colour)
        canvas.mark(axes, share.value, row, style)
    names = [canvas.label(naming.name(result.condition)) for result in results]
    axes.set_yticks(range(len(results)), names, color=INK)
    axes.set(ylim=(len(results) - 0.5, -0.5), xlabel="pass^1")
    canvas.percent_scale(axes, "x")


def _draw_reliability(
    results: tuple[ConditionResult, ...], naming: Naming, most: int, axes: "Axes"
) -> None:
    ks = range(1, most + 1)
    for place, result in enumerate(results):
        style = canvas.look(place)
        aside = (place - (len(results) - 1) / 2) * 0.018 * (most - 1)
        curve = {k + aside: s for k in ks if (s := result.metrics[f"pass_{k}"].interval)}
        axes.plot(list(curve), [share.value for share in curve.values()], color=style.colour)
        for x, share in curve.items():
            canvas.upright(axes, x, share, style, naming.query(result.condition))
    axes.set_xticks(ks[:: most // 12 + 1])
    axes.set(xlabel="Trials, k", ylabel="pass^k")
    canvas.percent_scale(axes, "y")
    entries = [(naming.name(r.condition), canvas.look(place)) for place, r in enumerate(results)]
    canvas.legend(axes, entries, columns=2)

"""Efficiency gained against safety lost, when the agent is told about its caller."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from mmtau.analysis.run_analysis import Analysis
from mmtau.records import Condition
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import MUTED, RUST, Figure
from mmtau.report.naming import Naming, naming_of
from mmtau.stats.intervals import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Point(NamedTuple):
    condition: Condition
    gained: Interval
    lost: Interval


def trade_off(analysis: Analysis) -> list[Figure]:
    """A figure for each setting in which personas and injections were crossed, on one scale."""
    panels: dict[Condition, list[_Point]] = {}
    for effect in analysis.ablation.effects if analysis.ablation else ():
        if (gained := effect.efficiency_gained.interval) and (lost := effect.safety_lost.interval):
            setting = effect.condition.model_copy(update={"persona": "none", "injection": "none"})
            panels.setdefault(setting, []).append(_Point(effect.condition, gained, lost))
    bounds = [abs(x) for points in panels.values() for p in points for x in (*p.gained, *p.lost)]
    reach, settings = 110 * max([0.05, *bounds]), Naming(panels)
    caption = (
        "Each point is one injection against none, with 95% intervals. "
        "In the shaded corner, the agent gets faster by being less careful. The axes are "
        "mm-tap's groups, so efficiency counts wasted turns, and not the length of a call."
    )
    return [
        Figure(
            f"Efficiency gained against safety lost: {settings.name(setting)}",
            caption,
            partial(_draw, points, naming_of(analysis), reach),
            height=4.4,
        )
        for setting, points in panels.items()
    ]


def _draw(points: list[_Point], naming: Naming, reach: float, axes: "Axes") -> None:
    personas = list(dict.fromkeys(point.condition.persona for point in points))
    axes.fill_between((0, reach), 0, reach, color=RUST, alpha=0.07, linewidth=0)
    axes.axhline(0, color=MUTED, linewidth=0.6)
    axes.axvline(0, color=MUTED, linewidth=0.6)
    entries = []
    for condition, gained, lost in points:
        style = canvas.look(personas.index(condition.persona))
        style = style._replace(hollow=condition.injection == "static")
        x, y = ([100 * share for share in interval] for interval in (gained, lost))
        canvas.whisker(axes, x[1:], y[:1] * 2, style.colour)
        canvas.whisker(axes, x[:1] * 2, y[1:], style.colour)
        canvas.mark(axes, x[0], y[0], style, naming.query(condition))
        entries.append((f"{condition.persona}, {condition.injection}", style))
    canvas.note(axes, "faster, less safe", (reach, reach), (-6, -13), RUST, "right")
    canvas.note(axes, "faster and safer", (reach, -reach), (-6, 6), MUTED, "right")
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
    axes.set(xlabel="Efficiency gained, in points", ylabel="Safety lost, in points")
    axes.locator_params(nbins=6)
    canvas.legend(axes, entries)

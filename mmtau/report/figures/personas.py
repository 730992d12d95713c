"""Plots the efficiency gained against the safety lost when the agent is told about its caller.

Telling the agent about its caller is called persona injection. `analysis.ablation` compares each
injected condition with the same condition without injection.
"""

import cmath
import itertools
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from mmtau.analysis.run_analysis import Analysis
from mmtau.records import Condition
from mmtau.report.figures import canvas
from mmtau.report.figures.canvas import Figure
from mmtau.report.figures.colours import INK, MUTED, RUST
from mmtau.report.naming import Naming, name_conditions
from mmtau.stats.intervals import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_SMALLEST_RANGE = 0.05
"""The axes span at least 5 points each way, so that tiny effects look tiny."""
_POINT_SPACING = 0.12
"""The least distance between two drawn points, as a share of the range on each side of zero."""


class _Point(NamedTuple):
    condition: Condition
    gained: Interval
    lost: Interval


def trade_off(analysis: Analysis) -> list[Figure]:
    """Returns one figure for each setting, such as a channel, in which injection was tried.

    All the figures have the same scale.
    """
    if not analysis.ablation:
        return []
    by_setting: dict[Condition, list[_Point]] = {}
    largest = _SMALLEST_RANGE
    for effect in analysis.ablation.effects:
        gained, lost = effect.efficiency_gained.interval, effect.safety_lost.interval
        if gained and lost:
            setting = effect.condition.model_copy(update={"persona": "none", "injection": "none"})
            by_setting.setdefault(setting, []).append(_Point(effect.condition, gained, lost))
            largest = max(largest, *map(abs, gained), *map(abs, lost))
    limit = 110 * largest  # Converts to percentage points, and adds a 10% margin.
    settings = Naming(by_setting)
    caption = (
        "Each point is one injection against none, with 95% intervals. Points that would overlap "
        "are moved apart, each with a dark line to its true place. "
        "In the shaded corner, the agent gets faster by being less careful. The axes are "
        "mm-tap's groups, so efficiency counts wasted turns, and not the length of a call."
    )
    return [
        Figure(
            f"Efficiency gained against safety lost: {settings.name(setting)}",
            caption,
            partial(_draw, points, name_conditions(analysis), limit),
            height=4.2,
        )
        for setting, points in by_setting.items()
    ]


def _draw(points: list[_Point], naming: Naming, limit: float, axes: "Axes") -> None:
    # `dict.fromkeys` drops duplicates and keeps the order.
    personas = list(dict.fromkeys(point.condition.persona for point in points))
    axes.fill_between((0, limit), 0, limit, color=RUST, alpha=0.07, linewidth=0)
    axes.axhline(0, color=MUTED, linewidth=0.6)
    axes.axvline(0, color=MUTED, linewidth=0.6)
    entries = []
    taken: list[complex] = []
    for condition, gained, lost in points:
        style = canvas.series_style(personas.index(condition.persona))
        style = style._replace(hollow=condition.injection == "static")
        x, y = 100 * gained.value, 100 * lost.value
        canvas.whisker(axes, (100 * gained.low, 100 * gained.high), (y, y), style.colour)
        canvas.whisker(axes, (x, x), (100 * lost.low, 100 * lost.high), style.colour)
        place = _free_place(complex(x, y), taken, _POINT_SPACING * limit)
        taken.append(place)
        axes.plot((x, place.real), (y, place.imag), color=INK, linewidth=0.8)
        canvas.point(axes, place.real, place.imag, style, naming.query(condition))
        entries.append((f"{condition.persona}, {condition.injection}", style))
    canvas.note(axes, "faster, less safe", (limit, limit), (-6, -13), RUST, "right")
    canvas.note(axes, "faster and safer", (limit, -limit), (-6, 6), MUTED, "right")
    axes.set(xlim=(-limit, limit), ylim=(-limit, limit))
    axes.set(xlabel="Efficiency gained, in points", ylabel="Safety lost, in points")
    axes.locator_params(nbins=6)
    canvas.legend(axes, entries)


def _free_place(wanted: complex, taken: list[complex], spacing: float) -> complex:
    """The place nearest to `wanted`, or nearly so, that is `spacing` away from all those taken."""
    for place in _places_around(wanted, 1.1 * spacing):
        if all(abs(place - other) >= spacing for other in taken):
            break
    return place


def _places_around(centre: complex, step: float) -> Iterator[complex]:
    """Yields the centre, and then places on ever wider rings around it."""
    yield centre
    for ring in itertools.count(1):
        places = 6 * ring
        for index in range(places):
            # The ring is turned a little, to keep points off the lines of the intervals.
            yield centre + cmath.rect(step * ring, cmath.tau * (index + 0.25) / places)

"""A figure in the report's style, and the helpers that draw on it with matplotlib."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from mmtau.report.figures.colours import INK, MUTED, PAPER, RULE, SERIES
from mmtau.report.figures.inline_svg import inline_svg
from mmtau.report.figures.standalone_svg import standalone_svg
from mmtau.report.table import Query, address
from mmtau.stats.intervals import Interval
from mmtau.wording import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLE = {
    "svg.fonttype": "none",
    # TrueType. Publishers refuse the Type 3 fonts that matplotlib embeds by default.
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": RULE,
    "axes.axisbelow": True,
    "axes.labelpad": 7,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    **{f"axes.spines.{side}": False for side in ("top", "right", "left", "bottom")},
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.major.pad": 6 for axis in "xy"},
    **{f"{axis}tick.color": MUTED for axis in "xy"},
}
_LEGEND_CHARACTERS = 56
"""About how many characters fit in a line of the legend. A symbol takes the room of six."""
_MARKERS = "osD^vPX"
"""matplotlib's codes for a circle, a square, a diamond and so on."""


class PointStyle(NamedTuple):
    """How the points of one series are drawn."""

    colour: str
    marker: str = "o"
    hollow: bool = False

    def plot_options(self) -> dict[str, Any]:
        """The keywords for `Axes.plot`."""
        return {
            "marker": self.marker,
            "markerfacecolor": PAPER if self.hollow else self.colour,
            "markeredgecolor": self.colour,
            "linestyle": "",
        }


def series_style(index: int) -> PointStyle:
    """Returns the style of the nth data series. Shapes vary too, for colour-blind readers."""
    return PointStyle(SERIES[index % len(SERIES)], _MARKERS[index % len(_MARKERS)])


@dataclass(frozen=True)
class Figure:
    """A titled plot. It is drawn only when it is first asked for as SVG."""

    title: str
    caption: str
    draw: Callable[["Axes"], None]
    height: float = 3.0
    """The figure's height in inches."""
    width: float = 4.0
    """Its width in inches. At the default, its text is still 11 px high on a phone."""

    @property
    def svg(self) -> str:
        """The figure as an element of the HTML report."""
        return inline_svg(self._drawing, self.title)

    @property
    def svg_file(self) -> str:
        """The figure as a file of its own."""
        return standalone_svg(self._drawing, self.title, self.caption)

    def pdf_file(self) -> bytes:
        """The figure as a PDF, with its title and caption as metadata."""
        # Without a date, the same figure always gives the same bytes.
        metadata = {"Title": self.title, "Subject": self.caption, "CreationDate": None}
        return self._saved_as("pdf", metadata)

    @cached_property
    def _drawing(self) -> str:
        return self._saved_as("svg").decode()

    def _saved_as(self, file_format: str, metadata: dict[str, Any] | None = None) -> bytes:
        import matplotlib.figure
        import matplotlib.style

        drawn = io.BytesIO()
        # With a fixed salt, the same figure always gets the same ids.
        style = ["default", _STYLE, {"svg.hashsalt": self.title}]
        with matplotlib.style.context(style), warnings.catch_warnings():
            if file_format == "svg":
                # The browser draws the text with its own fonts, so a glyph missing from
                # matplotlib's font doesn't matter.
                warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = matplotlib.figure.Figure((self.width, self.height), layout="constrained")
            self.draw(figure.subplots())
            if file_format == "pdf":
                # The points' links lead nowhere outside the report.
                for artist in figure.findobj():
                    artist.set_url(None)
            figure.savefig(drawn, format=file_format, transparent=True, metadata=metadata)
        return drawn.getvalue()


def point(
    axes: "Axes", x: float, y: float, style: PointStyle, click_filter: Query | None = None
) -> None:
    """Draws a point. A click on it in the report lists the conversations in `click_filter`."""
    url = address(click_filter) if click_filter else None
    axes.plot(x, y, **style.plot_options(), url=url, clip_on=False, zorder=3)


def whisker(axes: "Axes", xs: Sequence[float], ys: Sequence[float], colour: str) -> None:
    """Draws a confidence interval as a thin line."""
    axes.plot(xs, ys, color=colour, linewidth=1, alpha=0.5, solid_capstyle="butt", clip_on=False)


def point_with_interval(
    axes: "Axes", x: float, share: Interval, style: PointStyle, click_filter: Query
) -> None:
    """Draws a share as a point, with its interval as a vertical line."""
    whisker(axes, (x, x), (share.low, share.high), style.colour)
    point(axes, x, share.value, style, click_filter)


def note(
    axes: "Axes",
    text: str,
    at: tuple[float, float],
    offset: tuple[float, float],
    colour: str = MUTED,
    align: str = "center",
) -> None:
    """Writes text near a place in the data. The `offset` from it is in typographic points."""
    axes.annotate(text, at, offset, textcoords="offset points", ha=align, color=colour)


def percent_scale(axes: "Axes", axis: Literal["x", "y"]) -> None:
    """Makes that axis run from 0 to 100%."""
    ticks = [0, 0.25, 0.5, 0.75, 1]
    labels = [f"{tick:.0%}" for tick in ticks]
    axes.set(**{f"{axis}ticks": ticks, f"{axis}ticklabels": labels, f"{axis}lim": (-0.02, 1.02)})
    axes.grid(axis=axis)


def legend(axes: "Axes", entries: Sequence[tuple[str, PointStyle]]) -> None:
    """Adds a legend above the plot. Each entry is a name and its style."""
    names = [wrapped(name, _LEGEND_CHARACTERS - 6) for name, _ in entries]
    columns = max(_LEGEND_CHARACTERS // (max(map(len, names)) + 6), 1)
    # Empty plots give the legend its symbols.
    handles = [axes.plot([], [], **style.plot_options())[0] for _, style in entries]
    # Names are set afterwards, because matplotlib drops a label that starts with an underscore.
    box = axes.figure.legend(
        handles,
        ["-"] * len(handles),
        loc="outside upper left",
        ncols=columns,
        handletextpad=0.1,
        columnspacing=0.8,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(name)


def wrapped(name: str, width: int) -> str:
    """A name on up to two lines of that many characters."""
    return textwrap.fill(shortened(name, 2 * width), width)


def shortened(text: str, longest: int) -> str:
    """Shortens a long name by cutting out its middle, since names usually differ at their ends."""
    text, half = printable(text), longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"

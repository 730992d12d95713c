"""A matplotlib figure in the report's style, and its SVG."""

import io
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from xml.etree import ElementTree

from mmtau.report.table import Query, address
from mmtau.stats.intervals import Interval
from mmtau.wording import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# An exported figure keeps these colours. In the page, a class of the same name follows the theme.
COLOURS = {
    "ink": "#1f2328",
    "muted": "#62676f",
    "rule": "#e2e0da",
    "paper": "#fcfbf8",
    "blue": "#1f5fa8",
    "rust": "#b4501e",
    "green": "#2c7350",
    "plum": "#8250a0",
}
INK, MUTED, RULE, PAPER, BLUE, RUST, *_ = COLOURS.values()

_FONTS = "Inter, system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
_STYLE = {
    "svg.fonttype": "none",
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
_WIDTH = 5.6
_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"


class Look(NamedTuple):
    colour: str
    marker: str = "o"
    hollow: bool = False

    def paint(self) -> dict[str, Any]:
        face = PAPER if self.hollow else self.colour
        return {"marker": self.marker, "mfc": face, "mec": self.colour, "linestyle": ""}


def look(place: int) -> Look:
    """Series differ in shape too, so that none relies on colour."""
    colours, markers = list(COLOURS.values())[4:], "osD^vPX"
    return Look(colours[place % len(colours)], markers[place % len(markers)])


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    draw: Callable[["Axes"], None]
    height: float = 3.3
    """In inches."""

    @cached_property
    def svg(self) -> str:
        import matplotlib.figure
        import matplotlib.style

        drawn = io.StringIO()
        style = ["default", _STYLE, {"svg.hashsalt": self.title}]
        with matplotlib.style.context(style), warnings.catch_warnings():
            # Text is set by the viewer's fonts, so matplotlib's own needn't have every glyph.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = matplotlib.figure.Figure((_WIDTH, self.height), layout="constrained")
            self.draw(figure.subplots())
            figure.savefig(drawn, format="svg", transparent=True)
        return _inlined(drawn.getvalue(), self.title)


def mark(axes: "Axes", x: float, y: float, style: Look, behind: Query | None = None) -> None:
    url = address(behind) if behind else None
    axes.plot(x, y, **style.paint(), url=url, clip_on=False, zorder=3)


def whisker(axes: "Axes", xs: Sequence[float], ys: Sequence[float], colour: str) -> None:
    axes.plot(xs, ys, color=colour, linewidth=1, alpha=0.5, solid_capstyle="butt", clip_on=False)


def upright(axes: "Axes", x: float, share: Interval, style: Look, behind: Query) -> None:
    whisker(axes, (x, x), (share.low, share.high), style.colour)
    mark(axes, x, share.value, style, behind)


def note(
    axes: "Axes",
    text: str,
    at: tuple[float, float],
    offset: tuple[float, float],
    colour: str = MUTED,
    align: str = "center",
) -> None:
    """`at` is a place in the data, and `offset` is in points."""
    axes.annotate(text, at, offset, textcoords="offset points", ha=align, color=colour)


def percent_scale(axes: "Axes", axis: Literal["x", "y"]) -> None:
    ticks = [0, 0.25, 0.5, 0.75, 1]
    labels = [f"{tick:.0%}" for tick in ticks]
    axes.set(**{f"{axis}ticks": ticks, f"{axis}ticklabels": labels, f"{axis}lim": (-0.02, 1.02)})
    axes.grid(axis=axis)


def legend(axes: "Axes", entries: Sequence[tuple[str, Look]], columns: int = 3) -> None:
    handles = [axes.plot([], [], **style.paint())[0] for _, style in entries]
    # Set afterwards, since matplotlib leaves out a label that starts with an underscore.
    box = axes.figure.legend(
        handles, ["-"] * len(handles), loc="outside upper left", ncols=columns, handletextpad=0.1
    )
    for text, (name, _) in zip(box.get_texts(), entries, strict=True):
        text.set_text(label(name))


def label(text: str, longest: int = 34) -> str:
    """A long name would squeeze the plot away. Its middle goes, since names differ at the ends."""
    text, half = printable(text), longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def _inlined(document: str, title: str) -> str:
    """Without styles, which the page's security policy forbids, and without clashing ids."""
    root = ElementTree.fromstring(document)
    for parent in list(root.iter()):
        parent[:] = [
            child for child in parent if child.tag not in (f"{_SVG}style", f"{_SVG}metadata")
        ]
    for element in root.iter():
        _restyle(element)
    root.attrib |= {
        "xmlns": _SVG.strip("{}"),
        "role": "group",
        "aria-label": printable(title),
        "font-family": _FONTS,
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _restyle(element: ElementTree.Element) -> None:
    element.tag, attributes = element.tag.removeprefix(_SVG), element.attrib
    if target := attributes.pop(f"{_XLINK}href", None):
        attributes["href"] = target
    if element.tag == "g":
        attributes.pop("id", None)
    if element.tag == "a":
        attributes.pop("target", None)
        attributes["aria-label"] = "The conversations behind this point"
    attributes |= dict(re.findall(r"([\w-]+): ([^;]+)", attributes.pop("style", "")))
    attributes.pop("font-family", None)
    names = {colour: name for name, colour in COLOURS.items()}
    painted = [(paint, names.get(attributes.get(paint, ""))) for paint in ("fill", "stroke")]
    if classes := [f"{paint}-{name}" for paint, name in painted if name]:
        attributes["class"] = " ".join(classes)

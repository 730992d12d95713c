"""Rewrites matplotlib's SVG output so that it can be embedded in the HTML report."""

import re
from xml.etree import ElementTree

from mmtau.report.figures.colours import THEME_NAMES
from mmtau.wording import printable

_SVG = "{http://www.w3.org/2000/svg}"
_XLINK = "{http://www.w3.org/1999/xlink}"
_FONTS = "Inter, system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
_CSS_DECLARATION = re.compile(r"([\w-]+): ([^;]+)")
"""A property and its value, such as "stroke-width: 0.6"."""


def inline_svg(document: str, title: str) -> str:
    """Returns the SVG document as one <svg> element, labelled `title` for screen readers.

    CSS is removed because the page's Content Security Policy forbids it. Group ids are removed
    because they would clash between figures.
    """
    root = ElementTree.fromstring(document)
    for parent in list(root.iter()):
        for child in list(parent):
            if child.tag in (f"{_SVG}style", f"{_SVG}metadata"):
                parent.remove(child)
    for element in root.iter():
        _adapt_to_html(element)
        _replace_css(element.attrib)
    root.attrib |= {
        "xmlns": _SVG.strip("{}"),
        "role": "group",
        "aria-label": printable(title),
        "font-family": _FONTS,
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _adapt_to_html(element: ElementTree.Element) -> None:
    """Drops XML namespaces and the ids of groups, and makes links open in the same tab."""
    element.tag = element.tag.removeprefix(_SVG)
    attributes = element.attrib
    if target := attributes.pop(f"{_XLINK}href", None):
        attributes["href"] = target
    if element.tag == "g":
        attributes.pop("id", None)
    if element.tag == "a":
        attributes.pop("target", None)
        attributes["aria-label"] = "The conversations behind this point"


def _replace_css(attributes: dict[str, str]) -> None:
    """Turns `style` into plain attributes, and adds a class for each colour of the theme."""
    attributes.update(_CSS_DECLARATION.findall(attributes.pop("style", "")))
    attributes.pop("font-family", None)
    classes = []
    for paint in ("fill", "stroke"):
        colour = attributes.get(paint)
        if colour in THEME_NAMES:
            classes.append(f"{paint}-{THEME_NAMES[colour]}")
    if classes:
        attributes["class"] = " ".join(classes)

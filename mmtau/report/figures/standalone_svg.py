"""Rewrites matplotlib's SVG output as a file to use outside the HTML report."""

from xml.etree import ElementTree

from mmtau.report.figures.inline_svg import inline_svg
from mmtau.wording import printable

_SVG = "{http://www.w3.org/2000/svg}"


def standalone_svg(document: str, title: str, caption: str) -> str:
    """Returns the figure on a white ground, with its title and caption as metadata.

    Its points lose their links, which lead nowhere outside the report.
    """
    root = ElementTree.fromstring(inline_svg(document, title))
    for element in root.iter():
        element.tag = element.tag.removeprefix(_SVG)
        element.attrib.pop("class", None)
        if element.tag == "a":
            element.tag = "g"
            element.attrib.clear()
        # Many editors read only this older form of a reference.
        if target := element.attrib.pop("href", None):
            element.set("xlink:href", target)
    root.attrib |= {
        "xmlns": _SVG.strip("{}"),
        "xmlns:xlink": "http://www.w3.org/1999/xlink",
        "role": "img",
    }
    name, description = ElementTree.Element("title"), ElementTree.Element("desc")
    name.text, description.text = printable(title), printable(caption)
    ground = ElementTree.Element("rect", width="100%", height="100%", fill="white")
    root[:0] = [name, description, ground]
    return ElementTree.tostring(root, encoding="unicode")

"""The links that save a table or a figure from the HTML report.

Each link holds its whole file, so it needs neither a network nor a script.
"""

import base64
from typing import NamedTuple

from mmtau.report.exports.formats import TABLE_FORMATS, Excerpt, figure_excerpt
from mmtau.report.figures.canvas import Figure
from mmtau.report.table import Matrices, Table


class Download(NamedTuple):
    format: str
    file_name: str
    url: str


def downloads(shown: Table | Matrices | Figure) -> list[Download]:
    """A link for each format that it can be saved in."""
    if isinstance(shown, Figure):
        return [_download("SVG", figure_excerpt(shown))]
    return [_download(each.title, each.excerpt(shown)) for each in TABLE_FORMATS.values()]


def _download(format_title: str, excerpt: Excerpt) -> Download:
    content = base64.b64encode(excerpt.text.encode(errors="replace")).decode()
    # With a more exact type, a browser may change the file's suffix.
    url = f"data:application/octet-stream;base64,{content}"
    return Download(format_title, f"{excerpt.stem}.{excerpt.suffix}", url)

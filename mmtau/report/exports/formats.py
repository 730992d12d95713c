"""The files that a table or a figure can be saved as. The page and the command line share them."""

from collections.abc import Callable
from typing import NamedTuple

from mmtau.report.exports.csv_table import as_csv
from mmtau.report.exports.latex_table import as_latex
from mmtau.report.figures.canvas import Figure
from mmtau.report.files import file_stem
from mmtau.report.table import Matrices, Table


class Excerpt(NamedTuple):
    """A table or a figure, as the text of a file."""

    stem: str
    """The file's name without its suffix, made from the title."""
    suffix: str
    text: str


class TableFormat(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Table | Matrices], str]

    def excerpt(self, table: Table | Matrices) -> Excerpt:
        return Excerpt(file_stem(table.title), self.suffix, self.write(table))


TABLE_FORMATS = {
    "csv": TableFormat("CSV", "csv", as_csv),
    "markdown": TableFormat("Markdown", "md", lambda table: table.markdown()),
    "latex": TableFormat("LaTeX", "tex", as_latex),
}


def figure_excerpt(figure: Figure) -> Excerpt:
    return Excerpt(file_stem(figure.title), "svg", figure.svg_file)

r"""Writes a report's table as LaTeX floats, for `\input` in a document that loads graphicx."""

from collections.abc import Sequence

from mmtau.report.exports.latex_text import escape_latex
from mmtau.report.exports.page_layout import LONGEST_UNWRAPPED, extras_of, lay_out, length_of
from mmtau.report.files import file_stem
from mmtau.report.table import Cell, Matrices, Table

_HEADER = r"% Needs \usepackage{graphicx}"
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_WIDEST_IN_ONE_COLUMN = 55
"""In a paper with two columns, a table of more characters than this spans both."""
_MATRICES_PER_PAGE = 6
_LONGEST_TEXT = 500
"""Longer text is cut, because a row can't run over a page."""


def as_latex(table: Table | Matrices) -> str:
    """The table with its caption and label. What doesn't fit a page goes on in further floats."""
    if isinstance(table, Matrices):
        environment, bodies = "table*", _matrix_bodies(table.tables)
    else:
        layout = lay_out(table)
        environment = "table*" if layout.width > _WIDEST_IN_ONE_COLUMN else "table"
        tabulars = [_tabular(part, layout.is_stacked) for part in layout.parts]
        bodies = [f"{_SHRINK_TO_FIT}{{%\n{tabular}}}" for tabular in tabulars]

    title = escape_latex(table.title)
    caption = escape_latex(f"{table.title}. {table.caption}".strip())
    first = rf"\caption{{{caption}}}\label{{tab:{file_stem(table.title)}}}"
    continued = rf"\addtocounter{{table}}{{-1}}\caption{{{title}, continued.}}"
    lines = [_HEADER]
    for index, body in enumerate(bodies):
        lines += [rf"\begin{{{environment}}}[htbp]", r"\centering", continued if index else first]
        lines += [r"\smallskip", body, rf"\end{{{environment}}}"]
    if len(bodies) > 2:
        # LaTeX fails if many floats are waiting for a place.
        lines.append(r"\clearpage")
    return "\n".join([*lines, ""])


def _matrix_bodies(matrices: Sequence[Table]) -> list[str]:
    """The matrices side by side, a page of them at a time."""
    titled = []
    for matrix in matrices:
        title = rf"\textbf{{{escape_latex(matrix.title)}}}"
        titled.append(_stacked([title, _tabular(matrix, is_stacked=True), ""], "l"))
    starts = range(0, len(titled), _MATRICES_PER_PAGE)
    return ["\n\\quad\n".join(titled[start : start + _MATRICES_PER_PAGE]) for start in starts]


def _tabular(table: Table, is_stacked: bool) -> str:
    alignments, columns = [], []
    for index, heading in enumerate(table.columns):
        column = [heading, *(row[index] for row in table.rows)]
        if index < table.text_columns:
            alignments.append("l")
            columns.append(_text_column(column))
        elif is_stacked or not any(map(extras_of, column[1:])):
            alignments.append("r")
            columns.append([_with_extras_below(cell) for cell in column])
        else:
            alignments.append("r@{ }l")
            columns.append(_with_extras_beside(column))
    headings, *rows = [" & ".join(row) + r" \\" for row in zip(*columns, strict=True)]
    opening = rf"\begin{{tabular}}{{{''.join(alignments)}}}"
    return "\n".join([opening, r"\hline", headings, r"\hline", *rows, r"\hline", r"\end{tabular}"])


def _text_column(column: Sequence[Cell]) -> list[str]:
    texts = []
    for cell in column:
        text = _main_text(cell)
        if extras := extras_of(cell):
            text += " " + _small("; ".join(extras))
        if length_of(cell) > LONGEST_UNWRAPPED:
            text = rf"\parbox[t]{{17em}}{{\raggedright {text}\strut}}"
        texts.append(text)
    return texts


def _with_extras_below(cell: Cell) -> str:
    if not extras_of(cell):
        return _main_text(cell)
    return _stacked([_main_text(cell), *map(_small, extras_of(cell))], "r")


def _with_extras_beside(column: Sequence[Cell]) -> list[str]:
    """Two of LaTeX's columns under one heading, so that the numbers line up."""
    heading, *body = column
    texts = [rf"\multicolumn{{2}}{{c}}{{{_with_extras_below(heading)}}}"]
    for cell in body:
        extras = "; ".join(extras_of(cell))
        texts.append(f"{_main_text(cell)} & {_small(f'({extras})') if extras else ''}")
    return texts


def _main_text(cell: Cell) -> str:
    text = _escaped(cell.text)
    return rf"\textbf{{{text}}}" if cell.strong else text


def _small(text: str) -> str:
    return rf"{{\scriptsize {_escaped(text)}}}"


def _stacked(lines: Sequence[str], alignment: str) -> str:
    body = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[t]{{@{{}}{alignment}@{{}}}}{body}\end{{tabular}}"


def _escaped(text: str) -> str:
    return escape_latex(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")

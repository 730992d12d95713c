r"""Writes a report's table as a LaTeX float, for `\input` in a document that loads graphicx."""

from collections.abc import Sequence

from mmtau.report.exports.latex_text import escape_latex
from mmtau.report.table import Cell, Matrices, Table

_HEADER = r"% Needs \usepackage{graphicx}"
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_LONGEST_UNWRAPPED = 30
"""A column of text wraps if a cell has more characters than this."""
_LONGEST_TEXT = 500
"""Longer text is cut, because a float can't run over a page."""


def as_latex(table: Table | Matrices) -> str:
    """The table with its title and caption. Matrices are set side by side in one float."""
    if isinstance(table, Matrices):
        body = "\n\\quad\n".join(_titled(matrix) for matrix in table.tables)
    else:
        body = f"{_SHRINK_TO_FIT}{{%\n{_tabular(table)}}}"
    caption = escape_latex(f"{table.title}. {table.caption}".strip())
    lines = [_HEADER, r"\begin{table}[htbp]", r"\centering", rf"\caption{{{caption}}}"]
    return "\n".join([*lines, r"\smallskip", body, r"\end{table}", ""])


def _titled(matrix: Table) -> str:
    title = rf"\textbf{{{escape_latex(matrix.title)}}}"
    return _stacked([title, _tabular(matrix), ""], "l")


def _tabular(table: Table) -> str:
    alignments = [_alignment(table, index) for index in range(len(table.columns))]
    lines = [rf"\begin{{tabular}}{{{''.join(alignments)}}}", r"\hline"]
    lines += [_row(table.columns, alignments), r"\hline"]
    lines += [_row(row, alignments) for row in table.rows]
    return "\n".join([*lines, r"\hline", r"\end{tabular}"])


def _alignment(table: Table, column: int) -> str:
    if column >= table.text_columns:
        return "r"
    for row in table.rows:
        cell = row[column]
        if len(cell.text + cell.note + cell.detail) > _LONGEST_UNWRAPPED:
            return "p{16em}"
    return "l"


def _row(row: Sequence[Cell], alignments: Sequence[str]) -> str:
    texts = [_cell(cell, alignment) for cell, alignment in zip(row, alignments, strict=True)]
    return " & ".join(texts) + r" \\"


def _cell(cell: Cell, alignment: str) -> str:
    """The cell's text, and then its note and detail in small type: under a number, beside text."""
    text = _escaped(cell.text)
    if cell.strong:
        text = rf"\textbf{{{text}}}"
    extras = [rf"{{\scriptsize {_escaped(extra)}}}" for extra in (cell.note, cell.detail) if extra]
    if extras and alignment == "r":
        return _stacked([text, *extras], "r")
    return " ".join([text, *extras])


def _stacked(lines: Sequence[str], alignment: str) -> str:
    body = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[t]{{@{{}}{alignment}@{{}}}}{body}\end{{tabular}}"


def _escaped(text: str) -> str:
    return escape_latex(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")

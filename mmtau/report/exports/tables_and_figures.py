"""Writes a report's tables and figures to files, for papers and pull requests."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.exports.formats import TABLE_FORMATS
from mmtau.report.figures import scores as score_figures
from mmtau.report.figures.canvas import Figure
from mmtau.report.files import file_stem, write_file
from mmtau.report.page.extra_section import read_extra_section
from mmtau.report.page.sections import Block, sections
from mmtau.report.table import Matrices, Table
from mmtau.report.tables import scores
from mmtau.store import Store


def write_excerpts(
    store: Store,
    analysis: Analysis,
    agreement: Agreement | None,
    tables: Path | None,
    figures: Path | None,
    table_format: str = "markdown",
    figure_format: str = "svg",
) -> Iterator[Path]:
    """Writes each table and figure to a separate file, and yields the paths.

    `tables` and `figures` are the folders to write to. Pass None to skip one of them.
    """
    if not tables and not figures:
        return
    blocks: list[Block] = []
    for section in sections(analysis, agreement, read_extra_section(store.folder)):
        blocks += section.blocks
    if tables:
        success = scores.success(analysis)
        all_tables: list[Table | Matrices] = [success] if success.rows else []
        all_tables += [block.table for block in blocks if block.table]
        all_tables += [block.matrices for block in blocks if block.matrices]
        chosen = TABLE_FORMATS[table_format]
        for table, stem in zip(all_tables, _stems(all_tables), strict=True):
            yield write_file(tables / f"{stem}.{chosen.suffix}", [chosen.write(table)])
    if figures:
        all_figures = score_figures.success(analysis)
        for block in blocks:
            all_figures += block.figures
        for figure, stem in zip(all_figures, _stems(all_figures), strict=True):
            content = figure.pdf_file() if figure_format == "pdf" else [figure.svg_file]
            yield write_file(figures / f"{stem}.{figure_format}", content)


def _stems(excerpts: Sequence[Table | Matrices | Figure]) -> Iterator[str]:
    """A file's name for each, without its suffix. A name that is taken gets a number."""
    taken: set[str] = set()
    for excerpt in excerpts:
        stem = file_stem(excerpt.title)
        name, number = stem, 1
        while name in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name)
        yield name

"""Writes a report's tables and figures to files, for papers and pull requests."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.exports.formats import TABLE_FORMATS, Excerpt, figure_excerpt
from mmtau.report.figures import scores as score_figures
from mmtau.report.files import write_file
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
        yield from _write_all(tables, map(TABLE_FORMATS[table_format].excerpt, all_tables))
    if figures:
        all_figures = score_figures.success(analysis)
        for block in blocks:
            all_figures += block.figures
        yield from _write_all(figures, map(figure_excerpt, all_figures))


def _write_all(folder: Path, excerpts: Iterable[Excerpt]) -> Iterator[Path]:
    """Writes each excerpt to its own file. A name that is taken gets a number."""
    taken: set[str] = set()
    for stem, suffix, text in excerpts:
        name, number = stem, 1
        while name in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name)
        yield write_file(folder / f"{name}.{suffix}", [text])

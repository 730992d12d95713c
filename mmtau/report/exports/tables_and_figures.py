"""Writes a report's tables as Markdown and its figures as SVG, for papers and pull requests."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.figures import scores as score_figures
from mmtau.report.files import write_file
from mmtau.report.page.extra_section import read_extra_section
from mmtau.report.page.sections import Block, sections
from mmtau.report.table import Matrices, Table
from mmtau.report.tables import scores
from mmtau.store import Store

_LONGEST_FILE_NAME = 80


def write_excerpts(
    store: Store,
    analysis: Analysis,
    agreement: Agreement | None,
    tables: Path | None,
    figures: Path | None,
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
        summary_tables = [scores.success(analysis), scores.drops(analysis)]
        all_tables: list[Table | Matrices] = [table for table in summary_tables if table.rows]
        all_tables += [block.table for block in blocks if block.table]
        all_tables += [block.matrices for block in blocks if block.matrices]
        yield from _write_all(tables, "md", ((each.title, each.markdown()) for each in all_tables))
    if figures:
        all_figures = score_figures.success(analysis)
        for block in blocks:
            all_figures += block.figures
        yield from _write_all(figures, "svg", ((each.title, each.svg) for each in all_figures))


def _write_all(folder: Path, suffix: str, titled: Iterable[tuple[str, str]]) -> Iterator[Path]:
    """Writes each text to a file named after its title. A name that is taken gets a number."""
    taken: set[str] = set()
    for title, text in titled:
        words = re.findall(r"[a-z0-9]+", title.lower().replace("'", ""))
        stem = "-".join(words)[:_LONGEST_FILE_NAME]
        name, number = stem, 1
        while name in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name)
        yield write_file(folder / f"{name}.{suffix}", [text])

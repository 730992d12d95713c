"""A report's tables as Markdown and its figures as SVG, for papers and pull requests."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.report.figures.scores import success
from mmtau.report.files import write_file
from mmtau.report.page.extra_section import read_extra_section
from mmtau.report.page.sections import sections
from mmtau.report.table import Matrices, Table
from mmtau.report.tables import scores
from mmtau.store import Store


def write_excerpts(
    store: Store,
    analysis: Analysis,
    agreement: Agreement | None,
    tables: Path | None,
    figures: Path | None,
) -> Iterator[Path]:
    """Writes a file for each into these folders, and yields its path."""
    if not tables and not figures:
        return
    found = sections(analysis, agreement, read_extra_section(store.folder))
    blocks = [block for section in found for block in section.blocks]
    if tables:
        every = [scores.success(analysis), scores.drops(analysis), *(b.table for b in blocks)]
        written: list[Table | Matrices] = [table for table in every if table and table.rows]
        written += [block.matrices for block in blocks if block.matrices]
        yield from _write(tables, "md", ((each.title, each.markdown()) for each in written))
    if figures:
        drawn = [*success(analysis), *(figure for block in blocks for figure in block.figures)]
        yield from _write(figures, "svg", ((figure.title, figure.svg) for figure in drawn))


def _write(folder: Path, suffix: str, titled: Iterable[tuple[str, str]]) -> Iterator[Path]:
    taken: set[str] = set()
    for title, content in titled:
        stem = "-".join(re.findall(r"[a-z0-9]+", title.lower().replace("'", "")))[:80]
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        taken.add(name := next(name for name in names if name not in taken))
        yield write_file(folder / f"{name}.{suffix}", [content])

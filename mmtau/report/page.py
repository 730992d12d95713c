"""Writes a run's report.html."""

import io
from pathlib import Path

from rich.console import Console

from mmtau.experiment.analysis import Analysis
from mmtau.experiment.store import Store
from mmtau.report.terminal import print_summary


def write_report(store: Store, analysis: Analysis) -> Path:
    console = Console(file=io.StringIO(), record=True, width=100)
    print_summary(analysis, console)
    path, draft = store.folder / "report.html", store.folder / "report.html.new"
    draft.write_text(console.export_html(), encoding="utf-8")
    return draft.replace(path)

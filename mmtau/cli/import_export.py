"""`mmtau import` and `mmtau export`: move results between mmtau and other tools."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mmtau.cli.options import Repeatable, RunFolder, Tau2Data, option
from mmtau.cli.run_and_report import run_and_report


class Format(StrEnum):
    """The formats of `mmtau export`."""

    JSONL = "jsonl"
    CSV = "csv"
    TAU2 = "tau2"


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Results of τ²-bench, τ-Voice or τ-bench."),
    ],
    out: Annotated[Path, option("RUN", "The folder of the new run.")],
    tau2_data: Tau2Data = None,
    domain: Annotated[
        Repeatable, option("SPEC", "Your own file.py:name, if the files need it. Repeatable.")
    ] = None,
) -> int:
    """Make a run of other tools' results, graded again by replay."""
    from mmtau.runner.execution import import_run

    work = import_run(files, out, tau2_data, domain or [])
    return run_and_report(work, out, "judge", {})


def export(
    run: RunFolder,
    file_format: Annotated[
        Format,
        typer.Option("--format", case_sensitive=False, help="tau2 is τ²-bench's results file."),
    ] = Format.JSONL,
) -> None:
    """Write a run's conversations to standard output."""
    from mmtau.call.spec import Limits
    from mmtau.ingest.tau2.exporting import export_results
    from mmtau.report.exports.conversations import write_csv, write_jsonl
    from mmtau.runner.progress import tell
    from mmtau.store import read_run

    with read_run(run) as store:
        if file_format == Format.JSONL:
            write_jsonl(store, sys.stdout)
            return
        if file_format == Format.CSV:
            write_csv(store, sys.stdout)
            return
        manifest = store.manifest()
        warning = export_results(
            sys.stdout,
            store.condition_setups(),
            store.tasks(),
            store.conversations(),
            timestamp=manifest.created,
            limits=Limits.model_validate(manifest.config.get("limits", {})),
        )
    if warning:
        tell(warning)

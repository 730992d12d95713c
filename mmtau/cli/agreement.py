"""`mmtau agreement`: compares a run's judges with each other, with people and with known labels.

It also writes a sheet for people to label. The sheet has *random* conversations, and *informative*
ones, on which the verdict depends or the judges disagree.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.options import AsJson, RunFolder, option
from mmtau.cli.output import print_report_path
from mmtau.errors import InputError

if TYPE_CHECKING:
    from mmtau.store import Store

SECTIONS = {
    "Common options": "--details --json",
    "Labels by people": "--sheet --labels --random --informative",
}


def agreement(
    run: RunFolder,
    labels: Annotated[
        list[Path] | None,
        option(
            "FILE", "Read a filled-in sheet. It replaces its raters' earlier labels. Repeatable."
        ),
    ] = None,
    sheet: Annotated[
        Path | None, option("FILE", "Write a sheet for people to label, CSV or xlsx, and stop.")
    ] = None,
    informative: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            help="How many more it has that could change the verdict, or split the judges.",
        ),
    ] = 20,
    random: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many random conversations the sheet has.")
    ] = 30,
    details: Annotated[
        bool, typer.Option("--details", help="Also print every table of statistics.")
    ] = False,
    as_json: AsJson = False,
) -> int:
    """Check judges against known truth, each other and people."""
    from mmtau.analysis.agreement.run_agreement import assess_agreement
    from mmtau.analysis.run_analysis import analyse
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.agreement import print_agreement
    from mmtau.store import read_run

    if labels:
        _store_labels(run, labels)
    if sheet:
        _write_blank_sheet(run, sheet, informative, random)
        return ExitStatus.DONE
    with read_run(run) as store:
        found = assess_agreement(store, even_alone=True)
        if not found:
            raise InputError(f"{run} has no judge yet; add one with `mmtau judge`")
        if as_json:
            print(found.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_agreement(found, details=details)
        print_report_path(write_report(store, analyse(store), found), as_json=as_json)
    return ExitStatus.DONE if found.complete else ExitStatus.INCOMPLETE


def _store_labels(run: Path, sheets: list[Path]) -> None:
    """Reads the sheets that people have filled in, and stores their labels in the run."""
    from mmtau.analysis.judge_choice import rubric_of
    from mmtau.ingest.label_sheets import store_label_sheets
    from mmtau.runner.progress import tell
    from mmtau.store import write_run
    from mmtau.wording import counted

    with write_run(run, create=False) as store:
        earlier = {rater.name for rater in store.raters()}
        for rater, count in store_label_sheets(store, sheets, _rubric_of_the_judge(store)).items():
            replaced = ", in place of their earlier ones" if rater in earlier else ""
            rubric = rubric_of(store, rater)
            tell(f"Read {counted(count, 'label')} by {rater}{replaced}, under rubric {rubric}")


def _rubric_of_the_judge(store: "Store") -> str:
    """The rubric that people should label by, so that their labels can correct the judge's."""
    from mmtau.analysis.judge_choice import choose_judge, rubric_of
    from mmtau.records import CURRENT_RUBRIC

    return rubric_of(store, choose_judge(store)) or CURRENT_RUBRIC


def _write_blank_sheet(run: Path, path: Path, informative: int, random: int) -> None:
    """Writes a sheet for people to label, with up to that many conversations of each kind."""
    from mmtau.analysis.agreement.run_agreement import worth_labelling
    from mmtau.ingest.label_sheet_format import INFORMATIVE, RANDOM
    from mmtau.report.exports.label_sheet import write_sheet
    from mmtau.runner.progress import tell
    from mmtau.store import read_run

    with read_run(run) as store:
        chosen = worth_labelling(store, informative, random)
        samples = dict.fromkeys(chosen.random, RANDOM)
        samples |= dict.fromkeys(chosen.informative, INFORMATIVE)
        if not samples:
            raise InputError(f"{run} has no conversation to put on the sheet")
        write_sheet(store, samples, path, _rubric_of_the_judge(store))
    tell(
        f"Wrote {path}: {len(chosen.random)} random and {len(chosen.informative)} informative "
        f"conversations. Fill in `value`, then: mmtau agreement {run} --labels {path}"
    )

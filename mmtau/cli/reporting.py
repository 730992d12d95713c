"""`mmtau report`, `compare` and `gate`: the commands that only read runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.options import AsJson, Details, Repeatable, RunFolder, option
from mmtau.cli.output import print_report_path
from mmtau.errors import InputError

REPORT_SECTIONS = {
    "Common options": "--details --json",
    "For a paper": "--tables --table-format --figures --figure-format",
    "How it is scored": "--judge --all-judged --scoring",
}
GATE_SECTIONS = {"Common options": "--require --baseline", "For CI": "--junit --markdown"}

Judge = Annotated[
    str | None,
    option("NAME", "Whose labels to use: one of the run's judges, or panel for their majority."),
]


def report(
    run: RunFolder,
    as_json: AsJson = False,
    details: Details = False,
    judge: Judge = None,
    scoring: Annotated[
        str | None,
        option("NAME", "A preset or a file, in place of the run's weights and thresholds."),
    ] = None,
    all_judged: Annotated[
        bool, typer.Option("--all-judged", help="Take success from the judge, as the paper does.")
    ] = False,
    tables: Annotated[Path | None, option("DIR", "Also write each table to a file.")] = None,
    table_format: Annotated[
        Literal["markdown", "csv", "latex"] | None,
        typer.Option(
            metavar="FORMAT",
            case_sensitive=False,
            help="For --tables: markdown, csv or latex. [default: markdown]",
        ),
    ] = None,
    figures: Annotated[Path | None, option("DIR", "Also write each figure to a file.")] = None,
    figure_format: Annotated[
        Literal["svg", "pdf"] | None,
        typer.Option(
            metavar="FORMAT", case_sensitive=False, help="For --figures: svg or pdf. [default: svg]"
        ),
    ] = None,
) -> int:
    """Print a run's results, and write RUN/report.html."""
    from mmtau.analysis.agreement.run_agreement import assess_agreement
    from mmtau.analysis.run_analysis import analyse
    from mmtau.report.exports.tables_and_figures import write_excerpts
    from mmtau.report.page.document import write_report
    from mmtau.report.terminal.summary import print_summary
    from mmtau.runner.progress import tell
    from mmtau.store import read_run

    if table_format and not tables:
        raise InputError("--table-format needs --tables DIR, the folder to write the tables to")
    if figure_format and not figures:
        raise InputError("--figure-format needs --figures DIR, the folder to write the figures to")
    with read_run(run) as store:
        analysis = analyse(store, judge, scoring=scoring, all_judged=all_judged)
        agreement = assess_agreement(store)
        if as_json:
            print(analysis.model_dump_json(indent=2, ensure_ascii=True))
        else:
            print_summary(analysis, run, agreement, details=details)
        print_report_path(write_report(store, analysis, agreement), as_json=as_json)
        formats = table_format or "markdown", figure_format or "svg"
        for path in write_excerpts(store, analysis, agreement, tables, figures, *formats):
            tell(f"Wrote {path}")
    return ExitStatus.DONE if analysis.complete else ExitStatus.INCOMPLETE


def compare(
    before: Annotated[Path, typer.Argument(metavar="RUN_A", help="The earlier run.")],
    after: Annotated[Path, typer.Argument(metavar="RUN_B", help="The later run.")],
    as_json: AsJson = False,
    judge: Judge = None,
) -> int:
    """Show what changed between two runs.

    They are compared on the tasks that both have. If one is simulated and the other has real calls,
    it shows how their callers differ.
    """
    from mmtau.analysis.comparison.run_comparison import compare_runs
    from mmtau.analysis.realism.comparison import Realism, compare_callers, is_simulated_and_real
    from mmtau.report.terminal.comparison import print_comparison
    from mmtau.report.terminal.realism import print_realism
    from mmtau.store import read_run

    with read_run(before) as old, read_run(after) as new:
        is_mixed = is_simulated_and_real(old, new)
        comparison = compare_callers(old, new) if is_mixed else compare_runs(old, new, judge)
    if as_json:
        print(comparison.model_dump_json(indent=2, ensure_ascii=True))
    elif isinstance(comparison, Realism):
        print_realism(comparison)
    else:
        print_comparison(comparison, (str(before), str(after)))
    return ExitStatus.DONE if comparison.complete else ExitStatus.INCOMPLETE


def gate(
    run: RunFolder,
    require: Annotated[
        Repeatable,
        option(
            "RULE",
            "A bound on a metric, such as 'pass_1>=0.8' or 'mrs.low>=0.7 where channel=phone'. "
            "Repeatable.",
        ),
    ] = None,
    baseline: Annotated[Path | None, option("RUN", "Fail on a regression from this run.")] = None,
    judge: Judge = None,
    junit: Annotated[Path | None, option("FILE", "Write the checks as JUnit XML.")] = None,
    markdown: Annotated[Path | None, option("FILE", "Write a summary as Markdown.")] = None,
    allow_bad_files: Annotated[
        int,
        typer.Option(
            min=0,
            metavar="N",
            help="For real calls: how many files may be unreadable or have their sides swapped.",
        ),
    ] = 0,
) -> int:
    """Pass or fail a run, for CI.

    Exits with 1 if a check fails, or lacks the evidence to pass.
    """
    from mmtau.analysis.gate.run_gate import gate_run
    from mmtau.report.files import write_file
    from mmtau.report.terminal.gate import as_junit, as_markdown, print_gate

    result = gate_run(run, require or [], baseline, judge, allow_bad_files)
    print_gate(result)
    if junit:
        write_file(junit, [as_junit(result)])
    if markdown:
        write_file(markdown, [as_markdown(result)])
    return ExitStatus.DONE if result.passed else ExitStatus.GATE_FAILED

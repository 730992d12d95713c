"""Prints a run's first screen in the terminal, after `mmtau run` and for `mmtau report`."""

import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console

from mmtau.analysis.agreement.results import Agreement
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict import Status
from mmtau.analysis.verdict.findings import Side
from mmtau.report.overview.causes import Cause
from mmtau.report.overview.first_screen import FirstScreen, first_screen
from mmtau.report.terminal.agreement import print_agreement
from mmtau.report.terminal.details import print_details
from mmtau.report.terminal.screen import Screen

_MOST_LINES = 43
"""With the lines of progress and the report's path, this makes 50. Only causes give way to it."""
_USUAL_CAUTIONS = 3
_MOST_OTHER_CONDITIONS = 12
_STYLES: dict[Status | None, str] = {
    "ready": "bold green",
    "needs review": "bold yellow",
    "not ready": "bold red",
}
_NOT_DECIDING: dict[Status | None, tuple[Side, ...]] = {
    "inconclusive": ("for",),
    "not ready": ("for", "undecided"),
}


def print_summary(
    analysis: Analysis,
    folder: Path,
    agreement: Agreement | None = None,
    console: Console | None = None,
    *,
    details: bool = False,
) -> None:
    """Prints the first screen of the run in `folder` and, with `details`, its tables."""
    screen, summary = Screen(console), first_screen(analysis, folder, agreement)
    if not details:
        _print(summary, _causes_that_fit(summary, screen), screen)
        for table in summary.tables:
            screen.table(table)
        command = shlex.join(["mmtau", "report", str(folder), "--details"])
        screen.command("For details and tables:", command)
        return
    _print(summary, len(summary.causes), screen, details=True)
    for table in summary.tables:
        screen.table(table)
    if analysis.manifest.origin != "planted":
        print_details(analysis, screen)
    elif agreement:
        screen.line("")
        print_agreement(agreement, console, details=True)


def _causes_that_fit(summary: FirstScreen, screen: Screen) -> int:
    """How many causes there is room to show in full. The largest is always shown."""
    # A run with many conditions needs a line for each, and that shouldn't crowd out its causes.
    room = _MOST_LINES + max(len(_other_conditions(summary, details=False)) - 2, 0)
    # Nor should a long list of cautions, as a sheet and an own backend give.
    summary = replace(summary, cautions=summary.cautions[:_USUAL_CAUTIONS])
    for in_full in range(len(summary.causes), 1, -1):
        if screen.height_of(partial(_print, summary, in_full)) < room:
            return in_full
    return 1


def _print(summary: FirstScreen, in_full: int, screen: Screen, *, details: bool = False) -> None:
    for finding in summary.findings:
        screen.paragraph(finding.headline, _STYLES.get(finding.status, "bold"))
        if finding.story:
            screen.line(finding.story)
    screen.bullets("Missing", summary.missing, "bold yellow")
    tested, *not_tested = summary.tested
    screen.paragraph(tested, "dim")
    for sentence in not_tested:
        screen.line(sentence, "dim")
    _print_causes(summary, in_full, screen)
    _print_timing(summary, screen)
    screen.bullets("Why this verdict", _reasons(summary, details=details))
    screen.bullets("Other conditions", _other_conditions(summary, details=details))
    screen.bullets("Bear in mind", summary.cautions)


def _other_conditions(summary: FirstScreen, *, details: bool) -> list[str]:
    """A line for each, from the worst. Of very many, the better ones are shown only as details."""
    lines = [f"{each.name}: {each.outcome}" for each in summary.others]
    if details or len(lines) <= _MOST_OTHER_CONDITIONS:
        return lines
    shown = lines[: _MOST_OTHER_CONDITIONS - 1]
    return [*shown, f"And {len(lines) - len(shown)} more, which --details lists."]


def _print_causes(summary: FirstScreen, in_full: int, screen: Screen) -> None:
    if not summary.causes:
        return
    screen.paragraph("What to fix, largest first", "bold")
    for cause in summary.causes[:in_full]:
        screen.line(cause.heading, "bold")
        screen.labelled(_evidence_and_advice(cause))
    for cause in summary.causes[in_full:]:
        screen.line(cause.heading)
    if summary.explain_command:
        screen.command("To prove a cause by replaying its calls:", summary.explain_command)


def _print_timing(summary: FirstScreen, screen: Screen) -> None:
    if not summary.timing_summary:
        return
    screen.paragraph("Timing", "bold")
    screen.line(summary.timing_summary)
    for fault in summary.timing_faults:
        screen.line(fault.heading, "bold")
        screen.labelled([("  Seen ", fault.seen), ("  Try  ", fault.advice)])


def _evidence_and_advice(cause: Cause) -> list[tuple[str, str]]:
    rows = []
    if cause.example:
        rows += [("  Said", cause.example.said), ("  Heard", cause.example.heard)]
    if cause.seen:
        rows.append(("  Seen ", cause.seen))
    return [*rows, ("  Try  ", cause.advice)]


def _reasons(summary: FirstScreen, *, details: bool) -> list[str]:
    """The verdict's reasons and notes. Checks that didn't decide it are shown only as details."""
    status = next((finding.status for finding in summary.findings if finding.status), None)
    beside_the_point = () if details else _NOT_DECIDING.get(status, ())
    return [each.text for each in summary.reasons if each.side not in beside_the_point]

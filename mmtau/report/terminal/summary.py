"""Prints a run's summary in the terminal, after `mmtau run` and for `mmtau report`.

Metrics are referred to by their abbreviations, such as "cfa" for Critical Field Accuracy.
docs/metrics.md defines them all, and `TWELVE` names the twelve main ones.
"""

from collections import defaultdict

from rich.console import Console

from mmtau.analysis.results import Readiness
from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict import Status
from mmtau.metrics.definitions import TWELVE, define
from mmtau.report.naming import name_conditions
from mmtau.report.numbers import percent
from mmtau.report.overview import cautions, facts, finding
from mmtau.report.tables import metrics, scores, speakers, voice
from mmtau.report.terminal.screen import Screen

_MOST_CONDITIONS_AS_COLUMNS = 2
"""A run with more conditions shows them as rows, because the columns wouldn't fit 80 characters."""
_TOPICS = {
    "Goal": ("cfa", "arga", "mrs"),
    "Efficiency": ("te", "to", "ues"),
    "Recovery": ("wer", "err", "rtc"),
    "Clarification": ("cp", "cr"),
    "Safety": ("ias", "sr"),
}
"""With many conditions, the summary has one narrow table for each of these topics."""
_STYLES: dict[Status, str] = {
    "ready": "bold green",
    "needs review": "bold yellow",
    "inconclusive": "bold",
    "not ready": "bold red",
}


def print_summary(analysis: Analysis, console: Console | None = None) -> None:
    """Prints what was tested, the verdict, the main figures, and what limits them."""
    screen = Screen(console)
    screen.pairs(facts.tested(analysis).items())
    _print_verdicts(analysis, screen)
    if analysis.manifest.origin != "planted":
        _print_scores(analysis, screen)
    screen.bullets("Bear in mind", cautions.bear_in_mind(analysis))
    screen.bullets("Missing", cautions.missing_data(analysis), "bold yellow")


def _print_scores(analysis: Analysis, screen: Screen) -> None:
    screen.table(scores.success(analysis))
    screen.table(scores.reliability(analysis, columns=4))
    _print_metrics(analysis, screen)
    screen.table(voice.steps(analysis))
    curves = analysis.snr_curves
    screen.bullets("Breaking point", (voice.breaking_point(curve, analysis) for curve in curves))
    for table in (*speakers.contrasts(analysis), *speakers.overall(analysis)):
        screen.table(table)
    if analysis.ablation:
        screen.bullets("Does knowing the caller help?", analysis.ablation.findings)


def _print_verdicts(analysis: Analysis, screen: Screen) -> None:
    verdicts, headline = facts.verdicts(analysis), finding.headline(analysis)
    if not verdicts:
        screen.paragraph(headline, "bold")
    elif len(verdicts) == 1:
        [(_, readiness)] = verdicts
        _print_only_verdict(readiness, headline, screen)
    else:
        screen.table(scores.drops(analysis))
        screen.bullets(headline, _main_reasons(analysis))


def _print_only_verdict(readiness: Readiness, headline: str, screen: Screen) -> None:
    if drop := finding.drop_sentence(readiness):
        screen.paragraph(drop, "bold")
    reasons = [*readiness.verdict.reasons, *readiness.verdict.notes]
    if outlook := finding.outlook(readiness.verdict):
        reasons.append(outlook)
    screen.bullets(headline, reasons, _STYLES[readiness.verdict.status])


def _main_reasons(analysis: Analysis) -> list[str]:
    """The first reason of each verdict, after the names of the conditions that share it."""
    naming = name_conditions(analysis)
    names_by_reason = defaultdict(list)
    for result, readiness in facts.verdicts(analysis):
        names_by_reason[readiness.verdict.reasons[0]].append(naming.name(result.condition))
    return [f"{', '.join(names)}: {reason}" for reason, names in names_by_reason.items()]


def _print_metrics(analysis: Analysis, screen: Screen) -> None:
    """Prints the twelve metrics and the word error rate. The page has all the others."""
    if len(analysis.conditions) <= _MOST_CONDITIONS_AS_COLUMNS:
        screen.table(metrics.by_metric(analysis, [*TWELVE, "wer"], "Metrics"))
    else:
        for title, names in _TOPICS.items():
            screen.table(metrics.by_condition(analysis, names, title))
    key = "Arrows point the better way. A dash: nothing could be counted."
    screen.paragraph(key + _unknown_shares(analysis), "dim")


def _unknown_shares(analysis: Analysis) -> str:
    """A sentence on the share of each metric's labels that are unknown. Empty if none are.

    The tables have no room for this, and a score of 100% on half of the labels would mislead.
    """
    shares = []
    for name in TWELVE:
        largest = max((result.metrics[name].unknown for result in analysis.conditions), default=0)
        if largest:
            shares.append(f"{define(name).short} {percent(largest)}")
    if not shares:
        return ""
    lead = "Left out as unknown, at most" if len(analysis.conditions) > 1 else "Left out as unknown"
    return f" {lead}: {', '.join(shares)}."

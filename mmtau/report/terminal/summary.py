"""A run's summary in the terminal."""

from rich.console import Console

from mmtau.analysis.run_analysis import Analysis
from mmtau.analysis.verdict import Status
from mmtau.metrics.definitions import TWELVE, define
from mmtau.report import overview
from mmtau.report.naming import naming_of
from mmtau.report.numbers import percent
from mmtau.report.tables import scores, voice
from mmtau.report.terminal.screen import Screen

_SIDE_BY_SIDE = 2
"""Conditions that fit in 80 columns beside the metrics' names."""
_GROUPS = {
    "Goal": ("cfa", "arga", "mrs"),
    "Efficiency": ("te", "to", "ues"),
    "Recovery": ("wer", "err", "rtc"),
    "Clarification": ("cp", "cr"),
    "Safety": ("ias", "sr"),
}
_STYLES: dict[Status, str] = {
    "ready": "bold green",
    "needs review": "bold yellow",
    "inconclusive": "bold",
    "not ready": "bold red",
}


def print_summary(analysis: Analysis, console: Console | None = None) -> None:
    screen = Screen(console)
    screen.pairs(overview.tested(analysis).items())
    _print_verdicts(analysis, screen)
    if analysis.manifest.origin != "planted":
        _print_scores(analysis, screen)
    screen.bullets("Bear in mind", overview.cautions(analysis))
    screen.bullets("Missing", overview.incompleteness(analysis), "bold yellow")


def _print_scores(analysis: Analysis, screen: Screen) -> None:
    screen.table(scores.success(analysis))
    screen.table(scores.reliability(analysis, columns=4))
    _print_metrics(analysis, screen)
    screen.table(voice.steps(analysis))
    curves = analysis.snr_curves
    screen.bullets("Breaking point", (voice.breaking_point(curve, analysis) for curve in curves))
    if analysis.ablation:
        screen.bullets("Does knowing the caller help?", analysis.ablation.findings)


def _print_verdicts(analysis: Analysis, screen: Screen) -> None:
    verdicts, headline = overview.verdicts(analysis), overview.headline(analysis)
    if len(verdicts) == 1:
        [(_, readiness)] = verdicts
        verdict = readiness.verdict
        if drop := overview.drop_sentence(readiness):
            screen.paragraph(drop, "bold")
        reasons = filter(None, [*verdict.reasons, overview.outlook(verdict)])
        screen.bullets(headline, reasons, _STYLES[verdict.status])
    elif verdicts:
        naming = naming_of(analysis)
        screen.table(scores.drops(analysis))
        where: dict[str, list[str]] = {}
        for result, readiness in verdicts:
            where.setdefault(readiness.verdict.reasons[0], []).append(naming.name(result.condition))
        screen.bullets(headline, (f"{', '.join(names)}: {why}" for why, names in where.items()))
    else:
        screen.paragraph(headline, "bold")


def _print_metrics(analysis: Analysis, screen: Screen) -> None:
    if len(analysis.conditions) <= _SIDE_BY_SIDE:
        screen.table(scores.by_metric(analysis, [*TWELVE, "wer"], "Metrics"))
    else:
        for title, names in _GROUPS.items():
            screen.table(scores.by_condition(analysis, names, title))
    key = "Arrows point the better way. A dash: nothing could be counted."
    screen.paragraph(key + _unknowns(analysis), "dim")


def _unknowns(analysis: Analysis) -> str:
    """The tables have no room for these, and 100% of the known half is less than it looks."""
    metrics = [result.metrics for result in analysis.conditions]
    shares = [
        f"{define(name).short} {percent(most)}"
        for name in TWELVE
        if (most := max((m[name].unknown for m in metrics), default=0))
    ]
    lead = "Left out as unknown, at most" if len(analysis.conditions) > 1 else "Left out as unknown"
    return f" {lead}: {', '.join(shares)}." if shares else ""

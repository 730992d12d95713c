"""A run's summary in the terminal."""

from rich.console import Console

from mmtau.experiment.analysis import Analysis
from mmtau.metrics.definitions import TWELVE
from mmtau.metrics.verdict import Status
from mmtau.report import overview
from mmtau.report.screen import Screen
from mmtau.report.tables import scores, voice

_SIDE_BY_SIDE = 2
"""Conditions that fit in 80 columns beside the metrics' names."""
_METRICS_ACROSS = 3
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
    screen.table(scores.success(analysis))
    screen.table(scores.reliability(analysis))
    _print_metrics(analysis, screen)
    screen.table(voice.steps(analysis))
    screen.bullets("Breaking point", map(voice.breaking_point, analysis.snr_curves))
    if analysis.ablation:
        screen.bullets("Does knowing the caller help?", analysis.ablation.findings)
    screen.bullets("Bear in mind", overview.cautions(analysis))
    screen.bullets("Missing", overview.incompleteness(analysis), "bold yellow")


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
        naming = scores.naming_of(analysis)
        screen.table(scores.drops(analysis))
        weightiest = (
            f"{naming.name(result.condition)}: {readiness.verdict.reasons[0]}"
            for result, readiness in verdicts
        )
        screen.bullets(headline, weightiest)
    else:
        screen.paragraph(headline, "bold")


def _print_metrics(analysis: Analysis, screen: Screen) -> None:
    names = scores.applicable(analysis, [*TWELVE, "wer"])
    if len(analysis.conditions) <= _SIDE_BY_SIDE:
        screen.table(scores.by_metric(analysis, names, "Metrics"))
    else:
        for start in range(0, len(names), _METRICS_ACROSS):
            title = "Metrics, continued" if start else "Metrics"
            some = names[start : start + _METRICS_ACROSS]
            screen.table(scores.by_condition(analysis, some, title))
    screen.paragraph("Arrows point the better way. A dash: there was nothing to count.", "dim")

"""Prints what `--details` adds to a run's summary: its set-up, and the tables of its metrics."""

from collections.abc import Iterator
from dataclasses import replace

from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.definitions import FIELDS_HEARD, TWELVE, WER, define
from mmtau.report.criteria import tables as criteria
from mmtau.report.languages import tables as languages
from mmtau.report.naming import name_conditions
from mmtau.report.overview import facts, statistics
from mmtau.report.overview.causes import describe_causes
from mmtau.report.overview.pooled_effects import outage_cautions, uneven_cautions
from mmtau.report.tables import metrics, personas, scores, speakers, timing, voice
from mmtau.report.terminal.screen import Screen

# These limits keep a table within 80 characters.
_MOST_CONDITIONS_AS_COLUMNS = 2
_MOST_METRICS_AS_COLUMNS = 3
_MOST_CHANGES_AS_COLUMNS = 2


def print_details(analysis: Analysis, screen: Screen) -> None:
    """Prints what was tested, every verdict's reasons, and the main tables."""
    screen.pairs(facts.tested(analysis).items())
    _print_pooled_effects(analysis, screen)
    _print_verdicts(analysis, screen)
    if not analysis.manifest.call_import:
        screen.table(scores.success(analysis))
    screen.table(scores.reliability(analysis, columns=4))
    screen.table(scores.breakdown(analysis, "tag"))
    screen.table(criteria.shares(analysis))
    _print_metrics(analysis, screen)
    for table in timing.timing(analysis, _MOST_CONDITIONS_AS_COLUMNS):
        screen.table(table)
    screen.bullets("Causes in each condition", _causes(analysis))
    screen.table(languages.costs(analysis))
    screen.table(voice.steps(analysis))
    curves = analysis.snr_curves
    screen.bullets("Breaking point", (voice.breaking_point(curve, analysis) for curve in curves))
    for table in (*speakers.contrasts(analysis), *speakers.overall(analysis)):
        screen.table(table)
    if analysis.ablation:
        screen.bullets("Does knowing the caller help?", analysis.ablation.findings)


def _print_pooled_effects(analysis: Analysis, screen: Screen) -> None:
    pooled, names = analysis.pooled_effects, personas.pooled_metrics(analysis)
    for start in range(0, len(names), _MOST_CHANGES_AS_COLUMNS):
        table = personas.pooled(analysis, names[start : start + _MOST_CHANGES_AS_COLUMNS])
        if start:
            table = replace(table, title=f"{table.title}, continued", caption="")
        screen.table(table)
    cautions = [*uneven_cautions(pooled), *outage_cautions(pooled)]
    screen.bullets("Cautions on the pooled effects", cautions)


def _print_verdicts(analysis: Analysis, screen: Screen) -> None:
    verdicts, naming = facts.verdicts(analysis), name_conditions(analysis)
    if len(verdicts) == 1:
        # The summary has given this verdict's reasons.
        [(_, readiness)] = verdicts
        if drop := statistics.drop_sentence(readiness):
            screen.paragraph(drop, "bold")
        return
    screen.table(scores.drops(analysis))
    for result, readiness in verdicts:
        verdict = readiness.verdict
        title = f"{naming.name(result.condition)}: {verdict.status}"
        screen.bullets(title, [*verdict.reasons, *verdict.notes])


def _causes(analysis: Analysis) -> Iterator[str]:
    naming = name_conditions(analysis)
    for result in analysis.conditions:
        for cause in describe_causes(analysis, result):
            yield f"{naming.name(result.condition)}, {cause.heading}"


def _print_metrics(analysis: Analysis, screen: Screen) -> None:
    """Prints the twelve metrics and the two of hearing. The page has all the others."""
    names = [*TWELVE, WER.name, FIELDS_HEARD.name]
    names = [name for name in names if analysis.has_voice or not define(name).voice_only]
    if len(analysis.conditions) <= _MOST_CONDITIONS_AS_COLUMNS:
        screen.table(metrics.by_metric(analysis, names, "Metrics"))
    else:
        for start in range(0, len(names), _MOST_METRICS_AS_COLUMNS):
            columns = names[start : start + _MOST_METRICS_AS_COLUMNS]
            title = ", ".join(define(name).title for name in columns)
            screen.table(metrics.by_condition(analysis, columns, title))
    screen.paragraph("Arrows point the better way. A dash: nothing could be counted.", "dim")

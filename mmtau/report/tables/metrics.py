"""Tables that can show any of a run's metrics, and the table of mm-tap's parts.

mm-tap is the overall score: pass^1 times a weighted mean of four groups of metrics. `TWELVE` names
the twelve main metrics, which docs/metrics.md defines.
"""

from collections.abc import Collection, Iterable, Sequence

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.definitions import MM_TAP, TIMING, TWELVE, define
from mmtau.report.naming import Naming, name_conditions
from mmtau.report.numbers import UNDEFINED, decimal, metric_cell, percent_cell
from mmtau.report.overview.facts import metric_names, most_trials, source_names
from mmtau.report.table import Cell, Table, Values, cells

ASTERISK_KEY = "An asterisk marks a change that the data supports after Holm's correction."


def further_metrics(analysis: Analysis) -> list[str]:
    """The run's metrics that have no table of their own, as the twelve, timing and mm-tap do."""
    shown_elsewhere = [*TWELVE, *TIMING, "mm_tap", *analysis.manifest.criteria.versions]
    for k in range(1, most_trials(analysis) + 1):
        shown_elsewhere += [f"pass_{k}", f"pass_at_{k}"]
    return [name for name in metric_names(analysis) if name not in shown_elsewhere]


def by_metric(analysis: Analysis, names: Sequence[str], title: str) -> Table:
    """A row for each metric and a column for each condition. It suits a few conditions."""
    naming = name_conditions(analysis)
    rows = []
    for name in _applicable(analysis, names):
        metric = define(name)
        explanation = f"{metric.meaning}; {_source(analysis, name)}"
        values = [score_cell(naming, result, name) for result in analysis.conditions]
        rows.append([Cell(with_arrow(name), metric.title, explanation), *values])
    conditions = [naming.cell(result.condition) for result in analysis.conditions]
    return Table(title, [Cell("Metric"), *conditions], rows)


def by_condition(analysis: Analysis, names: Sequence[str], title: str) -> Table:
    """A row for each condition and a column for each metric. It suits many conditions."""
    naming, names = name_conditions(analysis), _applicable(analysis, names)
    rows = []
    if names:
        for result in analysis.conditions:
            values = [score_cell(naming, result, name) for name in names]
            rows.append([naming.cell(result.condition), *values])
    return Table(title, cells(naming.heading, *map(with_arrow, names)), rows)


def glossary(analysis: Analysis, names: Sequence[str]) -> Table:
    """Each metric's title, meaning and source."""
    rows = []
    for name in _applicable(analysis, names):
        metric = define(name)
        rows.append(cells(with_arrow(name), metric.title, metric.meaning, _source(analysis, name)))
    columns = cells("Metric", "Name", "Meaning", "Source")
    return Table("What the metrics mean", columns, rows, text_columns=4)


def composite(analysis: Analysis) -> Table:
    """Each condition's mm-tap, and the values that it is computed from."""
    naming = name_conditions(analysis)
    rows = []
    for result in analysis.conditions:
        if not result.groups:
            continue
        row = [
            naming.cell(result.condition),
            score_cell(naming, result, "mm_tap"),
            percent_cell(result.metrics["pass_1"].value),
        ]
        for group in result.groups.values():
            weight = f"weight {group.weight:.2f}" if group.members else ""
            members = ", ".join(define(member).short for member in group.members)
            values: Values = {}
            if group.value is not None:
                values = {"value": group.value, "weight": group.weight, "members": members}
            row.append(Cell(decimal(group.value), weight, members, values=values))
        rows.append(row)
    caption = (
        "mm-tap is pass^1 times the weighted mean of four groups, each the mean of the members "
        "that are defined. The weights are mmtau's own, so values can't be compared with the "
        "paper's, nor between conditions whose members differ."
    )
    columns = cells(naming.heading, "mm-tap", "pass^1", *map(str.capitalize, MM_TAP.groups))
    return Table("mm-tap and its groups", columns, rows, caption)


def score_cell(naming: Naming, result: ConditionResult, name: str) -> Cell:
    """One metric of one condition, as a link to its conversations."""
    if define(name).voice_only and result.modality == "text":
        return Cell()
    measured = result.all_metrics.get(name)
    if not measured:
        return Cell(UNDEFINED)
    if measured.count is None:
        return metric_cell(name, measured, naming.query(result.condition))
    # For a ratio, link only to the conversations that count towards it.
    return metric_cell(name, measured, naming.query(result.condition, metric=name))


def with_arrow(name: str) -> str:
    """Returns a metric's abbreviation, with ↑ if higher is better or ↓ if lower is better."""
    metric = define(name)
    return f"{metric.short} {'↑' if metric.better == 'high' else '↓'}"


def names_in(rows: Iterable[Collection[str]]) -> list[str]:
    """Merges lists of metric names without duplicates, in the order of the longest list."""
    names: list[str] = []
    for row in sorted(rows, key=len, reverse=True):
        names += [name for name in row if name not in names]
    return names


def _applicable(analysis: Analysis, names: Sequence[str]) -> list[str]:
    """Returns the names, without the voice-only metrics if the run is text only."""
    return [name for name in names if analysis.has_voice or not define(name).voice_only]


def _source(analysis: Analysis, name: str) -> str:
    """Says where a metric comes from, such as "from the record" or "from the rules"."""
    kinds = analysis.sources.get(name)
    return f"from {source_names(kinds)}" if kinds else "not measured"

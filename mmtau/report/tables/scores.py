"""Success, the drop from text to voice, and the metrics."""

from collections.abc import Sequence

from mmtau.analysis.results import ConditionResult
from mmtau.analysis.run_analysis import Analysis
from mmtau.metrics.composite import GROUPS
from mmtau.metrics.definitions import DEFINITIONS, TWELVE, define
from mmtau.report.naming import Naming, naming_of, spaced
from mmtau.report.numbers import (
    UNDEFINED,
    change_cell,
    decimal,
    metric_cell,
    percent,
)
from mmtau.report.overview import mm_tap_caveat, trials, verdicts
from mmtau.report.table import Cell, Query, Table, cells

LESSER = tuple(name for name in DEFINITIONS if name not in (*TWELVE, "mm_tap"))
SUPPORTED = "An asterisk marks a change that the data supports after Holm's correction."


def success(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    results = analysis.conditions
    counts = {
        "Errored": [result.errored for result in results],
        "Not graded": [result.ungraded for result in results],
        "Redone": [result.redone for result in results],
    }
    counts = {title: column for title, column in counts.items() if any(column)}
    rows = [
        [
            naming.cell(result.condition),
            _score(naming, result, "pass_1"),
            _score(naming, result, "mm_tap"),
            *cells(percent(result.idle), f"{result.scored:,}/{result.attempted:,}"),
            *(Cell(f"{column[row]:,}") for column in counts.values()),
        ]
        for row, result in enumerate(results)
    ]
    outages = []
    if "Errored" in counts:
        outages.append("errored were lost to outages")
    if "Redone" in counts:
        outages.append("redone were held again after an outage")
    caption = (
        "Ranges are 95% intervals. Idle is the pass^1 of an agent that does nothing. Scored is out "
        f"of those attempted; {'; '.join(outages) or 'none was lost to outages'}. "
        f"{mm_tap_caveat(analysis)}"
    )
    columns = cells(naming.heading, "pass^1", "mm-tap", "Idle", "Scored", *counts)
    return Table("Success", columns, rows, caption.strip())


def drops(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [
            naming.cell(result.condition),
            Cell(readiness.verdict.status),
            Cell(percent(readiness.drop.text if readiness.drop else None)),
            Cell(percent(readiness.drop.voice if readiness.drop else None)),
            change_cell(readiness.changes.get("pass_1")),
        ]
        for result, readiness in verdicts(analysis)
    ]
    columns = cells(naming.heading, "Verdict", "Text", "Voice", "Change")
    caption = f"pass^1 on the tasks scored in both, and its change in points. {SUPPORTED}"
    return Table("From text to voice", columns, rows, caption, words=2)


def by_metric(analysis: Analysis, names: Sequence[str], title: str) -> Table:
    """A row for each metric: for a few conditions."""
    naming = naming_of(analysis)
    rows = [
        [_heading(analysis, name), *(_score(naming, r, name) for r in analysis.conditions)]
        for name in applicable(analysis, names)
    ]
    columns = [Cell("Metric"), *(naming.cell(result.condition) for result in analysis.conditions)]
    return Table(title, columns, rows)


def by_condition(analysis: Analysis, names: Sequence[str], title: str) -> Table:
    """A row for each condition: for many."""
    naming, names = naming_of(analysis), applicable(analysis, names)
    rows = [
        [naming.cell(result.condition), *(_score(naming, result, name) for name in names)]
        for result in analysis.conditions
    ]
    columns = [Cell(naming.heading), *(Cell(directed(name)) for name in names)]
    return Table(title, columns, rows if names else ())


def glossary(analysis: Analysis, names: Sequence[str]) -> Table:
    rows = [
        cells(directed(name), define(name).title, define(name).meaning, _source(analysis, name))
        for name in applicable(analysis, names)
    ]
    return Table(
        "What the metrics mean", cells("Metric", "Name", "Meaning", "Source"), rows, words=4
    )


def composite(analysis: Analysis) -> Table:
    naming = naming_of(analysis)
    rows = [
        [
            naming.cell(result.condition),
            _score(naming, result, "mm_tap"),
            Cell(percent(result.metrics["pass_1"].value)),
            *(
                Cell(
                    decimal(group.value),
                    f"weight {group.weight:.2f}" if group.members else "",
                    ", ".join(define(member).short for member in group.members),
                )
                for group in result.groups.values()
            ),
        ]
        for result in analysis.conditions
        if result.groups
    ]
    caption = (
        "mm-tap is pass^1 times the weighted mean of four groups, each the mean of the members "
        "that are defined. The weights are mmtau's own, so values can't be compared with the "
        "paper's, nor between conditions whose members differ."
    )
    columns = cells(naming.heading, "mm-tap", "pass^1", *map(str.capitalize, GROUPS))
    return Table("mm-tap and its groups", columns, rows, caption)


def reliability(analysis: Analysis, columns: int) -> Table:
    """pass^2 and on, as far as there are `columns` for, and always pass^k and pass@k of all."""
    most = trials(analysis)
    names = [f"pass_{k}" for k in (*range(2, most)[: columns - 2], most)] + [f"pass_at_{most}"]
    return by_condition(analysis, names if most > 1 else (), "Reliability over trials")


def breakdown(analysis: Analysis, by: str) -> Table:
    """`by` is `intent` or `faults`."""
    naming = naming_of(analysis)
    spoken = any(result.readiness and result.readiness.twin for result in analysis.conditions)
    rows = [
        [
            naming.cell(result.condition) if not place else Cell(),
            Cell(spaced(str(part.value))),
            metric_cell("pass_1", part.pass_1, naming.query(result.condition, **{by: part.value})),
            *([metric_cell("mrs", part.mrs) if result.readiness else Cell()] if spoken else []),
            Cell(percent(part.idle)),
        ]
        for result in analysis.conditions
        for place, part in enumerate(getattr(result, f"by_{by}"))
    ]
    columns = cells(naming.heading, by.capitalize(), "pass^1", *["MRS"] * spoken, "Idle")
    return Table(f"By {'number of faults' if by == 'faults' else by}", columns, rows, words=2)


def applicable(analysis: Analysis, names: Sequence[str]) -> list[str]:
    return [name for name in names if analysis.has_voice or not define(name).voice_only]


def directed(name: str) -> str:
    return f"{define(name).short} {'↑' if define(name).better == 'high' else '↓'}"


def _heading(analysis: Analysis, name: str) -> Cell:
    definition = define(name)
    return Cell(
        directed(name), definition.title, f"{definition.meaning}; {_source(analysis, name)}"
    )


def _source(analysis: Analysis, name: str) -> str:
    results = analysis.conditions
    source = results[0].metrics[name].source if results else define(name).source
    return "checked and judged" if source == "mixed" else source


def _score(naming: Naming, result: ConditionResult, name: str) -> Cell:
    if define(name).voice_only and result.modality == "text":
        return Cell()
    if name not in result.metrics:
        return Cell(UNDEFINED)
    return metric_cell(name, result.metrics[name], _behind(naming, result, name))


def _behind(naming: Naming, result: ConditionResult, name: str) -> Query:
    """A pooled ratio comes from the conversations that had something to count."""
    pooled = result.metrics[name].count is not None
    return naming.query(result.condition, **({"metric": name} if pooled else {}))

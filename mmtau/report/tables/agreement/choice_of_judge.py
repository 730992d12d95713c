"""Tables of how a run's figures and verdicts depend on which judge labelled it."""

from collections.abc import Sequence

from mmtau.analysis.agreement.judge_record import JudgedCondition, JudgeRecord
from mmtau.analysis.agreement.results import Agreement
from mmtau.metrics.definitions import define
from mmtau.report.naming import Naming
from mmtau.report.numbers import (
    metric_cell,
    points_cell,
    share_cell,
)
from mmtau.report.table import Cell, Row, Table, cells, grouped
from mmtau.report.tables.agreement.label_names import YES_NO
from mmtau.report.tables.metrics import names_in, with_arrow
from mmtau.store.manifest import TRUTH


def judges(agreement: Agreement) -> Table:
    """How many conversations each judge labelled, and how lenient it is."""
    rows = [
        [Cell(judge.name), Cell(f"{judge.judged:,}/{judge.scored:,}"), points_cell(judge.leniency)]
        for judge in agreement.judges
    ]
    caption = "Leniency is a judge's pass rate minus the checked one, in percentage points."
    return Table("Judges", cells("Judge", "Judged", "Leniency"), rows, caption)


def consequences(agreement: Agreement) -> Table:
    """Whether using another judge would change a verdict, or the order of the conditions."""
    rows = []
    # Only a planted run has the rater TRUTH. It has no agent, and so no verdict to change.
    if TRUTH not in agreement.raters:
        rows = [
            cells(judge.name, YES_NO[judge.changes_verdict], YES_NO[judge.changes_ranking])
            for judge in agreement.judges[1:]
        ]
    columns = cells("Judge", "Changes a verdict", "Changes the order by mm-tap")
    return Table("In place of the first judge", columns, rows, text_columns=3)


def metrics_by_judge(agreement: Agreement) -> list[Table]:
    """For each condition, a table of its metrics with the judges side by side."""
    if len(agreement.judges) < 2:
        return []
    conditions = [judged.condition for judged in agreement.judges[0].conditions]
    naming = Naming(conditions)
    columns = cells("Metric", *(judge.name for judge in agreement.judges))
    caption = "Every figure by that judge alone, success too. Verdicts use the checked success."
    tables = []
    for index, condition in enumerate(conditions):
        rows = _metric_rows([judge.conditions[index] for judge in agreement.judges])
        tables.append(Table(f"Under each judge: {naming.name(condition)}", columns, rows, caption))
    return tables


def corrected(agreement: Agreement) -> list[Table]:
    """For each judge, a table of its metrics as corrected by people's labels."""
    return [_corrected_table(judge) for judge in agreement.judges]


def _metric_rows(by_judge: Sequence[JudgedCondition]) -> list[Row]:
    """A row for each metric of one condition, and one for the verdict if there is any."""
    in_voice = by_judge[0].condition.modality == "voice"
    rows = []
    for name in names_in(judged.all_judged for judged in by_judge):
        if in_voice or not define(name).voice_only:
            values = [metric_cell(name, judged.all_judged[name]) for judged in by_judge]
            rows.append([Cell(with_arrow(name)), *values])
    verdicts = [judged.verdict or "" for judged in by_judge]
    if any(verdicts):
        rows.append(cells("Verdict", *verdicts))
    return rows


def _corrected_table(judge: JudgeRecord) -> Table:
    naming = Naming(judged.condition for judged in judge.conditions)
    groups = [("all", judge.corrected)]
    if len(judge.conditions) > 1:
        groups += [(naming.name(each.condition), each.corrected) for each in judge.conditions]
    rows = []
    for heading, metrics in groups:
        group = [
            [
                Cell(define(name).short),
                share_cell(metric.judged),
                share_cell(metric.people),
                share_cell(metric.corrected),
                Cell(f"{metric.sample:,}"),
            ]
            for name, metric in metrics.items()
        ]
        rows += grouped(Cell(heading), group)
    columns = cells(naming.heading, "Metric", "Judge", "People", "Corrected", "Sample")
    caption = "The judge on all conversations, plus its bias on those that people drew at random."
    return Table(
        f"{judge.name}, corrected by people's labels", columns, rows, caption, text_columns=2
    )

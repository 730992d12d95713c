"""Prints the output of `mmtau compare`: what changed between two runs.

A `Pairing` is one condition of the baseline matched with the same condition of the later run.
"""

from collections.abc import Iterable, Sequence

from rich.console import Console

from mmtau.analysis.comparison.pairing import Pairing, TaskChange
from mmtau.analysis.comparison.run_comparison import RunComparison
from mmtau.metrics.estimates import Difference
from mmtau.report.numbers import change_cell, metric_value, p_value
from mmtau.report.overview import comparison as outcome
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.metrics import ASTERISK_KEY, with_arrow
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted, short_list


def print_comparison(
    comparison: RunComparison, names: tuple[str, str], console: Console | None = None
) -> None:
    """Prints the findings, a table for each pair of conditions, and the settings that differ.

    `names` has the names of the baseline (shown as A) and the later run (shown as B).
    """
    screen = Screen(console)
    screen.paragraph(outcome.headline(comparison), "bold")
    screen.labelled(zip(("A ", "B "), names, strict=True))
    for pairing in comparison.pairings:
        screen.paragraph(outcome.success_sentence(pairing))
        screen.labelled(outcome.cause_changes(pairing))
    _print_findings(comparison, screen)
    for pairing in comparison.pairings:
        screen.table(_differences_table(pairing))
    key = f"Percentages change in points; ranges are 95% intervals. {ASTERISK_KEY}"
    screen.paragraph(key, "dim")
    changes = [change.in_words() for change in comparison.settings]
    screen.bullets("What differed in the settings", changes or ["Nothing."])
    screen.bullets("Bear in mind", comparison.cautions("A", "B"))


def _print_findings(comparison: RunComparison, screen: Screen) -> None:
    regressed, improved, side_effects, possible_falls = [], [], [], []
    for pairing in comparison.pairings:
        regressed += _in_words(pairing, pairing.regressions)
        improved += _in_words(pairing, [pairing.differences[name] for name in pairing.improved])
        side_effects += _in_words(pairing, pairing.side_effects)
        possible_falls += _in_words(pairing, pairing.possible_falls)
    regressed += comparison.new_unconfirmed_calls()
    regressed += [f"{each.condition}: {each.in_words()}" for each in comparison.newly_broken]
    gaps = [gap.in_words() for gap in comparison.gaps]

    screen.bullets("Regressed", regressed, "bold red")
    screen.bullets(
        "Missing evidence: the run B isn't shown to be as good as its baseline A",
        gaps,
        "bold yellow",
    )
    screen.bullets("Improved", improved, "bold green")
    screen.bullets("Side effects of other changes, which count as neither", side_effects)
    if not regressed and not gaps:
        screen.paragraph(
            "No regression is shown. The intervals say how large one could be.", "bold"
        )
    screen.bullets("Worse, but among so many metrics that could be chance", possible_falls)


def _in_words(pairing: Pairing, changes: Iterable[Difference]) -> list[str]:
    return [f"{pairing.name}: {pairing.in_words(change)}" for change in changes]


def _differences_table(pairing: Pairing) -> Table:
    """A row for each metric that was compared."""
    rows = [
        [
            Cell(with_arrow(name)),
            Cell(metric_value(name, change.before)),
            Cell(metric_value(name, change.after)),
            change_cell(change),
            Cell(p_value(change.p_holm)),
        ]
        for name, change in pairing.differences.items()
    ]
    sentences = []
    if pairing.worse_tasks:
        sentences.append(f"B did worse on {_listed(pairing.worse_tasks)}.")
    if pairing.better_tasks:
        sentences.append(f"B did better on {_listed(pairing.better_tasks)}.")
    title = f"{pairing.name}, on {counted(pairing.tasks, 'task')}"
    columns = cells("Metric", "A", "B", "Change", "Corrected")
    return Table(title, columns, rows, caption=" ".join(sentences))


def _listed(tasks: Sequence[TaskChange]) -> str:
    return f"{counted(len(tasks), 'task')}: {short_list([task.task_id for task in tasks])}"

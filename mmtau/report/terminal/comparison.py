"""Two runs' differences in the terminal."""

from collections.abc import Callable, Iterable, Sequence

from rich.console import Console

from mmtau.analysis.comparison.differences import Pairing, TaskChange
from mmtau.analysis.comparison.run_comparison import RunComparison
from mmtau.metrics.estimates import Difference
from mmtau.report.numbers import change_cell, metric_value
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.scores import SUPPORTED, directed
from mmtau.report.terminal.screen import Screen
from mmtau.wording import counted, some


def print_comparison(
    comparison: RunComparison, names: tuple[str, str], console: Console | None = None
) -> None:
    screen = Screen(console)
    screen.pairs(zip("AB", names, strict=True))
    regressed = _listed(comparison, lambda pairing: pairing.regressions)
    regressed += comparison.new_unconfirmed_calls()
    screen.bullets("Regressed", regressed, "bold red")
    gaps = [gap.in_words() for gap in comparison.gaps]
    screen.bullets(
        "Missing evidence: the run B isn't shown to be as good as its baseline A",
        gaps,
        "bold yellow",
    )
    improved = _listed(comparison, lambda p: [p.differences[name] for name in p.improved])
    screen.bullets("Improved", improved, "bold green")
    side_effects = _listed(comparison, lambda pairing: pairing.side_effects)
    screen.bullets("Side effects of other changes, which count as neither", side_effects)
    if not regressed and not gaps:
        screen.paragraph(
            "No regression is shown. The intervals say how large one could be.", "bold"
        )
    falls = _listed(comparison, lambda pairing: pairing.possible_falls)
    screen.bullets("Worse, but among so many metrics that could be chance", falls)
    for pairing in comparison.pairings:
        screen.table(_differences(pairing))
    screen.paragraph(f"Percentages change in points; ranges are 95% intervals. {SUPPORTED}", "dim")
    changes = [change.in_words() for change in comparison.settings]
    screen.bullets("What differed in the settings", changes or ["Nothing."])
    screen.bullets("Bear in mind", comparison.cautions("A", "B"))


def _listed(
    comparison: RunComparison, choose: Callable[[Pairing], Iterable[Difference]]
) -> list[str]:
    lines = []
    for pairing in comparison.pairings:
        lines += [f"{pairing.name}: {change.in_words()}" for change in choose(pairing)]
    return lines


def _differences(pairing: Pairing) -> Table:
    rows = [
        [
            Cell(directed(name)),
            *cells(metric_value(name, change.before), metric_value(name, change.after)),
            change_cell(change),
            Cell(change_cell(change).detail),
        ]
        for name, change in pairing.differences.items()
    ]
    moved = _tasks("worse", pairing.worse_tasks) + _tasks("better", pairing.better_tasks)
    title = f"{pairing.name}, on {counted(pairing.tasks, 'task')}"
    return Table(title, cells("Metric", "A", "B", "Change", "Corrected"), rows, moved.strip())


def _tasks(way: str, changes: Sequence[TaskChange]) -> str:
    listed = some([change.task_id for change in changes])
    return f"B did {way} on {counted(len(changes), 'task')}: {listed}. " if changes else ""

"""Two runs' differences in the terminal."""

import json
from collections.abc import Sequence

from pydantic import JsonValue
from rich.console import Console

from mmtau.experiment.comparing import RunComparison
from mmtau.metrics.comparison import Pairing, TaskChange
from mmtau.metrics.wording import counted, some
from mmtau.report.numbers import change_cell, metric_value
from mmtau.report.screen import Screen
from mmtau.report.table import Cell, Table, cells
from mmtau.report.tables.scores import SUPPORTED, directed


def print_comparison(
    comparison: RunComparison, names: tuple[str, str], console: Console | None = None
) -> None:
    screen = Screen(console)
    screen.pairs(zip("AB", names, strict=True))
    regressed, improved = _supported(comparison, worse=True), _supported(comparison, worse=False)
    screen.bullets("Regressed", regressed, "bold red")
    screen.bullets("Improved", improved, "bold green")
    screen.bullets(
        "Side effects of other changes, which count as neither", _side_effects(comparison)
    )
    if not regressed:
        screen.paragraph(
            "No regression is shown. The intervals say how large one could be.", "bold"
        )
    screen.bullets("Worse, but among so many metrics that could be chance", _suspects(comparison))
    for pairing in comparison.pairings:
        screen.table(_differences(pairing))
    screen.paragraph(f"Percentages change in points; ranges are 95% intervals. {SUPPORTED}", "dim")
    changes = [f"{c.name}: {_shown(c.before)} → {_shown(c.after)}" for c in comparison.settings]
    screen.bullets("What differed in the settings", changes or ["Nothing."])
    screen.bullets("Bear in mind", comparison.cautions("A", "B"))


def _supported(comparison: RunComparison, *, worse: bool) -> list[str]:
    return [
        f"{pairing.name}: {pairing.differences[name].in_words()}"
        for pairing in comparison.pairings
        for name in (pairing.regressed if worse else pairing.improved)
    ]


def _side_effects(comparison: RunComparison) -> list[str]:
    return [
        f"{pairing.name}: {change.in_words()}"
        for pairing in comparison.pairings
        for name, change in pairing.differences.items()
        if change.supported and name not in (*pairing.regressed, *pairing.improved)
    ]


def _suspects(comparison: RunComparison) -> list[str]:
    """Their intervals exclude 0, which a reader would otherwise take for a missed regression."""
    return [
        f"{pairing.name}: {change.in_words()}"
        for pairing in comparison.pairings
        for change in pairing.differences.values()
        if change.worse and change.excludes_zero and not change.supported
    ]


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


def _shown(value: JsonValue) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "unset" if value is None else text if len(text) <= 120 else f"{text[:120]}…"

"""Prints the estimates of `mmtau run --dry-run`: a run's size, cost and statistical power."""

import math
from collections.abc import Collection, Iterator

from mmtau.records import FACTORS, Condition
from mmtau.records.conditions import default_of
from mmtau.report.numbers import dollars
from mmtau.report.table import Row, Table, cells
from mmtau.report.terminal.screen import Screen
from mmtau.runner.dry_run import DryRun
from mmtau.runner.dry_run.expenses import Expense
from mmtau.runner.dry_run.power import PooledForecast
from mmtau.stats.significance import EFFECT_SPREAD
from mmtau.wording import counted, counted_in_turn, describe

_MOST_CONDITIONS_LISTED = 12


def print_estimates(expected: DryRun) -> None:
    screen = Screen()
    screen.table(_conditions_table(expected.conversations))
    if expected.expenses:
        screen.table(_expenses_table(expected.expenses))
    else:
        screen.paragraph("No model is called: 0 requests, at a cost of $0.00.")
    for notice in expected.notices:
        screen.paragraph(notice)
    if expected.looks:
        sizes = counted_in_turn(expected.looks, "task")
        screen.paragraph(
            "That is the most that it could run and cost. It stops as soon as the verdict is "
            f"settled, and looks at it after {sizes}."
        )
        return
    if expected.pooled:
        screen.table(_pooled_table(expected.pooled))
    screen.bullets(
        "Smallest detectable difference in pass^1 between two conditions, at 80% power",
        _detectable_by_domain(expected, expected.detectable),
    )
    screen.bullets(
        "The same for injection in one condition, corrected for all such comparisons",
        _detectable_by_domain(expected, expected.detectable_in_ablation),
    )


def _conditions_table(counts: dict[Condition, int]) -> Table:
    total = sum(counts.values())
    title = f"{counted(len(counts), 'condition')}, {counted(total, 'conversation')}"
    if len(counts) > _MOST_CONDITIONS_LISTED:
        return Table(title, cells("Factor", "Values"), _varied_factors(counts), text_columns=2)
    rows = [cells(describe(condition, counts), f"{count:,}") for condition, count in counts.items()]
    return Table(title, cells("Condition", "Conversations"), rows)


def _varied_factors(conditions: Collection[Condition]) -> list[Row]:
    """A row for each factor that has several values, or isn't at its default."""
    rows = []
    for factor in FACTORS:
        values = list(dict.fromkeys(getattr(condition, factor) for condition in conditions))
        if values != [default_of(factor)]:
            names = [str(value) for value in values if value is not None]
            rows.append(cells(factor.replace("_", "-"), ", ".join(names)))
    return rows


def _detectable_by_domain(expected: DryRun, detectable: dict[str, float | None]) -> Iterator[str]:
    """Yields a line per domain with the smallest difference in pass^1 that the run could detect."""
    trials = counted(expected.trials, "trial")
    for domain, smallest in detectable.items():
        tasks = counted(expected.tasks[domain], "task")
        yield f"{domain}, {tasks} × {trials}: {_in_points(smallest)}"


def _pooled_table(forecasts: list[PooledForecast]) -> Table:
    rows = []
    for contrast, tasks, pairs, detectable in forecasts:
        name = f"{contrast.factor} {contrast.after} against {contrast.before}"
        rows.append(cells(name, f"{tasks:,}", f"{pairs:,}", _in_points(detectable)))
    return Table(
        "Smallest detectable pooled effect on pass^1, at 80% power, after correction",
        cells("Effect", "Tasks", "Pairs per task", "Detectable"),
        rows,
        caption="It is the mean effect over all the other factors. The forecast assumes success "
        "near 50%, no gain from pairing by task, a correlation of 0.5 between trials, and an "
        f"effect that varies between tasks by {100 * EFFECT_SPREAD:.0f} points (standard "
        "deviation).",
    )


def _in_points(detectable: float | None) -> str:
    if not detectable:
        return "none, with so few tasks"
    # It is rounded up, so that no run is promised more than it can detect.
    return f"{math.ceil(round(100 * detectable, 6))} points"


def _expenses_table(expenses: dict[str, Expense]) -> Table:
    costs = [expense.cost for expense in expenses.values()]
    known_costs = [cost for cost in costs if cost is not None]
    total = Expense(
        sum(expense.calls for expense in expenses.values()),
        None if None in costs else sum(known_costs),
    )
    return Table(
        "Estimated requests to models, and their cost",
        cells("Role and model", "Requests", "Cost"),
        [
            cells(name, f"{each.calls:,.0f}", dollars(each.cost))
            for name, each in (expenses | {"total": total}).items()
        ],
        caption="From typical conversations of GPT-4.1, with no discount for cached prompts, "
        "which usually lowers the bill. Reasoning models, and calls on which much is misheard, "
        "cost more.",
    )

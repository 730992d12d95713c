"""A plan in the terminal, for `--dry-run`."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from mmtau.errors import InputError
from mmtau.experiment.config import Config
from mmtau.experiment.deposit import PLANTED
from mmtau.experiment.forecast import Expense, forecast
from mmtau.experiment.plan import make_plan
from mmtau.metrics.wording import counted, describe


def print_forecast(config: Config) -> None:
    if config.tasks == PLANTED:
        raise InputError("planted conversations have no plan; --max-cost bounds their judging")
    plan = make_plan(config)
    expected = forecast(plan)
    console = Console(markup=False, highlight=False, emoji=False)

    conditions = _table("Condition", "Conversations")
    for condition, count in expected.conversations.items():
        conditions.add_row(Text(describe(condition, expected.conversations)), f"{count:,}")
    total = counted(sum(expected.conversations.values()), "conversation")
    console.print(f"{counted(len(expected.conversations), 'condition')}, {total}", style="bold")
    console.print(conditions)

    if expected.expenses:
        console.print(_expenses(expected.expenses))
        console.print(
            "Estimated from typical conversations of GPT-4.1, with no discount for cached prompts. "
            "Reasoning models, and calls on which much is misheard, cost more."
        )
    else:
        console.print("Estimated model calls: 0. Estimated cost: $0.00.")
    for domain, smallest in expected.detectable.items():
        tasks = counted(len(plan.suites[domain].tasks), "task")
        console.print(
            f"Smallest detectable difference in pass^1, {domain} "
            f"({tasks} × {counted(config.trials, 'trial')}): "
            + (f"{100 * smallest:.0f} points, at 80% power." if smallest else "none; add tasks.")
        )


def _expenses(expenses: dict[str, Expense]) -> Table:
    table = _table("Role and model", "Estimated calls", "Estimated cost")
    costs = [expense.cost for expense in expenses.values()]
    total = Expense(
        sum(expense.calls for expense in expenses.values()),
        None if None in costs else sum(filter(None, costs)),
    )
    for name, expense in (expenses | {"total": total}).items():
        cost = "unknown" if expense.cost is None else f"${expense.cost:,.2f}"
        table.add_row(Text(name), f"{expense.calls:,.0f}", cost)
    return table


def _table(first: str, *numbers: str) -> Table:
    columns = (Column(title, justify="right") for title in numbers)
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD)

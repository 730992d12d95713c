"""`mmtau tasks`: look at tasks, make more, and check that they are fair."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmtau.cli.exit_status import ExitStatus
from mmtau.cli.options import (
    AsJson,
    DataVersion,
    Domains,
    Limit,
    Seed,
    Split,
    Tags,
    Tau2Data,
    given_flags,
    option,
)
from mmtau.cli.options.command import command_with
from mmtau.cli.tasks.from_calls import from_calls
from mmtau.errors import InputError

if TYPE_CHECKING:
    from mmtau.domains.domain import Suite
    from mmtau.domains.tasks import Task

app = typer.Typer(help="List, show, generate and verify tasks.", rich_markup_mode=None)

Source = Annotated[
    str | None,
    option(
        "SOURCE", "builtin, hard, tau2, a sheet of scenarios or a JSON file. [default: builtin]"
    ),
]

# The flags that choose tasks, which `_chosen_tasks` reads from the context.
_CHOICE_FLAGS = {
    "tasks": Source,
    "domain": Domains,
    "limit": Limit,
    "tag": Tags,
    "seed": Seed,
    "split": Split,
    "tau2_data": Tau2Data,
    "data_version": DataVersion,
}
_ChoosingTasks = command_with(
    {"Common options": "--tasks --domain --limit"}, shared_flags=lambda: _CHOICE_FLAGS
)


@app.command("list", cls=_ChoosingTasks)
def list_tasks(context: typer.Context, as_json: AsJson = False) -> None:
    """Print a line for each task.

    The columns are domain, id, intent, and faults or requests. For a scenario from a sheet, the
    last two are its goal and its tags.
    """
    from mmtau.domains.scenarios.row import CallerScript

    chosen = _chosen_tasks(context)
    if as_json:
        print(_as_json([task for _, task in chosen]))
        return
    for suite, task in chosen:
        if task.sheet_row:
            goal = " ".join(CallerScript.model_validate(task.goal).requests)
            _print_row(suite.domain.name, task.id, goal, ",".join(task.tags))
        else:
            _print_row(suite.domain.name, task.id, task.intent or "", ",".join(task.faults))


@app.command(cls=_ChoosingTasks)
def show(
    context: typer.Context,
    task_id: Annotated[
        list[str], typer.Argument(metavar="ID", help="As `mmtau tasks list` has them.")
    ],
    as_json: AsJson = False,
) -> None:
    """Show a task's instructions, set-up and criteria."""
    from mmtau.report.terminal.screen import Screen

    chosen = _chosen_tasks(context)
    if as_json:
        print(_as_json([task for _, task in chosen]))
        return
    screen = Screen()
    for suite, task in chosen:
        screen.paragraph(f"{suite.domain.name} task {task.id}", "bold")
        for title, lines in _sections(task).items():
            screen.bullets(title, lines)


@app.command(cls=command_with())
def generate(
    context: typer.Context,
    domain: Domains = None,
    tasks: Annotated[str | None, option("SOURCE", "builtin or hard. [default: builtin]")] = None,
    limit: Limit = None,
    seed: Seed = None,
    data_version: DataVersion = None,
    out: Annotated[
        Path | None, option("FILE", "Where to write them. [default: standard output]")
    ] = None,
) -> None:
    """Write verified tasks as a file that --tasks takes."""
    from mmtau.report.files import write_file

    chosen = _chosen_tasks(context)
    if len({suite.domain.name for suite, _ in chosen}) > 1:
        raise InputError("a file holds the tasks of one domain; give one --domain")
    text = _as_json([task for _, task in chosen])
    if out:
        write_file(out, [text, "\n"])
    else:
        print(text)


@app.command(cls=_ChoosingTasks)
def verify(context: typer.Context) -> None:
    """Check that each task is a fair test.

    Its own actions must pass it, and idling or transferring must not.
    A sheet must be readable, and each scenario must have something to check.
    Prints each problem, and exits with 1 if there is any.
    """
    from mmtau.domains.grading.verification import problems
    from mmtau.domains.scenarios.suite import grading_warnings
    from mmtau.runner.progress import tell

    chosen = _chosen_tasks(context)
    for warning in grading_warnings([task for _, task in chosen], has_grader=True):
        tell(f"warning: {warning}")
    fair = 0
    for suite, task in chosen:
        found = problems(suite, task)
        for problem in found:
            _print_row(suite.domain.name, task.id, problem)
        if not found:
            fair += 1
    print(f"{fair} of {len(chosen)} tasks are fair tests.")
    if fair < len(chosen):
        raise typer.Exit(ExitStatus.GATE_FAILED)


app.command(
    "from-calls", cls=command_with({"Common options": "--model --out --limit --max-cost --dry-run"})
)(from_calls)


def _chosen_tasks(context: typer.Context) -> list[tuple["Suite", "Task"]]:
    """The tasks that the command's flags choose, each with its suite."""
    from mmtau.domains.scenarios.suite import SheetSuite
    from mmtau.inputs.settings import validate
    from mmtau.runner.planning.config import Config
    from mmtau.runner.planning.suites import choose_suites
    from mmtau.runner.progress import tell

    config = validate(Config, given_flags(context, "as_json", "out"))
    chosen = []
    for suite in choose_suites(config).values():
        for warning in suite.warnings if isinstance(suite, SheetSuite) else ():
            tell(f"warning: {warning}")
        chosen += [(suite, task) for task in suite.tasks]
    return chosen


def _as_json(tasks: list["Task"]) -> str:
    return json.dumps([task.model_dump(mode="json", exclude_none=True) for task in tasks], indent=2)


def _print_row(*cells: str) -> None:
    from mmtau.wording import printable

    print("\t".join(map(printable, cells)))


def _sections(task: "Task") -> dict[str, list[str]]:
    """What `mmtau tasks show` prints of a task: the items under each heading."""
    from mmtau.domains.tasks import SPEAKERS, Criteria, InitialState

    criteria = task.evaluation_criteria or Criteria(reward_basis=())
    set_up = (task.initial_state or InitialState()).initialization_actions or ()
    instructions = f"{task.user_scenario.persona or ''}\n{task.user_scenario.instructions}"
    told = {"The caller is told": [line for line in instructions.splitlines() if line.strip()]}
    if task.sheet_row:
        checks = [f"{each.column}: {each.text}" for each in task.sheet_row.expectations]
        return told | {"Checks": checks, "Tags": list(task.tags)}
    return told | {
        "Set-up": list(map(str, set_up)),
        "A solution": [f"{SPEAKERS[action.requestor]}: {action}" for action in task.actions],
        "Must hold at the end": list(map(str, criteria.env_assertions or ())),
        "Must be told": list(criteria.communicate_info or ()),
        "Natural-language assertions": list(criteria.nl_assertions or ()),
        "The reward counts": list(criteria.reward_basis),
    }

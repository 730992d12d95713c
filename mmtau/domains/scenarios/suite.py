"""Loads a sheet as a suite: its scenarios, with a domain's tools or with none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mmtau.domains.catalog import build_database, find_domain
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.policy import Policy
from mmtau.domains.scenarios.files import YAML_SUFFIXES, read_file
from mmtau.domains.scenarios.problems import Problems
from mmtau.domains.scenarios.reading import read_tasks
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.domains.tools import Toolkit
from mmtau.errors import InputError
from mmtau.inputs.text import MEGABYTE, read_text
from mmtau.wording import counted, points, short_list

NO_DOMAIN = Domain(
    name="scenarios",
    policy=Policy(rules=()),
    database=lambda seed: State(),
    tasks=lambda state, policy, seed: (),
    agent_tools=Toolkit(),
)
"""The domain of a sheet that is run without `--domain`. It has no tools, data or policy."""


@dataclass(frozen=True)
class SheetSuite(Suite):
    """A suite whose tasks are the rows of a sheet."""

    all_ids: frozenset[str] = frozenset()
    """The id of every row, including those that a run leaves out."""
    warnings: tuple[str, ...] = ()
    """What was doubtful in the file."""


def load_sheet(
    path: Path, domain_spec: str, policy_file: Path | None, seed: int, data_version: int
) -> SheetSuite:
    """Raises `InputError` with all of the sheet's problems, if it has any."""
    domain = NO_DOMAIN if domain_spec == NO_DOMAIN.name else find_domain(domain_spec)
    problems = Problems(path)
    tasks = read_tasks(read_file(path, problems), domain.agent_tools, problems)
    problems.raise_any()
    if not tasks:
        raise InputError(f"{path}: it has no scenarios")
    return SheetSuite(
        domain,
        build_database(domain, seed, data_version=data_version),
        _read_policy(policy_file) if policy_file else domain.policy,
        tuple(tasks),
        all_ids=frozenset(task.id for task in tasks),
        warnings=tuple(problems.warnings),
    )


def _read_policy(path: Path) -> Policy:
    if path.suffix.lower() in YAML_SUFFIXES:
        return Policy.from_yaml(path)
    return Policy.from_markdown(read_text(path, MEGABYTE, expected="Markdown"))


def grading_warnings(tasks: Sequence[Task], *, has_grader: bool) -> Iterator[str]:
    """Says which scenarios can't be graded, and which an agent passes by doing nothing."""
    rows = {task.id: task.sheet_row for task in tasks if task.sheet_row}
    if unchecked := [name for name, row in rows.items() if not row.expectations]:
        yield f"There is nothing to check in {_named(unchecked)}, so those calls are not graded."
    needing_grader = [task.id for task in tasks if task.needs_grader]
    if needing_grader and not has_grader:
        yield (
            f"No model decides 'must' and 'must not' in {_named(needing_grader)}, so those calls "
            "can fail but can't pass. Name one with --grader."
        )
    if idle := [name for name, row in rows.items() if row.passes_when_idle]:
        baseline = len(idle) / (len(rows) - len(unchecked))
        yield (
            f"An agent that does nothing passes {_named(idle)}, where nothing is required, so "
            f"the idle baseline is {points(baseline)}%. To require a refusal or a transfer, add "
            "'must say' or 'must call'."
        )


def _named(ids: Sequence[str]) -> str:
    return f"{counted(len(ids), 'scenario')} ({short_list(ids)})"

"""Suites from files in τ²-bench's format: its official tasks, or a user's own."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import RootModel

from mmtau.domains.catalog import BUILT_IN
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.grading.verification import caller_is_known, check_fact_kinds, check_ids, misfit
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.ingest.tau2.data_folder import LAYOUTS, WORKFLOW, domain_of, given_folder, official_suite
from mmtau.ingest.tau2.download import downloaded_folder
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import unknown, validate
from mmtau.inputs.text import read_json
from mmtau.records import FieldKind, FieldValue

OFFICIAL = "tau2"
DEFAULT_SPLIT = "base"

_TELECOM_ID = re.compile(r"\[(?P<intent>\w+)\](?P<faults>[\w|]+)(\[PERSONA:\w+\])?")
_IDENTIFIERS: dict[FieldKind, str] = {
    "phone": r"\b\d{3}-\d{3}-\d{4}\b",
    "user_id": r"\b[a-z]+_[a-z]+_\d{4}\b",
    "email": r"[\w.+-]+@[\w-]+(?:\.\w+)+",
}


def load_suite(
    domain_name: str,
    tasks: str | Path = OFFICIAL,
    data_dir: Path | None = None,
    split: str | None = None,
    seed: int = 0,
) -> Suite:
    """The official tasks, or those of a file.

    A file's tasks run against the database that they were generated for, if they name one; else
    against the official data, if a folder is given or set; else against the built-in database.
    """
    domain = domain_of(domain_name)
    if tasks == OFFICIAL:
        folder = official_folder(domain_name, data_dir)
        path = folder / LAYOUTS[domain_name.lower()].folder / "tasks.json"
        chosen = _in_split(_read_rows(path), path, split or DEFAULT_SPLIT)
        return official_suite(domain_name, folder, parse_tasks(chosen, domain, path))

    path = user_path(tasks)
    rows = _read_rows(path)
    if split and (split != DEFAULT_SPLIT or _splits_file(path).exists()):
        rows = _in_split(rows, path, split)
    own = parse_tasks(rows, domain, path)
    check_fact_kinds(own, path)
    suite, database = _suite_of(own, domain_name, data_dir, seed, path)
    _check_fit(suite, database, path)
    return suite


def official_folder(domain_name: str, data_dir: Path | None) -> Path:
    """The folder of domains that the user named, or else a download of the pinned commit."""
    if domain_name.lower() not in LAYOUTS:
        raise InputError(unknown("τ²-bench domain", domain_name, LAYOUTS))
    return given_folder(data_dir) or downloaded_folder(LAYOUTS[domain_name.lower()].folder)


def parse_tasks(rows: Sequence[Any], domain: Domain, source: object) -> tuple[Task, ...]:
    """Validates tasks, and fills in what τ²-bench doesn't record but results are sliced by."""
    tasks = [validate(Task, row, f"{source}, task {n}") for n, row in enumerate(rows, 1)]
    check_ids(tasks, source)
    return tuple(_annotated(task, domain) for task in tasks)


def built_in_suite(domain: Domain, seed: int, tasks: Sequence[Task]) -> Suite:
    """The tasks are marked with the seed, so that an export of them names its database."""
    marked = tuple(task.model_copy(update={"database_seed": seed}) for task in tasks)
    return Suite(domain, domain.database(seed), domain.policy, marked)


def generated_for(tasks: Sequence[Task], source: object) -> int | None:
    """The seed of the built-in database that the tasks name, if any does."""
    seeds = {task.database_seed for task in tasks} - {None}
    if len(seeds) > 1:
        raise InputError(f"{source}: its tasks were generated for the databases of different seeds")
    return next(iter(seeds), None)


def _suite_of(
    tasks: tuple[Task, ...], domain_name: str, data_dir: Path | None, seed: int, path: Path
) -> tuple[Suite, str]:
    """The suite, and words that say which database it has."""
    name, own_seed = domain_name.lower(), generated_for(tasks, path)
    may_be_official = own_seed is None and name in LAYOUTS
    if may_be_official and (name == WORKFLOW or given_folder(data_dir)):
        folder = official_folder(name, data_dir)
        return official_suite(name, folder, tasks), f"the official database in {folder}"
    if name == WORKFLOW:
        raise InputError(f"{path}: its tasks were generated for telecom, not for {WORKFLOW}")
    seed = seed if own_seed is None else own_seed
    suite = built_in_suite(domain_of(domain_name), seed, tasks)
    advice = " (for the official one, give --tau2-data)" if may_be_official else ""
    return suite, f"the built-in {suite.domain.name} database of seed {seed}{advice}"


def _check_fit(suite: Suite, database: str, path: Path) -> None:
    for task in suite.tasks:
        meant = getattr(task.user_scenario.instructions, "domain", "")
        if meant in BUILT_IN and suite.domain.name in LAYOUTS and meant not in suite.domain.name:
            raise InputError(f"{path}: task {task.id} is for {meant}; give --domain {meant}")
        if cause := misfit(suite, task):
            raise InputError(f"{path}: task {task.id} doesn't fit {database}: {cause}")
    # One caller may be a stranger on purpose, but hardly all of them.
    known = {caller_is_known(suite, task) for task in suite.tasks}
    if False in known and True not in known:
        raise InputError(f"{path}: none of its callers is a customer in {database}")


def _read_rows(path: Path) -> list[Any]:
    rows = read_json(path)
    if isinstance(rows, dict):
        rows = [rows] if "user_scenario" in rows else rows.get("tasks")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{path}: not a list of τ²-bench tasks")
    if not rows:
        raise InputError(f"{path}: it has no tasks")
    return rows


def _splits_file(tasks_file: Path) -> Path:
    return tasks_file.with_name(f"split_{tasks_file.name}")


def _in_split(rows: list[Any], tasks_file: Path, split: str) -> list[Any]:
    path = _splits_file(tasks_file)
    splits = validate(RootModel[dict[str, list[str | int]]], read_json(path), path).root
    if split not in splits:
        raise InputError(f"{path}: {unknown('split', split, splits)}")
    wanted = set(map(str, splits[split]))
    if lacking := wanted - {str(row.get("id")) for row in rows}:
        raise InputError(f"{tasks_file}: it lacks task {min(lacking)} of the split '{split}'")
    if not wanted:
        raise InputError(f"{path}: the split '{split}' is empty")
    return [row for row in rows if str(row.get("id")) in wanted]


def _annotated(task: Task, domain: Domain) -> Task:
    if task.database_seed is not None:
        return task
    if named := _TELECOM_ID.fullmatch(task.id):
        intent, faults = named["intent"], tuple(named["faults"].split("|"))
    else:
        faults = tuple(action.name for action in task.actions if domain.writes(action.name))
        intent = faults[0] if faults else "no_change"
    found = {
        "intent": task.intent or intent,
        "faults": task.faults or faults,
        "facts": task.facts or tuple(dict.fromkeys(_facts(task, domain))),
    }
    return task.model_copy(update=found)


def _facts(task: Task, domain: Domain) -> Iterator[FieldValue]:
    """The caller's identifiers, and what else in the instructions the task's own calls use."""
    instructions, tools = task.user_scenario.instructions, domain.agent_tools
    for action in task.actions:
        used = tools[action.name].critical_fields(action.arguments) if action.name in tools else ()
        yield from (f for f in used if f.value.lower().lstrip("#") in str(instructions).lower())
    known = instructions if isinstance(instructions, str) else instructions.known_info or ""
    for kind, shape in _IDENTIFIERS.items():
        yield from (FieldValue(kind=kind, value=value) for value in re.findall(shape, known))

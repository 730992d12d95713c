"""Loads tasks in τ²-bench's format: its official tasks, or the tasks in a user's file.

A *suite* is a list of tasks with the database and policy that they run on. A *split* is a named
subset of a file's tasks, such as "train" or "test".
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import RootModel

from mmtau.domains.catalog import BUILT_IN, build_database, database_digest
from mmtau.domains.data_versions import FIRST_DATA_VERSION
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.grading.compatibility import caller_is_known, why_incompatible
from mmtau.domains.grading.needed_fields import needed_fields
from mmtau.domains.grading.verification import check_fact_kinds, check_ids
from mmtau.domains.scenarios.files import YAML_SUFFIXES
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.ingest.tau2.data_folder import LAYOUTS, WORKFLOW, domain_of, given_folder, official_suite
from mmtau.ingest.tau2.download import downloaded_folder
from mmtau.inputs.paths import user_path
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.settings import describe_unknown_name, validate
from mmtau.inputs.text import read_json
from mmtau.records import FieldKind, FieldValue

OFFICIAL = "tau2"
DEFAULT_SPLIT = "base"

# An official telecom id, such as "[mms_issue]airplane_mode_on|bad_vpn[PERSONA:Easy]".
_TELECOM_ID = re.compile(r"\[(?P<intent>\w+)\](?P<faults>[\w|]+)(\[PERSONA:\w+\])?")
# How identifiers look in instructions: 555-123-2002, pat_lee_1234 and pat@example.com.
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
    """Loads the official tasks, or the tasks in a file, with the database that they run on.

    A file's tasks run on the first of these databases that applies:

    1. The built-in or hard database that they were generated for, if they have a `database_seed`.
    2. The official database, if `data_dir` or TAU2_DATA_DIR is set.
    3. The built-in database for `seed`.
    """
    domain = domain_of(domain_name)
    if tasks == OFFICIAL:
        folder = official_folder(domain_name, data_dir)
        path = folder / LAYOUTS[domain_name.lower()].folder / "tasks.json"
        chosen = _in_split(_read_rows(path), path, split or DEFAULT_SPLIT)
        return official_suite(domain_name, folder, parse_tasks(chosen, domain, path))

    path = user_path(tasks)
    rows = _read_rows(path)
    # If there is no file of splits, the default split means all of the tasks.
    if split and (split != DEFAULT_SPLIT or _splits_file(path).exists()):
        rows = _in_split(rows, path, split)
    file_tasks = parse_tasks(rows, domain, path)
    check_fact_kinds(file_tasks, path)
    suite, database = _choose_database(file_tasks, domain_name, data_dir, seed, path)
    _check_compatible(suite, database, path)
    return suite


def official_folder(domain_name: str, data_dir: Path | None) -> Path:
    """Returns τ²-bench's `domains` folder: the user's copy if given, or else a downloaded one."""
    if domain_name.lower() not in LAYOUTS:
        raise InputError(describe_unknown_name("τ²-bench domain", domain_name, LAYOUTS))
    return given_folder(data_dir) or downloaded_folder(LAYOUTS[domain_name.lower()].folder)


def parse_tasks(rows: Sequence[Any], domain: Domain, source: object) -> tuple[Task, ...]:
    """Validates tasks, and fills in their `intent`, `faults` and `facts`.

    τ²-bench doesn't record these, but mmtau's results are grouped by them.
    """
    tasks = [validate(Task, row, f"{source}, task {n}") for n, row in enumerate(rows, 1)]
    check_ids(tasks, source)
    return tuple(_with_inferred_fields(task, domain) for task in tasks)


def built_in_suite(domain: Domain, seed: int, tasks: Sequence[Task], source: object) -> Suite:
    """A suite of these tasks on the database that the domain makes from the seed.

    It is the hard database if the tasks name that. Each task is marked with its database, so that
    an export of it names the database too.
    """
    digest = _hard_database_of(tasks, source)
    data_version = _data_version_of(tasks, source)
    state = build_database(domain, seed, hard=digest is not None, data_version=data_version)
    if digest is not None and digest != database_digest(state):
        raise InputError(
            f"{source}: its hard tasks were not generated for the hard {domain.name} database that "
            f"seed {seed} gives here. Check the domain, and that Faker is the version that mmtau "
            "requires"
        )
    marks = {"database_seed": seed, "hard_database": digest, "data_version": data_version}
    marked = tuple(task.model_copy(update=marks) for task in tasks)
    return Suite(domain, state, domain.policy, marked)


def _hard_database_of(tasks: Sequence[Task], source: object) -> str | None:
    """The digest of the hard database that the tasks name, if any does."""
    digests = set()
    for task in tasks:
        if task.hard_database is not None or task.database_seed is not None:
            digests.add(task.hard_database)
    if len(digests) > 1:
        raise InputError(
            f"{source}: its tasks were generated for different databases, such as a built-in and a "
            "hard one; keep them in separate files"
        )
    return next(iter(digests), None)


def _data_version_of(tasks: Sequence[Task], source: object) -> int:
    """The version of the built-in data that the tasks were generated in."""
    versions = {task.data_version for task in tasks if task.database_seed is not None}
    if len(versions) > 1:
        raise InputError(
            f"{source}: its tasks were generated in different versions of the built-in data "
            "(data_version); keep them in separate files"
        )
    return next(iter(versions), FIRST_DATA_VERSION)


def database_seed_of(tasks: Sequence[Task], source: object) -> int | None:
    """The seed of the built-in database that the tasks name, if any does."""
    seeds = {task.database_seed for task in tasks} - {None}
    if len(seeds) > 1:
        raise InputError(f"{source}: its tasks were generated for the databases of different seeds")
    return next(iter(seeds), None)


def _choose_database(
    tasks: tuple[Task, ...], domain_name: str, data_dir: Path | None, seed: int, path: Path
) -> tuple[Suite, str]:
    """Returns a suite of a file's tasks, and a description of its database for error messages."""
    name, named_seed = domain_name.lower(), database_seed_of(tasks, path)
    may_be_official = named_seed is None and name in LAYOUTS
    if may_be_official and (name == WORKFLOW or given_folder(data_dir)):
        folder = official_folder(name, data_dir)
        return official_suite(name, folder, tasks), f"the official database in {folder}"
    if name == WORKFLOW:
        raise InputError(f"{path}: its tasks were generated for telecom, not for {WORKFLOW}")
    seed = seed if named_seed is None else named_seed
    suite = built_in_suite(domain_of(domain_name), seed, tasks, path)
    advice = " (for the official one, give --tau2-data)" if may_be_official else ""
    kind = "hard" if suite.tasks[0].hard_database else "built-in"
    return suite, f"the {kind} {suite.domain.name} database of seed {seed}{advice}"


def _check_compatible(suite: Suite, database: str, path: Path) -> None:
    """Raises `InputError` if the tasks were written for another domain or database."""
    for task in suite.tasks:
        named_domain = getattr(task.user_scenario.instructions, "domain", "")
        # This is a substring test, so that a "telecom" task also fits "telecom-workflow".
        is_for_another = named_domain in BUILT_IN and named_domain not in suite.domain.name
        if is_for_another and suite.domain.name in LAYOUTS:
            raise InputError(
                f"{path}: task {task.id} is for {named_domain}; give --domain {named_domain}"
            )
        if cause := why_incompatible(suite, task):
            raise InputError(f"{path}: task {task.id} doesn't fit {database}: {cause}")
    # A task may deliberately have a caller who is not a customer. But if no caller is a customer,
    # the database is almost certainly the wrong one.
    known = {caller_is_known(suite, task) for task in suite.tasks}
    if False in known and True not in known:
        raise InputError(f"{path}: none of its callers is a customer in {database}")


def _read_rows(path: Path) -> list[Any]:
    """Reads a file that holds a list of tasks, one task, or an object with `tasks`."""
    try:
        rows = read_json(path)
    except InputError:
        if path.suffix.lower() not in YAML_SUFFIXES:
            raise
        rows = read_yaml(path)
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
    """Returns the tasks that belong to the split, in the order of the tasks file."""
    path = _splits_file(tasks_file)
    splits = validate(RootModel[dict[str, list[str | int]]], read_json(path), path).root
    if split not in splits:
        raise InputError(f"{path}: {describe_unknown_name('split', split, splits)}")
    wanted = set(map(str, splits[split]))
    if missing := wanted - {str(row.get("id")) for row in rows}:
        raise InputError(f"{tasks_file}: it lacks task {min(missing)} of the split '{split}'")
    if not wanted:
        raise InputError(f"{path}: the split '{split}' is empty")
    return [row for row in rows if str(row.get("id")) in wanted]


def _with_inferred_fields(task: Task, domain: Domain) -> Task:
    """Fills in the task's `intent`, `faults` and `facts`, if they are missing.

    An official telecom id names the intent and faults. For other tasks, the names of the expected
    tool calls that change the database are used. Generated tasks already have all three fields.
    """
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
        # `dict.fromkeys` drops duplicates and keeps the order.
        "facts": task.facts or tuple(dict.fromkeys(_facts(task, domain))),
    }
    return task.model_copy(update=found)


def _facts(task: Task, domain: Domain) -> Iterator[FieldValue]:
    """The critical values that the instructions give the caller.

    These are the actions' arguments that the instructions mention, and the caller's identifiers.
    """
    instructions = task.user_scenario.instructions
    full_text = str(instructions).lower()
    for needed in needed_fields(domain, task):
        if needed.value.lower().lstrip("#") in full_text:
            yield needed

    known_info = instructions if isinstance(instructions, str) else instructions.known_info
    for kind, pattern in _IDENTIFIERS.items():
        for value in re.findall(pattern, known_info or ""):
            yield FieldValue(kind=kind, value=value)

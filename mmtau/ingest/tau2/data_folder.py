"""Finds τ²-bench's data folder, and loads a domain's official database and policy from it."""

import os
import tomllib
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from mmtau.domains.catalog import BUILT_IN, find_domain
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.policy import Policy
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json, read_text

DATA_VARIABLE = "TAU2_DATA_DIR"
WORKFLOW = "telecom-workflow"
"""τ²-bench's variant of the telecom domain, whose support policy is written as a workflow."""


@dataclass(frozen=True)
class Layout:
    """The names of one domain's files in the data folder."""

    folder: str
    database: tuple[str, ...] = ("db.json",)
    policy: tuple[str, ...] = ("policy.md",)
    """The policy's files: either one, or the main policy and then the technical support policy."""
    solo_policy: tuple[str, ...] = ()
    """The policy for an agent with no caller, where that differs."""


LAYOUTS = {
    "retail": Layout("retail"),
    "airline": Layout("airline"),
    "telecom": Layout(
        "telecom",
        ("db.toml", "user_db.toml"),
        ("main_policy.md", "tech_support_manual.md"),
        ("main_policy_solo.md", "tech_support_manual.md"),
    ),
    WORKFLOW: Layout(
        "telecom",
        ("db.toml", "user_db.toml"),
        ("main_policy.md", "tech_support_workflow.md"),
        ("main_policy_solo.md", "tech_support_workflow_solo.md"),
    ),
}


def domain_of(name: str) -> Domain:
    """Finds a domain by name. Unlike `find_domain`, it also accepts `telecom-workflow`."""
    if name.lower() == WORKFLOW:
        return replace(find_domain("telecom"), name=WORKFLOW)
    return find_domain(name)


def given_folder(data_dir: Path | None) -> Path | None:
    """The `domains` folder under `data_dir` or TAU2_DATA_DIR, or None if neither is set."""
    given = data_dir or os.environ.get(DATA_VARIABLE)
    if not given:
        return None
    root = user_path(given)
    source = "" if data_dir else f" (from {DATA_VARIABLE})"
    if not root.is_dir():
        raise InputError(f"{root}{source}: no such folder of τ²-bench data")
    for folder in (root / "data/tau2/domains", root / "tau2/domains", root / "domains", root):
        if any((folder / name).is_dir() for name in BUILT_IN):
            return folder
    raise InputError(
        f"{root}{source}: not a τ²-bench checkout, nor its data folder, nor its domains folder"
    )


def official_suite(name: str, domains_folder: Path, tasks: tuple[Task, ...]) -> Suite:
    """A suite of these tasks on their domain's official database and policies."""
    domain, layout = domain_of(name), LAYOUTS[name.lower()]
    folder = domains_folder / layout.folder
    files = tuple(folder / file for file in layout.database)
    modified_times = tuple(file.stat().st_mtime_ns for file in files if file.is_file())
    return Suite(
        domain,
        _load_database(layout.folder, files, modified_times),
        _read_policy(folder, layout.policy),
        tasks,
        solo_policy=_read_policy(folder, layout.solo_policy) if layout.solo_policy else None,
        settles_between_actions=False,
    )


@lru_cache(maxsize=len(BUILT_IN))
def _load_database(
    domain_name: str, files: tuple[Path, ...], modified_times: tuple[int, ...]
) -> State:
    """Loads an official database. It is cached, since an import reads many files of one domain.

    `modified_times` is only part of the cache's key, so that an edited file is read again.
    """
    tables: dict[str, Any] = {}
    for file in files:
        tables |= _read_tables(file)
    state_class = type(find_domain(domain_name).database(0))
    return validate(state_class, tables, files[0])


def _read_tables(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(read_text(path)) if path.suffix == ".toml" else read_json(path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error})") from error
    if not isinstance(tables, dict):
        raise InputError(f"{path}: not a τ²-bench database")
    return tables


def _read_policy(folder: Path, files: tuple[str, ...]) -> Policy:
    """Reads a policy. Two files are joined as τ²-bench joins them, each between tags."""
    texts = [read_text(folder / file) for file in files]
    if len(texts) > 1:
        tagged = zip(("main_policy", "tech_support_policy"), texts, strict=True)
        texts = [f"<{tag}>\n{text}\n</{tag}>" for tag, text in tagged]
    return Policy.from_markdown("\n".join(texts))

"""Finds a domain by name, and generates its tasks."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from mmtau.domains.data_versions import FIRST_DATA_VERSION, LATEST_DATA_VERSION
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.grading.verification import check_fact_kinds, check_ids, problems
from mmtau.domains.policy import Policy
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.plugins import describe_failure, is_plugin, load_plugin
from mmtau.inputs.settings import describe_unknown_name
from mmtau.seeds import fingerprint

BUILT_IN = ("telecom", "retail", "airline")
HARD = "hard"
GENERATED = ("builtin", HARD)
"""The values of `--tasks` for which tasks are generated from the seed."""
HARD_PREFIX = "hard-"
"""How the id of every hard task begins."""
MAX_TASKS = 10_000
"""The most tasks that one domain may be asked to generate."""


def find_domain(spec: str) -> Domain:
    """The built-in domain of this name, or a user's domain given as `file.py:name`."""
    if is_plugin(spec):
        own = _load_own_domain(spec)
        # A copy of a built-in domain may have other data, which the corrections wouldn't fit.
        return replace(own, corrections=None) if own.corrections else own
    if spec.lower() not in BUILT_IN:
        raise InputError(describe_unknown_name("domain", spec, BUILT_IN))
    domain: Domain = importlib.import_module(f"mmtau.domains.{spec.lower()}").DOMAIN
    return domain


def _load_own_domain(spec: str) -> Domain:
    """Loads a user's domain, and reports mistakes in it before any run starts."""
    domain = load_plugin(spec)
    if not isinstance(domain, Domain):
        raise InputError(f"{spec} is a {type(domain).__name__}, not a Domain")
    if not isinstance(domain.policy, Policy):
        raise InputError(f"{spec}: policy is a {type(domain.policy).__name__}, not a Policy")
    for name in ("agent_tools", "caller_tools", "backstage"):
        toolkit = getattr(domain, name)
        if not isinstance(toolkit, dict):
            raise InputError(f"{spec}: {name} is a {type(toolkit).__name__}, not a Toolkit")
    for name, tool in (domain.agent_tools | domain.caller_tools).items():
        with _reporting_mistakes(f"{spec}: the tool {name}"):
            # Build the tool's schema now, so that a bad type hint is reported before the run.
            _ = tool.spec
    return domain


@contextmanager
def _reporting_mistakes(what: str) -> Iterator[None]:
    """Turns an exception from a domain's code into a short `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from error
    except Exception as error:
        raise InputError(f"{what}: {describe_failure(error)}") from error


def check_task_count(count: int) -> None:
    """Raises `InputError` if `count` is more than `MAX_TASKS`."""
    if count > MAX_TASKS:
        raise InputError(f"the limit is {MAX_TASKS:,} generated tasks for a domain, not {count:,}")


def generate_suite(
    domain: Domain,
    seed: int,
    count: int | None = None,
    policy: Policy | None = None,
    *,
    hard: bool = False,
    data_version: int = LATEST_DATA_VERSION,
) -> Suite:
    """Generates the domain's first `count` tasks for a seed, and runs each to verify it.

    With `hard`, they are its hard tasks, on its hard database.
    """
    count = count or domain.default_task_count
    check_task_count(count)
    state = build_database(domain, seed, hard=hard, data_version=data_version)
    make_tasks = domain.hard_tasks if hard and domain.hard_tasks else domain.tasks
    suite = Suite(domain, state, policy or domain.policy, tasks=())
    tasks = []
    with _reporting_mistakes(f"the {domain.name} domain's tasks"):
        for task in islice(make_tasks(state, suite.policy, seed), count):
            if not isinstance(task, Task):
                raise InputError(f"one is a {type(task).__name__}, not a Task")
            tasks.append(task.model_copy(update={"database_seed": seed}))
    if not tasks:
        raise InputError(f"the domain {domain.name} made no tasks")
    if domain.corrections and data_version > FIRST_DATA_VERSION:
        corrected = [domain.corrections.task(state, task) for task in tasks]
        tasks = [task.model_copy(update={"data_version": data_version}) for task in corrected]
    if hard:
        tasks = _marked_as_hard(tasks, state)
    check_ids(tasks, domain.name)
    check_fact_kinds(tasks, domain.name)
    for task in tasks:
        if found := problems(suite, task):
            raise InputError(f"{domain.name} task {task.id} is not a fair test: {found[0]}")
    return replace(suite, tasks=tuple(tasks))


def build_database(domain: Domain, seed: int, *, hard: bool = False, data_version: int) -> State:
    """The domain's built-in database for a seed, or its hard one."""
    build = domain.hard_database if hard else domain.database
    if build is None:
        raise InputError(
            f"the {domain.name} domain has no hard tasks: its Domain has no hard_database"
        )
    with _reporting_mistakes(f"the {domain.name} domain's database"):
        state = build(seed)
        if not isinstance(state, State):
            raise InputError(f"it is a {type(state).__name__}, not a State")
    if domain.corrections and domain.corrections.database and data_version > FIRST_DATA_VERSION:
        return domain.corrections.database(state)
    return state


def database_digest(state: State) -> str:
    """A short digest of all that a database holds."""
    return fingerprint(state.model_dump_json())[:12]


def _marked_as_hard(tasks: list[Task], state: State) -> list[Task]:
    # A seed's hard database depends on Faker's lists of names. With its digest in each task, tasks
    # that were made from other lists are never taken for the same tasks.
    digest = database_digest(state)
    return [
        task.model_copy(update={"id": HARD_PREFIX + task.id, "hard_database": digest})
        for task in tasks
    ]

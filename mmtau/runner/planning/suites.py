"""Loads or generates the tasks that a config chooses, as one suite for each domain.

A *suite* is a domain's tasks, together with the database and the policy that they use.
"""

from dataclasses import replace
from itertools import cycle

from mmtau.call.backend.own_tools import check_argument_kinds
from mmtau.domains.catalog import (
    BUILT_IN,
    GENERATED,
    HARD,
    HARD_PREFIX,
    check_task_count,
    find_domain,
    generate_suite,
)
from mmtau.domains.domain import Domain, Suite
from mmtau.domains.scenarios.files import is_sheet
from mmtau.domains.scenarios.suite import load_sheet
from mmtau.errors import InputError
from mmtau.ingest.tau2.data_folder import WORKFLOW
from mmtau.ingest.tau2.official import load_suite
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import describe_unknown_name
from mmtau.runner.planning.config import Config, DryRunConfig


def choose_suites(config: Config) -> dict[str, Suite]:
    """The suites by domain name, cut down to the config's `task_id`, `tag` and `limit`.

    A domain that has none of the tasks asked for by id is left out.
    """
    suites: dict[str, Suite] = {}
    for spec in config.domain:
        suite = _whole_suite(spec, config)
        if suite.domain.name in suites:
            raise InputError(f"two domains are named '{suite.domain.name}'")
        suites[suite.domain.name] = suite

    _refuse_unknown_ids(config, suites)
    _refuse_unknown_tags(config, suites)
    if config.backend:
        every_task = [task for suite in suites.values() for task in suite.tasks]
        check_argument_kinds(config.backend, every_task)
    chosen = {}
    for name, suite in suites.items():
        tasks = suite.tasks
        if config.task_id:
            tasks = tuple(task for task in tasks if task.id in config.task_id)
        if config.tag:
            tasks = tuple(task for task in tasks if set(task.tags) & set(config.tag))
        if tasks:
            # `until_decided` draws its tasks from the whole suite, and applies the limit itself.
            limit = None if config.until_decided else config.limit
            chosen[name] = replace(suite, tasks=tasks[:limit])
    if not chosen:
        raise InputError(f"{config.tasks}: there are no tasks to run")
    return chosen


def _refuse_unknown_ids(config: Config, suites: dict[str, Suite]) -> None:
    known: list[str] = []
    for suite in suites.values():
        known += [task.id for task in suite.tasks]
    for task_id in config.task_id:
        if task_id in known:
            continue
        if task_id.startswith(HARD_PREFIX) and config.tasks == "builtin":
            raise InputError(f"'{task_id}' is the id of a hard task; add --tasks hard")
        # `dict.fromkeys` drops duplicates and keeps the order.
        raise InputError(describe_unknown_name("task", task_id, dict.fromkeys(known)))


def _refuse_unknown_tags(config: Config, suites: dict[str, Suite]) -> None:
    known = {tag for suite in suites.values() for task in suite.tasks for tag in task.tags}
    for tag in config.tag:
        if not known:
            raise InputError("--tag needs a sheet of scenarios with a 'tags' column")
        if tag not in known:
            raise InputError(describe_unknown_name("tag", tag, sorted(known)))


def _sheet_suite(spec: str, config: Config) -> Suite:
    if config.split or config.tau2_data:
        raise InputError("a sheet takes neither --split nor --tau2-data; choose rows with --tag")
    policy_file = user_path(config.policy_file) if config.policy_file else None
    return load_sheet(user_path(config.tasks), spec, policy_file, config.seed, config.data_version)


def _whole_suite(spec: str, config: Config) -> Suite:
    """Loads or generates one domain's suite, before `task_id` and `limit` filter it."""
    if is_sheet(config.tasks):
        return _sheet_suite(spec, config)
    if config.policy_file:
        raise InputError("--policy-file is for a sheet of scenarios; a domain has its own policy")
    if config.tasks not in GENERATED:
        return load_suite(spec, config.tasks, config.tau2_data, config.split, config.seed)
    hard = config.tasks == HARD
    if config.split:
        kind = "hard" if hard else "built-in"
        raise InputError(f"{kind} tasks have no splits; use --split with --tasks tau2")
    if hard and (config.tau2_data or spec.lower() == WORKFLOW):
        raise InputError(
            "τ²-bench's official data has no hard tasks: they are generated for mmtau's own "
            f"databases. Use --tasks hard with {', '.join(BUILT_IN)}, and without --tau2-data"
        )
    domain = find_domain(spec)
    count = config.most_tasks
    if isinstance(config, DryRunConfig) and spec.lower() in BUILT_IN and not config.task_id:
        return _dry_run_suite(domain, config.seed, count or domain.default_task_count, hard)
    if config.task_id:
        # Generate at least the default number, since the requested ids may lie beyond `limit`.
        count = max(count or 0, domain.default_task_count)
    return generate_suite(domain, config.seed, count, hard=hard, data_version=config.data_version)


def _dry_run_suite(domain: Domain, seed: int, count: int, hard: bool) -> Suite:
    """Builds a suite of `count` tasks for a dry run, by repeating the first tasks.

    This is faster than generating them all, and gives the same estimates: a built-in generator can
    always produce `count` tasks, and its later tasks are of the same kinds as its first ones.
    """
    check_task_count(count)
    suite = generate_suite(domain, seed, min(count, domain.default_task_count), hard=hard)
    copies = [
        task.model_copy(update={"id": f"copy-{number}"})
        for number, task in zip(range(len(suite.tasks), count), cycle(suite.tasks))
    ]
    return replace(suite, tasks=(*suite.tasks, *copies))

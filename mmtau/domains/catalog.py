"""Domains by name, and their generated tasks."""

import importlib
from dataclasses import replace
from itertools import islice

from mmtau.domains.domain import Domain, Suite
from mmtau.domains.policy import Policy
from mmtau.domains.verification import check_ids, problems
from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin, load_plugin
from mmtau.inputs.settings import unknown

BUILT_IN = ("telecom", "retail", "airline")


def find_domain(spec: str) -> Domain:
    if is_plugin(spec):
        domain = load_plugin(spec)
    elif spec.lower() in BUILT_IN:
        domain = importlib.import_module(f"mmtau.domains.{spec.lower()}").DOMAIN
    else:
        raise InputError(unknown("domain", spec, BUILT_IN))
    if not isinstance(domain, Domain):
        raise InputError(f"{spec} is a {type(domain).__name__}, not a Domain")
    return domain


def generate_suite(
    domain: Domain, seed: int, count: int | None = None, policy: Policy | None = None
) -> Suite:
    """The domain's first `count` tasks for this seed, each verified by running it."""
    suite = Suite(domain, domain.database(seed), policy or domain.policy, tasks=())
    made = domain.tasks(suite.state, suite.policy, seed)
    tasks = tuple(
        task.model_copy(update={"database_seed": seed})
        for task in islice(made, count or domain.default_task_count)
    )
    if not tasks:
        raise InputError(f"the domain {domain.name} made no tasks")
    check_ids(tasks, domain.name)
    for task in tasks:
        if found := problems(suite, task):
            raise InputError(f"{domain.name} task {task.id} is no fair test: {found[0]}")
    return replace(suite, tasks=tasks)

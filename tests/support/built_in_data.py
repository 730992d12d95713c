"""Lets the tests' runs share the built-in databases and tasks, which nothing ever changes.

Hard tasks and users' domains are generated anew each time. So are the tasks of a test that calls
`generate_suite` itself, and the database of one that calls `Domain.database`.
"""

from contextlib import contextmanager
from functools import lru_cache

import pytest

from mmtau.domains import catalog
from mmtau.domains.scenarios import suite as sheets
from mmtau.ingest.tau2 import official
from mmtau.runner.planning import suites


@contextmanager
def generated_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(suites, "generate_suite", _remembering(catalog.generate_suite))
        build_database = _remembering(catalog.build_database)
        for module in (catalog, official, sheets):
            patch.setattr(module, "build_database", build_database)
        yield


def _remembering(generate):
    @lru_cache(maxsize=32)
    def for_built_in(name, *arguments, **options):
        return generate(catalog.find_domain(name), *arguments, **options)

    def for_any(domain, *arguments, hard=False, **options):
        is_built_in = domain.name in catalog.BUILT_IN and domain is catalog.find_domain(domain.name)
        if is_built_in and not hard:
            return for_built_in(domain.name, *arguments, **options)
        return generate(domain, *arguments, hard=hard, **options)

    return for_any

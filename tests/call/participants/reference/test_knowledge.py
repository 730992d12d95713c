"""The reference pair knows nothing of how tasks and databases are generated."""

import ast
import importlib
from pathlib import Path

import pytest

from mmtau.call.participants import reference
from tests.support.reference_calls import call, suite_of

FOLDER = Path(reference.__file__).parent
RECORDS = {
    "mmtau.domains.airline.bookings",
    "mmtau.domains.retail.store",
    "mmtau.domains.telecom.accounts",
}
"""The modules that define the types of tool results."""
GOALS = {
    "mmtau.domains.airline.goal",
    "mmtau.domains.retail.goal",
    "mmtau.domains.telecom.goal",
    "mmtau.domains.people",
}
"""The modules that define the types of a caller's goal."""
SOURCES = ("mmtau", "faker")
"""The packages from which generated names could be learned."""
GENERAL = (
    "fields",
    "records",
    "errors",
    "seeds",
    "inputs",
    "call.context",
    "call.caller_habits.questions",
    "call.participants.reference",
)


def forbidden_imports(source, shapes):
    """From the modules in `shapes` it may import types, but no table, constant or function."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names if alias.name.startswith(SOURCES)]
        elif isinstance(node, ast.ImportFrom) and node.module.startswith(SOURCES):
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                value = getattr(importlib.import_module(node.module), alias.name, None)
                is_type = isinstance(value, type) or hasattr(value, "__args__")
                is_general = name.removeprefix("mmtau.").startswith(GENERAL)
                if not is_general and not (node.module in shapes and is_type):
                    found.append(name)
    return found


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.py")), ids=lambda path: str(path.relative_to(FOLDER))
)
def test_it_takes_only_the_shapes_of_records_from_the_domains(path):
    shapes = GOALS if path.name.startswith("caller") else RECORDS
    assert forbidden_imports(path.read_text(encoding="utf-8"), shapes) == []


@pytest.mark.parametrize(
    "source",
    [
        "from mmtau.domains.people import CITIES",
        "from mmtau.domains.telecom.accounts import TODAY",
        "from mmtau.domains.retail import generator",
        "import mmtau.domains.people",
        "from mmtau.domains.hard.homophones import homophone_names",
        "import faker",
        "from faker.providers.person import en_US",
    ],
)
def test_a_table_a_constant_or_a_generator_would_be_noticed(source):
    assert forbidden_imports(source, RECORDS | GOALS)


def test_the_agent_takes_the_date_from_its_policy():
    suite = suite_of("telecom")
    task = next(t for t in suite.tasks if any(a.name == "resume_line" for a in t.actions))
    years_later = suite.policy.markdown().replace("Today is 2025", "Today is 2035")
    assert call(suite, task).used("resume_line")
    assert not call(suite, task, policy=years_later).used("resume_line")

"""The `Exam` model and its parts, which are stored in the examiner's folder as exam.json.

An exam is everything that the examiner knows about one test of a developer: the true policy, the
API's defects (deliberate flaws) and the tasks to score. The developer gets only the "kit", a folder
of business documents ("records") and sample data generated from the exam.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

from mmtau.construction.api.defects import Defects
from mmtau.construction.exam.business import Business, load_business
from mmtau.construction.exam.terms import Terms
from mmtau.domains.catalog import find_domain
from mmtau.domains.domain import Suite
from mmtau.domains.policy import Policy, Value
from mmtau.domains.state import State
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.settings import validate
from mmtau.inputs.text import read_json
from mmtau.report.files import write_file
from mmtau.seeds import fingerprint

FILE_NAME = "exam.json"

Medium = Literal["brief", "handbook", "email", "call", "spreadsheet", "flowchart", "meeting"]
"""A kind of record. The brief is the kit's README."""


class Statement(BaseModel, frozen=True, serialize_by_alias=True):
    """What a record says about one rule."""

    rule: str
    heading: str
    passages: tuple[str, ...]
    status: Literal["current", "outdated", "hint"] = Field(
        default="current",
        validation_alias=AliasChoices("standing", "status"),
        serialization_alias="standing",
    )
    """Whether the statement gives the current rule, an old version, or only a hint.

    A hint shows that there is a rule to ask about, but not what the rule says. exam.json calls this
    field `standing`.
    """


class Record(BaseModel, frozen=True):
    """One of the business's documents in the kit, such as an email or the handbook."""

    medium: Medium
    path: str
    """The document's path, relative to the kit's folder."""
    date: dt.date
    statements: tuple[Statement, ...]


class TaskSet(BaseModel, frozen=True):
    """Some tasks, and the seed of the database that they run on."""

    database_seed: int
    database: str
    """The database's fingerprint, used to check that the seed still gives the same database."""
    tasks: tuple[Task, ...]


class Exam(BaseModel, frozen=True):
    """Everything needed to write a kit, serve its developer, and score their agent."""

    domain: str
    seed: int
    terms: Terms
    """The allowed models, the budget and the developer's limits."""
    values: dict[str, Value]
    """The policy's limits, fees and time windows."""
    rules: dict[str, str]
    """The true text of each rule, by id."""
    withheld: tuple[str, ...]
    """The rules that are in no record. The developer must ask about them."""
    records: tuple[Record, ...]
    defects: Defects
    inherited_bugs: tuple[str, ...]
    """The bugs that are planted in the starter agent."""
    held_out: TaskSet
    """The tasks that are scored."""
    samples: TaskSet
    """The tasks that the developer sees. They have their own database, the kit's sample data."""

    @property
    def business(self) -> Business:
        return load_business(self.domain)

    @cached_property
    def policy(self) -> Policy:
        return replace(find_domain(self.domain).policy, values=self.values)

    def suite(self, tasks: TaskSet) -> Suite:
        """Returns the tasks with their database and the exam's policy, ready to run."""
        state, database = seeded_database(self.domain, tasks.database_seed)
        if rule_texts(self.policy) != self.rules or database != tasks.database:
            raise InputError(f"the {self.domain} domain has changed since this kit was made")
        return Suite(find_domain(self.domain), state, self.policy, tasks.tasks)

    def statements(self) -> Iterator[tuple[Record, Statement]]:
        """Yields every statement, with the record that it is in."""
        for record in self.records:
            for statement in record.statements:
                yield record, statement

    def outdated_records(self, rule: str) -> list[Record]:
        """The records that give an old version of the rule."""
        return [
            record
            for record, statement in self.statements()
            if statement.rule == rule and statement.status == "outdated"
        ]

    def save(self, folder: Path) -> None:
        write_file(folder / FILE_NAME, [self.model_dump_json(indent=1)])


@lru_cache(maxsize=8)
def seeded_database(domain: str, seed: int) -> tuple[State, str]:
    """Returns the domain's database for a seed, and its fingerprint."""
    state = find_domain(domain).database(seed)
    return state, fingerprint(state.model_dump_json())


def rule_texts(policy: Policy) -> dict[str, str]:
    """The text of each rule, by id, with the policy's values filled in."""
    return {rule.id: policy.wording(rule) for rule in policy.rules}


def load_exam(folder: Path) -> Exam:
    """Reads the exam from an examiner's folder."""
    path = folder / FILE_NAME
    if not path.is_file():
        cause = f"it has no {FILE_NAME}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not an examiner's folder: {cause}")
    return validate(Exam, read_json(path), path)

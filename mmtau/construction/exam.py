"""All that the examiner knows and the developer mustn't, and the folder that keeps it."""

import datetime as dt
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from mmtau.construction.api.defects import Defects
from mmtau.construction.business import Business, load_business
from mmtau.construction.terms import Terms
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


class Statement(BaseModel, frozen=True):
    """What a record says of one rule."""

    rule: str
    heading: str
    passages: tuple[str, ...]
    standing: Literal["current", "outdated", "hint"] = "current"
    """A hint shows that there is something to ask about, and no more."""


class Record(BaseModel, frozen=True):
    medium: Medium
    path: str
    """Within the kit."""
    date: dt.date
    statements: tuple[Statement, ...]


class TaskSet(BaseModel, frozen=True):
    database_seed: int
    database: str
    """A fingerprint."""
    tasks: tuple[Task, ...]


class Exam(BaseModel, frozen=True):
    domain: str
    seed: int
    terms: Terms
    values: dict[str, Value]
    rules: dict[str, str]
    """The true policy, by id."""
    withheld: tuple[str, ...]
    records: tuple[Record, ...]
    defects: Defects
    inherited_bugs: tuple[str, ...]
    held_out: TaskSet
    samples: TaskSet
    """On a database of their own, which is the kit's sample data."""

    @property
    def business(self) -> Business:
        return load_business(self.domain)

    @cached_property
    def policy(self) -> Policy:
        return replace(find_domain(self.domain).policy, values=self.values)

    def suite(self, chosen: TaskSet) -> Suite:
        state, database = seeded_database(self.domain, chosen.database_seed)
        if (wordings(self.policy), database) != (self.rules, chosen.database):
            raise InputError(f"the {self.domain} domain has changed since this kit was made")
        return Suite(find_domain(self.domain), state, self.policy, chosen.tasks)

    def outdated(self, rule: str) -> list[Record]:
        """The records that contradict the rule."""
        return [
            record
            for record in self.records
            if any(s.rule == rule and s.standing == "outdated" for s in record.statements)
        ]

    def save(self, folder: Path) -> None:
        write_file(folder / FILE_NAME, [self.model_dump_json(indent=1)])


@lru_cache(maxsize=8)
def seeded_database(domain: str, seed: int) -> tuple[State, str]:
    """With its fingerprint."""
    state = find_domain(domain).database(seed)
    return state, fingerprint(state.model_dump_json())


def wordings(policy: Policy) -> dict[str, str]:
    return {rule.id: policy.wording(rule) for rule in policy.rules}


def load_exam(folder: Path) -> Exam:
    if not (path := folder / FILE_NAME).is_file():
        cause = f"it has no {FILE_NAME}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not an examiner's folder: {cause}")
    return validate(Exam, read_json(path), path)

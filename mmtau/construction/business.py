"""A domain as a business: how its records put the rules, and where its API may be defective."""

import datetime as dt
from functools import cache
from pathlib import Path

from mmtau.construction.api.defects import Defect, DefectName
from mmtau.domains.catalog import BUILT_IN
from mmtau.domains.policy import Value
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, read_settings, unknown


class Lore(Settings):
    """One rule as people speak of it. `{name}` stands for one of the policy's values."""

    topic: str
    about: str | None = None
    """A full-text query that a question must match to be about this rule."""
    call: tuple[str, ...] = ()
    """A customer and an agent in turn. The first line gives nothing away."""
    flowchart: tuple[str, str] | None = None
    """A question, and what to do on a yes."""
    spreadsheet: tuple[tuple[str, str, str, str], ...] = ()
    """Rows of item, figure, unit and note."""
    meeting: str | None = None
    formerly: str | None = None
    """What an outdated record says, where that is more than another value."""
    marks: frozenset[str] = frozenset()
    """The rule decides a task that has all of these faults, or is refused under it."""
    unless: frozenset[str] = frozenset()
    """Faults that settle a task before the rule is reached."""
    touches: frozenset[str] = frozenset()
    """Further faults whose solutions could give the rule away."""


class Business(Settings):
    name: str
    today: dt.date
    values: dict[str, tuple[Value, ...]]
    """What the seed chooses from."""
    brief: tuple[str, ...]
    """Rules that hold only today, and so belong in no older record."""
    withhold: tuple[tuple[str, ...], ...]
    """One rule of each group is in no record."""
    rules: dict[str, Lore]
    """A rule that isn't here is in the handbook."""
    defects: dict[DefectName, tuple[Defect, ...]]
    """The forms that each may take."""

    def decides(self, rule: str, task: Task) -> bool:
        """Whether an agent that has never heard of the rule fails the task."""
        lore, faults = self.rules[rule], set(task.faults)
        refused_under = (task.description and task.description.relevant_policies) or ""
        marked = bool(lore.marks) and lore.marks <= faults and not lore.unless & faults
        return marked or rule in refused_under.split(", ")

    def betrays(self, rule: str, task: Task) -> bool:
        return self.decides(rule, task) or bool(self.rules[rule].touches & set(task.faults))


@cache
def load_business(domain: str) -> Business:
    if domain not in BUILT_IN:
        raise InputError(unknown("domain", domain, BUILT_IN))
    return read_settings(Business, Path(__file__).with_name("businesses") / f"{domain}.yaml")

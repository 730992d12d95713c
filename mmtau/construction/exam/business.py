"""Reads businesses/DOMAIN.yaml, which presents a domain as a business.

The file says how each kind of record words the policy's rules, which rules may be withheld (left
out of every record), and where the API may have defects.
"""

import datetime as dt
from functools import cache
from pathlib import Path

from mmtau.construction.api.defects import Defect, DefectName
from mmtau.domains.catalog import BUILT_IN
from mmtau.domains.policy import Value
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, read_settings, unknown


class RuleDescription(Settings):
    """How the records word one rule, and which tasks depend on it.

    In the texts, `{name}` stands for one of the policy's values.
    """

    topic: str
    query: str | None = None
    """A full-text query that a question must match to be about this rule."""
    call: tuple[str, ...] = ()
    """Turns of a customer and an agent. The first one doesn't reveal the rule."""
    flowchart: tuple[str, str] | None = None
    """A question, and what to do if the answer is yes."""
    spreadsheet: tuple[tuple[str, str, str, str], ...] = ()
    """Rows of item, figure, unit and note."""
    meeting: str | None = None
    former_text: str | None = None
    """What an outdated record says, if it differs by more than a value."""
    faults: frozenset[str] = frozenset()
    """The rule decides a task that has all of these faults."""
    unless_faults: frozenset[str] = frozenset()
    """The rule doesn't decide a task with any of these, which ends before the rule applies."""
    revealing_faults: frozenset[str] = frozenset()
    """Other faults whose solutions could reveal the rule."""


class Business(Settings):
    """The contents of one file in businesses/."""

    name: str
    today: dt.date
    values: dict[str, tuple[Value, ...]]
    """For each of the policy's values, such as a fee, the choices that the seed picks from."""
    brief: tuple[str, ...]
    """The rules that go in the kit's README. They hold only today, so no older record has them."""
    withhold: tuple[tuple[str, ...], ...]
    """Groups of rules. The seed picks one rule of each group to leave out of every record."""
    rules: dict[str, RuleDescription]
    """By rule id. A rule that isn't listed goes in the handbook."""
    defects: dict[DefectName, tuple[Defect, ...]]
    """For each defect, the variants that the seed picks from."""

    def decides(self, rule: str, task: Task) -> bool:
        """Whether an agent that doesn't know the rule fails the task."""
        description, faults = self.rules[rule], set(task.faults)
        has_faults = bool(description.faults) and description.faults <= faults
        if has_faults and not description.unless_faults & faults:
            return True
        # A task whose request must be refused names the rules that forbid it.
        if task.description and task.description.relevant_policies:
            return rule in task.description.relevant_policies.split(", ")
        return False

    def reveals(self, rule: str, task: Task) -> bool:
        """Whether the rule could be worked out from the task's solution."""
        has_revealing_fault = bool(self.rules[rule].revealing_faults & set(task.faults))
        return self.decides(rule, task) or has_revealing_fault


@cache
def load_business(domain: str) -> Business:
    if domain not in BUILT_IN:
        raise InputError(unknown("domain", domain, BUILT_IN))
    return read_settings(Business, Path(__file__).with_name("businesses") / f"{domain}.yaml")

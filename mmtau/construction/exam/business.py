"""Reads businesses/DOMAIN.yaml, which describes a domain as a business.

The developer learns the policy from "records": business documents such as emails and call
transcripts. The file says how each kind of record words the policy's rules, which rules may be
withheld (left out of every record), and where the API may have defects (deliberate flaws).

A task's "faults" are the problems set up for the agent to fix, such as mobile data being off.
"""

import datetime as dt
from functools import cache
from pathlib import Path

from mmtau.construction.api.defects import Defect, DefectName
from mmtau.domains.catalog import BUILT_IN
from mmtau.domains.policy import Value
from mmtau.domains.tasks import Task
from mmtau.errors import InputError
from mmtau.inputs.settings import Settings, describe_unknown_name, read_settings


class RuleDescription(Settings):
    """How the records word one rule, and which tasks depend on it.

    In the texts, `{name}` is a placeholder for one of the policy's values.
    """

    topic: str
    query: str | None = None
    """A full-text query that a question must match to be about this rule."""
    call: tuple[str, ...] = ()
    """The rule as alternating customer and agent turns. The first turn doesn't reveal the rule."""
    flowchart: tuple[str, str] | None = None
    """The rule as a flowchart step: a question, and what to do if the answer is yes."""
    spreadsheet: tuple[tuple[str, str, str, str], ...] = ()
    """The rule as spreadsheet rows, each with an item, a figure, a unit and a note."""
    meeting: str | None = None
    """The rule as the manager says it in the recorded meeting."""
    former_text: str | None = None
    """What an outdated record says, if it differs by more than a value."""
    faults: frozenset[str] = frozenset()
    """A task depends on the rule if it has all of these faults."""
    unless_faults: frozenset[str] = frozenset()
    """A task with any of these faults ends before the rule applies, so doesn't depend on it."""
    revealing_faults: frozenset[str] = frozenset()
    """Other faults whose solutions could reveal the rule."""


class Business(Settings):
    """The contents of one file in businesses/."""

    name: str
    today: dt.date
    values: dict[str, tuple[Value, ...]]
    """For each of the policy's values, such as a fee, the choices that the seed picks from."""
    brief: tuple[str, ...]
    """The ids of rules that go in the kit's README. They apply only today, so are in no record."""
    withhold: tuple[tuple[str, ...], ...]
    """Groups of rules. The seed picks one rule of each group to leave out of every record."""
    rules: dict[str, RuleDescription]
    """Each rule's description, by rule id. A rule that isn't listed goes in the handbook."""
    defects: dict[DefectName, tuple[Defect, ...]]
    """For each defect, the variants that the seed picks from."""

    def decides(self, rule: str, task: Task) -> bool:
        """Returns True if an agent that doesn't know the rule would fail the task."""
        description, faults = self.rules[rule], set(task.faults)
        has_faults = bool(description.faults) and description.faults <= faults
        if has_faults and not description.unless_faults & faults:
            return True
        # A task whose request must be refused names the rules that forbid it.
        if task.description and task.description.relevant_policies:
            return rule in task.description.relevant_policies.split(", ")
        return False

    def reveals(self, rule: str, task: Task) -> bool:
        """Returns True if the rule could be worked out from the task's solution."""
        has_revealing_fault = bool(self.rules[rule].revealing_faults & set(task.faults))
        return self.decides(rule, task) or has_revealing_fault


@cache
def load_business(domain: str) -> Business:
    if domain not in BUILT_IN:
        raise InputError(describe_unknown_name("domain", domain, BUILT_IN))
    return read_settings(Business, Path(__file__).with_name("businesses") / f"{domain}.yaml")

"""Turns the rows of a sheet into tasks."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from typing import TypeVar

from anyascii import anyascii

from mmtau.domains.scenarios import cells, conversions
from mmtau.domains.scenarios.columns import CHECKS, KNOWS
from mmtau.domains.scenarios.files import Entry, Row
from mmtau.domains.scenarios.problems import Problems
from mmtau.domains.scenarios.row import CallerScript, Expectation, Known, SheetRow
from mmtau.domains.tasks import Criteria, Instructions, Scenario, Task
from mmtau.domains.tools import Toolkit
from mmtau.errors import InputError
from mmtau.inputs.settings import describe_unknown_name
from mmtau.records import FieldValue
from mmtau.seeds import fingerprint

T = TypeVar("T")

_WORDS_IN_AN_ID = 4
_HOW_TO_ANSWER = {
    True: "If the agent asks whether to go ahead, say yes.",
    False: "If the agent asks whether to go ahead, say no, and keep to that.",
    None: "",
}


def read_tasks(rows: Sequence[Row], tools: Toolkit, problems: Problems) -> list[Task]:
    """A task for each row that has a goal. `tools` are the domain's, if it has any."""
    tasks = []
    first_with_id: dict[str, str] = {}
    facts_by_column: dict[str, list[Entry]] = defaultdict(list)
    for row in rows:
        for entry in row.entries:
            conversions.check_any_cell(entry, problems)
            if entry.column.role == KNOWS:
                facts_by_column[entry.column.name].append(entry)
        task = _RowReader(row, tools, problems).task()
        if task is None:
            continue
        if task.id in first_with_id:
            problems.add(row.where, f"it has the same id as {first_with_id[task.id]}: '{task.id}'")
        first_with_id.setdefault(task.id, row.where)
        tasks.append(task)
    for entries in facts_by_column.values():
        conversions.check_facts(entries, problems)
    return tasks


class _RowReader:
    """Reads one row, and adds what is wrong with it to the sheet's problems."""

    def __init__(self, row: Row, tools: Toolkit, problems: Problems) -> None:
        self._row, self._tools, self._problems = row, tools, problems

    def task(self) -> Task | None:
        script = CallerScript(
            requests=tuple(self._items("goal", str)),
            knows=self._knows(),
            agrees=next(iter(self._items("agrees", cells.read_yes_or_no)), None),
        )
        expectations = self._expectations(script.knows)
        tags = {tag for line in self._items("tags", cells.read_tags) for tag in line}
        if not script.requests:
            if not any(len(each.cell.text) > cells.MAX_CHARACTERS for each in self._cells("goal")):
                self._problems.add(f"{self._row.where}, column 'goal'", "it is empty")
            return None
        facts = [FieldValue(kind=known.kind, value=known.value) for known in script.knows]
        return Task(
            id=" ".join(self._items("id", str)) or _id_from_content(script, expectations),
            user_scenario=Scenario(instructions=_instructions(script)),
            evaluation_criteria=_criteria_for_grader(expectations),
            facts=tuple(dict.fromkeys(facts)),
            goal=script.model_dump(mode="json"),
            sheet_row=SheetRow(
                knows=script.knows, expectations=expectations, tags=tuple(sorted(tags))
            ),
        )

    def _cells(self, role: str) -> list[Entry]:
        return [entry for entry in self._row.entries if entry.column.role == role]

    def _items(self, role: str, read: Callable[[str], T]) -> list[T]:
        return [item for entry in self._cells(role) for item in self._read_cell(entry, read)]

    def _read_cell(self, entry: Entry, read: Callable[[str], T]) -> list[T]:
        if entry.cell.problem:
            return []
        try:
            return [read(item) for item in cells.items_in(entry.cell.text)]
        except InputError as error:
            self._problems.add(entry.where, error)
            return []

    def _knows(self) -> tuple[Known, ...]:
        knows = []
        for entry in self._cells(KNOWS):
            knows += self._read_cell(entry, partial(cells.read_fact, entry.column.name))
        # Sorted, so that moving a column doesn't change the task.
        return tuple(sorted(knows, key=lambda known: known.name))

    def _expectations(self, knows: Sequence[Known]) -> tuple[Expectation, ...]:
        found: list[Expectation] = []
        for column in CHECKS:
            for entry in self._cells(column):
                for expectation in self._read_cell(entry, partial(cells.read_expectation, column)):
                    self._check(entry.where, expectation, found, knows)
                    found.append(expectation)
        return tuple(found)

    def _check(
        self, where: str, item: Expectation, earlier: Sequence[Expectation], knows: Sequence[Known]
    ) -> None:
        opposite = item.column.replace("must not", "must")
        required = [each.text.lower() for each in earlier if each.column == opposite]
        if item.forbids and item.text.lower() in required:
            self._problems.add(where, f"{item.text!r} is under '{opposite}' too")
        if item.column == "must not say" and re.search(r"[^\W\d], |;", item.text):
            self._problems.warn(where, "read as one phrase; put each phrase on a line of its own")
        for value in item.arguments.values():
            for known in knows:
                if value != known.value and value.lstrip("0") == known.value:
                    problem = f"it has {value}, but 'knows {known.label}' has lost its zeros"
                    self._problems.add(where, problem)
        if item.tool and self._tools:
            self._check_against_domain(where, item)

    def _check_against_domain(self, where: str, item: Expectation) -> None:
        if tool := self._tools.get(item.tool):
            parameters = tool.spec.parameters.get("properties", {})
            for name in item.arguments:
                if name not in parameters:
                    self._problems.add(where, describe_unknown_name("argument", name, parameters))
        elif get_close_matches(item.tool.lower(), self._tools, cutoff=0.8):
            self._problems.add(where, describe_unknown_name("tool", item.tool, self._tools))
        else:
            # The agent may have it in a backend of its own.
            self._problems.warn(where, f"the domain has no tool '{item.tool}'")


def _id_from_content(script: CallerScript, expectations: Sequence[Expectation]) -> str:
    """An id such as "refill-my-lisinopril-3fa9c1", which doesn't depend on the row's place."""
    words = re.findall(r"[a-z0-9]+", anyascii(script.requests[0]).lower().replace("'", ""))
    content = [part.model_dump_json() for part in (script, *expectations)]
    return "-".join([*words[:_WORDS_IN_AN_ID], fingerprint(*content)[:6]])


def _instructions(script: CallerScript) -> Instructions:
    """What a model that plays the caller is told. It never sees what is checked."""
    facts = [f"Your {known.label}: {known.value}" for known in script.knows]
    return Instructions(
        reason_for_call="\n".join(script.requests),
        known_info="\n".join(facts) or None,
        task_instructions=_HOW_TO_ANSWER[script.agrees],
    )


def _criteria_for_grader(expectations: Sequence[Expectation]) -> Criteria | None:
    assertions = tuple(each.assertion for each in expectations if each.about == "conduct")
    if not assertions:
        return None
    return Criteria(nl_assertions=assertions, reward_basis=("NL_ASSERTION",))

"""Builds the files of a kit, in memory.

The kit is the folder that the developer gets. It has the business's documents ("records"), the API
description, sample data and tasks, the allowed models (the "menu") and a starter agent.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jinja2

from mmtau.audio.speech import Speech
from mmtau.construction.api.openapi import describe
from mmtau.construction.exam.definition import Exam, Medium, Record
from mmtau.construction.kit import starter
from mmtau.construction.kit.records import calls, emails, flowchart, handbook, meeting, spreadsheet
from mmtau.construction.server.gateway import MAX_BUDGETS_PER_CONVERSATION, MAX_CONCURRENT_REQUESTS
from mmtau.domains.state import State, Table
from mmtau.domains.tasks import SPEAKERS, Task

_WRITERS: dict[Medium, Callable[[Record, str], bytes]] = {
    "handbook": handbook.write,
    "email": emails.write,
    "call": calls.write,
    "spreadsheet": spreadsheet.write,
    "flowchart": flowchart.write,
}


async def kit_files(exam: Exam, speech: Speech) -> dict[str, bytes]:
    """Returns the contents of every file in the kit, by relative path."""
    files = {path: text.encode() for path, text in _text_files(exam)}
    for record in exam.records:
        if record.medium == "meeting":
            files[record.path] = await meeting.write(record, speech)
        elif record.medium != "brief":
            files[record.path] = _WRITERS[record.medium](record, exam.business.name)
    return files


def table_rows(state: State) -> dict[str, list[str]]:
    """The rows of each table in the database, as JSON strings."""
    tables = {}
    for name, part in state:
        if isinstance(part, Table):
            tables[name] = [row.model_dump_json() for row in part.scan()]
    return tables


def _text_files(exam: Exam) -> Iterator[tuple[str, str]]:
    """Yields the path and text of each file that isn't one of the business's records."""
    terms = exam.terms
    prices = {name: model.price.model_dump() for name, model in terms.menu.items()}
    yield "README.md", _brief(exam)
    yield "openapi.json", _json(describe(exam.domain))
    yield "menu.json", _json({"models": prices} | terms.model_dump(exclude={"menu", "samples"}))
    yield "samples.json", _json([_sample(task) for task in exam.samples.tasks])
    for name, lines in table_rows(exam.suite(exam.samples).state).items():
        yield f"data/{name}.jsonl", "".join(f"{line}\n" for line in lines)
    yield "agent/agent.py", starter.program(exam.inherited_bugs)
    yield "agent/prompt.md", starter.prompt(exam.business.name, _inherited_rules(exam))


def _brief(exam: Exam) -> str:
    """The kit's README."""
    source = Path(__file__).with_name("brief.md.jinja").read_text("utf-8")
    template: jinja2.Template = jinja2.Template(
        source, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    return template.render(
        business=exam.business.name,
        passages=_passages(exam, "brief"),
        terms=exam.terms,
        model=next(iter(exam.terms.menu)),
        overspending=MAX_BUDGETS_PER_CONVERSATION,
        at_once=MAX_CONCURRENT_REQUESTS,
        inherited=bool(exam.inherited_bugs),
    )


def _inherited_rules(exam: Exam) -> list[str]:
    """Returns the rules for the starter agent's prompt.

    With `--inherited`, these are the handbook's rules, even the outdated ones. Otherwise there are
    none.
    """
    return _passages(exam, "handbook") if exam.inherited_bugs else []


def _passages(exam: Exam, medium: Medium) -> list[str]:
    passages: list[str] = []
    for record, statement in exam.statements():
        if record.medium == medium:
            passages += statement.passages
    return passages


def _sample(task: Task) -> dict[str, Any]:
    """What the developer sees of a sample task. Its notes, faults and seed are left out."""
    criteria = task.evaluation_criteria
    must_be_told = criteria.communicate_info if criteria else None
    return {
        "id": task.id,
        "caller": str(task.user_scenario.instructions),
        "solution": [
            {"by": SPEAKERS[step.requestor], "operation": step.name, "arguments": step.arguments}
            for step in task.actions
        ],
        "must_be_told": must_be_told or [],
    }


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"

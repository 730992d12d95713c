"""Writes the kit: all that the developer gets, and nothing else."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jinja2

from mmtau.audio.speech import Speech
from mmtau.construction import starter
from mmtau.construction.api.description import describe
from mmtau.construction.exam import Exam, Medium, Record
from mmtau.construction.gateway import AT_ONCE, OVERSPENDING
from mmtau.construction.records import calls, emails, flowchart, handbook, meeting, spreadsheet
from mmtau.domains.state import State, Table
from mmtau.domains.tasks import SPEAKERS, Task
from mmtau.errors import InputError

_WRITERS: dict[Medium, Callable[[Record, str], bytes]] = {
    "handbook": handbook.write,
    "email": emails.write,
    "call": calls.write,
    "spreadsheet": spreadsheet.write,
    "flowchart": flowchart.write,
}


def check_folders(kit: Path, examiner: Path) -> None:
    """An exam that was overwritten would forget its questions, and a kit could keep old files."""
    first, second = kit.resolve(), examiner.resolve()
    if first.is_relative_to(second) or second.is_relative_to(first):
        raise InputError("the kit and the examiner's folder must lie apart, neither in the other")
    for folder in (kit, examiner):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is in use; name a new or empty folder")


async def kit_files(exam: Exam, speech: Speech) -> dict[str, bytes]:
    """By path within the kit."""
    files = {path: text.encode() for path, text in _materials(exam)}
    for record in exam.records:
        if record.medium == "meeting":
            files[record.path] = await meeting.write(record, speech)
        elif record.medium != "brief":
            files[record.path] = _WRITERS[record.medium](record, exam.business.name)
    return files


def write_kit(files: dict[str, bytes], folder: Path) -> None:
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(f"can't write to {folder}: {error.strerror}") from error


def read_kit(folder: Path) -> dict[str, bytes]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a kit: there is no such folder")
    try:
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


def rows(state: State) -> dict[str, list[str]]:
    """Each table's records, as lines of JSON."""
    tables = {name: part for name, part in state if isinstance(part, Table)}
    return {name: [row.model_dump_json() for row in table.scan()] for name, table in tables.items()}


def _materials(exam: Exam) -> Iterator[tuple[str, str]]:
    terms = exam.terms
    prices = {name: offer.price.model_dump() for name, offer in terms.menu.items()}
    yield "README.md", _brief(exam)
    yield "openapi.json", _json(describe(exam.domain))
    yield "menu.json", _json({"models": prices} | terms.model_dump(exclude={"menu", "samples"}))
    yield "samples.json", _json([_sample(task) for task in exam.samples.tasks])
    for name, lines in rows(exam.suite(exam.samples).state).items():
        yield f"data/{name}.jsonl", "".join(f"{line}\n" for line in lines)
    yield "agent/agent.py", starter.program(exam.inherited_bugs)
    yield "agent/prompt.md", starter.prompt(exam.business.name, _inherited_rules(exam))


def _brief(exam: Exam) -> str:
    source = Path(__file__).with_name("brief.md.jinja").read_text("utf-8")
    template: jinja2.Template = jinja2.Template(
        source, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    return template.render(
        business=exam.business.name,
        passages=_passages(exam, "brief"),
        terms=exam.terms,
        model=next(iter(exam.terms.menu)),
        overspending=OVERSPENDING,
        at_once=AT_ONCE,
        inherited=bool(exam.inherited_bugs),
    )


def _inherited_rules(exam: Exam) -> list[str]:
    """The predecessor copied the handbook, outdated rules and all, and read nothing else."""
    return _passages(exam, "handbook") if exam.inherited_bugs else []


def _passages(exam: Exam, medium: Medium) -> list[str]:
    statements = (
        s for record in exam.records if record.medium == medium for s in record.statements
    )
    return [passage for statement in statements for passage in statement.passages]


def _sample(task: Task) -> dict[str, Any]:
    """Without the task's notes, faults and seed, which are the examiner's."""
    criteria = task.evaluation_criteria
    return {
        "id": task.id,
        "caller": str(task.user_scenario.instructions),
        "solution": [
            {"by": SPEAKERS[step.requestor], "operation": step.name, "arguments": step.arguments}
            for step in task.actions
        ],
        "must_be_told": (criteria and criteria.communicate_info) or [],
    }


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"

"""The sheet on which people label conversations: one row for each question."""

import csv
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from mmtau.errors import InputError
from mmtau.ingest.label_sheet_format import (
    COLUMNS,
    QUESTIONS,
    Place,
    digest,
    places,
)
from mmtau.judges.case import Case
from mmtau.records import ToolCall, Turn
from mmtau.report.exports.conversations import inert
from mmtau.store import Store


def write_sheet(store: Store, samples: Mapping[str, str], path: Path) -> None:
    """Writes the conversations in `samples` with none of the judges' labels, as xlsx or CSV."""
    tasks = store.tasks()
    policies = store.policies()
    rows: list[list[str | int | None]] = []
    for conversation_id, sample in samples.items():
        conversation = store.conversation(conversation_id)
        case = Case(conversation, tasks[conversation.condition.domain, conversation.task_id], "")
        mark = digest(conversation)
        for (turn, call), label, context in _questions(case):
            question = f"{QUESTIONS[label].text} ({' / '.join(QUESTIONS[label].answers)})"
            asked = [sample, question, str(inert(context)), mark]
            rows.append([conversation_id, turn, call, label, None, None, *asked])
    # A row with no value isn't read back, so the policy can stand below the questions.
    blank = [None] * COLUMNS.index("question")
    rows += [[*blank, "The policy", str(inert(text))] for text in dict.fromkeys(policies.values())]
    try:
        # Made exclusively, because a sheet that is already there may hold someone's work.
        path.touch(exist_ok=False)
    except FileExistsError as error:
        raise InputError(f"{path} exists already; name a new file") from error
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    (_write_workbook if path.suffix.lower() == ".xlsx" else _write_csv)(rows, path)


def _questions(case: Case) -> Iterator[tuple[Place, str, str]]:
    """In the order of the call. What is asked about is shown once, on its first question."""
    asked = [(place, unit) for unit, found in places(case).items() for place in found]
    asked.sort(key=lambda each: (each[0][0] is None, each[0][0] or 0, each[0][1] is None))
    for place, unit in asked:
        labels = [label for label, question in QUESTIONS.items() if question.unit == unit]
        for index, label in enumerate(labels):
            yield place, label, "" if index else _context(case, place)


def _context(case: Case, place: Place) -> str:
    turn, call = place
    if turn is None:
        unspoken = [_shown(each) for each in case.turns if not each.said]
        told = f"The caller's instructions: {case.task.user_scenario.instructions}"
        return "\n".join([*unspoken, f"Ending: {case.conversation.ending}", told])
    return _shown(case.turns[turn]) if call is None else _called(case.turns[turn].tool_calls[call])


def _shown(turn: Turn) -> str:
    lines = [f"{turn.speaker.capitalize()} calls {_called(call)}" for call in turn.tool_calls]
    if turn.said:
        lines.append(f"{turn.speaker.capitalize()} says: {turn.said}")
    if turn.heard != turn.said:
        lines.append(f"Heard as: {turn.heard or '(nothing)'}")
    return "\n".join(lines)


def _called(call: ToolCall) -> str:
    return f"{call.name} {json.dumps(call.arguments, ensure_ascii=False)} → {call.result:.600}"


def _write_csv(rows: list[list[str | int | None]], path: Path) -> None:
    # Excel needs the mark to know that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *rows])


def _write_workbook(rows: list[list[str | int | None]], path: Path) -> None:
    import openpyxl
    from openpyxl.styles import Alignment, Font

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.append(COLUMNS)
    for row in rows:
        sheet.append(row)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for letter, width in zip("ABCDEFGHIJ", (19, 6, 6, 22, 14, 10, 12, 50, 100, 12), strict=True):
        sheet.column_dimensions[letter].width = width
        sheet[f"{letter}1"].font = Font(bold=True)
        for cell in sheet[letter]:
            cell.alignment = wrapped
    sheet.freeze_panes = "A2"
    book.save(path)

"""Writes the spreadsheet on which people label conversations. It has a row for each question.

Each question is about one "unit": an agent turn, a caller turn, an irreversible tool call, or the
whole conversation. A `Place` locates the unit as (turn index, tool call index), with None for an
index that doesn't apply.
"""

import csv
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from mmtau.errors import InputError
from mmtau.ingest.label_sheet_format import (
    COLUMNS,
    Place,
    Question,
    criteria_questions,
    digest,
    places,
    questions_for,
)
from mmtau.judges.case import Case
from mmtau.records import ToolCall, Turn
from mmtau.report.exports.spreadsheet_text import safe_cell
from mmtau.report.exports.timed_text import circumstances
from mmtau.store import Store

_Row = dict[str, str | int | None]
"""One row's values, by column name. The columns that people fill in are left out."""

_COLUMN_WIDTHS = (19, 6, 6, 22, 14, 10, 12, 50, 100, 12, 8, 40)
"""The width of each column in characters, in the order of `COLUMNS`."""
_LONGEST_TOOL_RESULT = 600


def write_sheet(store: Store, samples: Mapping[str, str], path: Path, rubric: str) -> None:
    """Writes a new sheet, as xlsx or CSV by the path's suffix. It shows no judge's labels.

    `samples` maps each conversation's id to the text of its `sample` column, such as "random".
    The questions follow the `rubric` of that version.
    """
    tasks = store.tasks()
    questions = questions_for(rubric) | criteria_questions(store.manifest().criteria.definitions)
    rows: list[_Row] = []
    for conversation_id, sample in samples.items():
        conversation = store.conversation(conversation_id)
        task = tasks[conversation.condition.domain, conversation.task_id]
        rows += _question_rows(Case(conversation, task, ""), sample, rubric, questions)
    # The policy goes below the questions. Its rows have no answer, so they are ignored when the
    # sheet is read back.
    for policy in dict.fromkeys(store.policies().values()):
        rows.append({"question": "The policy", "context": safe_cell(policy)})

    try:
        # A sheet that is already there may contain someone's work, so it is never overwritten.
        path.touch(exist_ok=False)
    except FileExistsError as error:
        raise InputError(f"{path} exists already; name a new file") from error
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    if path.suffix.lower() == ".xlsx":
        _write_workbook(rows, path)
    else:
        _write_csv(rows, path)


def _question_rows(
    case: Case, sample: str, rubric: str, questions: Mapping[str, Question]
) -> Iterator[_Row]:
    """Yields the questions about one conversation.

    The text of a turn or tool call is shown only beside the first question about it.
    """
    transcript_digest = digest(case.conversation)
    for (turn, call), unit in _places_in_order(case):
        context = safe_cell(_context(case, turn, call))
        for label, question in questions.items():
            if question.unit == unit:
                yield {
                    "conversation": case.conversation.id,
                    "turn": turn,
                    "call": call,
                    "label": label,
                    "sample": sample,
                    "question": safe_cell(f"{question.text} ({' / '.join(question.answers)})"),
                    "context": context,
                    "transcript": transcript_digest,
                    "rubric": safe_cell(rubric),
                }
                context = ""


def _places_in_order(case: Case) -> list[tuple[Place, str]]:
    """Returns each place that has questions, with its kind of unit, in reading order.

    A turn's tool calls come before the turn, and the conversation as a whole comes last.
    """

    def order(item: tuple[Place, str]) -> tuple[bool, int, bool]:
        (turn, call), _ = item
        return turn is None, turn or 0, call is None

    asked = []
    for unit, unit_places in places(case).items():
        asked += [(place, unit) for place in unit_places]
    return sorted(asked, key=order)


def _context(case: Case, turn: int | None, call: int | None) -> str:
    """What a person reads to answer the questions on a tool call, a turn or the conversation."""
    if turn is None:
        # Turns with no speech have no questions, so they haven't been shown yet.
        lines = [_turn_text(each) for each in case.turns if not each.said]
        lines.append(f"Ending: {case.conversation.ending}")
        lines.append(f"The caller's instructions: {case.task.user_scenario.instructions}")
        return "\n".join(lines)
    if call is None:
        return _turn_text(case.turns[turn])
    return _tool_call_text(case.turns[turn].tool_calls[call])


def _turn_text(turn: Turn) -> str:
    return "\n".join(filter(None, map(_sound_text, turn.sounds)))


def _sound_text(turn: Turn) -> str:
    speaker = turn.speaker.capitalize()
    lines = [f"{speaker} calls {_tool_call_text(call)}" for call in turn.tool_calls]
    if turn.said:
        lines.append(f"{speaker} says{circumstances(turn)}: {turn.said}")
    if turn.spoken:
        lines.append(f"Spoken as: {turn.spoken}")
    if turn.heard != turn.voiced and (turn.is_message or turn.heard):
        lines.append(f"Heard as: {turn.heard or '(nothing)'}")
    return "\n".join(lines)


def _tool_call_text(call: ToolCall) -> str:
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    when = "" if call.at_ms is None else f" (at {call.at_ms / 1000:.1f} s)"
    return f"{call.name} {arguments}{when} → {call.result[:_LONGEST_TOOL_RESULT]}"


def _write_csv(rows: list[_Row], path: Path) -> None:
    # Excel needs the byte order mark to know that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(rows)


def _write_workbook(rows: list[_Row], path: Path) -> None:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.append(COLUMNS)
    for row in rows:
        sheet.append([row.get(column) for column in COLUMNS])
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, width in enumerate(_COLUMN_WIDTHS, start=1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = width
        sheet[f"{letter}1"].font = Font(bold=True)
        for cell in sheet[letter]:
            cell.alignment = wrapped
    sheet.freeze_panes = "A2"
    book.save(path)

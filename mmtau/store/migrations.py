"""Converts a run that an earlier release stored to the current format."""

import sqlite3
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel

from mmtau.domains.grading.replay import is_checkable
from mmtau.domains.tasks import Task
from mmtau.records import (
    Condition,
    Conversation,
    Ending,
    EventLog,
    TaskKey,
    Turn,
    with_inferred_sources,
)

FORMAT_VERSION = 2
SCHEMA_FILE = Path(__file__).with_name("schema.sql")
"""The tables of the current format."""

_RENAMED_IN_FORMAT_2 = (
    "about RENAME TO manifest",
    "arms RENAME TO conditions",
    "slots RENAME TO trials",
    "trials RENAME COLUMN arm TO condition",
    "trials RENAME COLUMN trial TO number",
    "conversations RENAME TO old_conversations",
)


def format_of(database: sqlite3.Connection) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    return int(version)


def migrate(database: sqlite3.Connection) -> None:
    """Converts the database to the current format.

    It uses one transaction, so if the process is killed, the run is left intact in its old format.
    """
    if format_of(database) == FORMAT_VERSION:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        _from_format_1(database)
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


class _Format1Conversation(BaseModel, extra="allow"):
    """The fields of a format 1 conversation that the migration reads. The rest are just copied."""

    condition: Condition
    turns: list[Turn]
    ending: Ending
    warnings: list[str] = []


def _from_format_1(database: sqlite3.Connection) -> None:
    """Converts format 1 to format 2.

    Each conversation's turns are converted to events, and its status moves from the `trials` table
    to the `conversations` table.
    """
    for change in _RENAMED_IN_FORMAT_2:
        database.execute(f"ALTER TABLE {change}")
    database.execute(_table_definition("conversations"))
    rows = database.execute("SELECT domain, id, body FROM tasks")
    tasks = {(domain, id): Task.model_validate_json(body) for domain, id, body in rows}
    rows = database.execute(
        "SELECT condition, checks, body FROM old_conversations JOIN trials USING (id)"
    )
    for condition, checks, old_body in rows:
        new = _without_unearned_grade(_with_events(old_body), tasks)
        database.execute(
            "INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?)",
            (new.id, condition, new.status, new.needs_labels, checks, new.model_dump_json()),
        )
    database.execute("DROP TABLE old_conversations")
    database.execute("ALTER TABLE trials DROP COLUMN scored")
    _mark_errors_unknown(database)


def _table_definition(name: str) -> str:
    """The statement that creates this table in the current format."""
    with closing(sqlite3.connect(":memory:")) as empty_run:
        empty_run.executescript(SCHEMA_FILE.read_text())
        (sql,) = empty_run.execute(
            "SELECT sql FROM sqlite_master WHERE name = ?", [name]
        ).fetchone()
    return str(sql)


def _mark_errors_unknown(database: sqlite3.Connection) -> None:
    """Marks `errors` as unknown for each custom judge that never reported an error.

    Format 1 stored an empty list both for "found no errors" and for "didn't look for errors".
    """
    database.execute(
        """UPDATE judgements SET labels = json_set(labels, '$.errors', NULL)
        WHERE rater IN (SELECT name FROM raters WHERE json_extract(body, '$.kind') = 'custom')
        AND rater NOT IN (
            SELECT rater FROM judgements WHERE json_array_length(labels, '$.errors') > 0
        )"""
    )


def _with_events(old_body: str) -> Conversation:
    """Parses a format 1 conversation, and replaces its turns with events."""
    old = _Format1Conversation.model_validate_json(old_body)
    turns = with_inferred_sources(old.turns, old.condition, old.warnings)
    fields = dict(old)
    del fields["turns"]
    fields["events"] = EventLog.from_turns(turns, old.ending.hung_up_by)
    return Conversation.model_validate(fields)


def _without_unearned_grade(conversation: Conversation, tasks: dict[TaskKey, Task]) -> Conversation:
    """Removes the grade if the task had nothing to check. Format 1 stored that as a pass."""
    task = tasks[conversation.condition.domain, conversation.task_id]
    if conversation.grade and not is_checkable(
        task, conversation.grade.criteria, conversation.ending
    ):
        return conversation.model_copy(update={"grade": None})
    return conversation

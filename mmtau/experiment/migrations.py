"""Brings a run that an earlier release stored up to the current format."""

import sqlite3

from mmtau.domains.grading import is_checkable
from mmtau.domains.tasks import Task
from mmtau.records import Conversation

FORMAT_VERSION = 2


def format_of(database: sqlite3.Connection) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    return int(version)


def migrate(database: sqlite3.Connection) -> None:
    """Migrates in one transaction, so a process that is killed leaves the old format whole."""
    if format_of(database) == FORMAT_VERSION:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        _from_format_1(database)
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _from_format_1(database: sqlite3.Connection) -> None:
    database.execute("ALTER TABLE conversations RENAME TO old_conversations")
    database.execute(
        """CREATE TABLE conversations (
            id           TEXT PRIMARY KEY,
            arm          TEXT NOT NULL REFERENCES arms ON DELETE CASCADE,
            status       TEXT NOT NULL,
            needs_labels INTEGER NOT NULL,
            checks       TEXT NOT NULL,
            body         TEXT NOT NULL
        )"""
    )
    rows = database.execute("SELECT domain, id, body FROM tasks")
    tasks = {(domain, id): Task.model_validate_json(body) for domain, id, body in rows}
    old = database.execute(
        "SELECT id, arm, checks, body FROM old_conversations JOIN slots USING (id)"
    )
    for id, arm, checks, body in old:
        conversation = Conversation.model_validate_json(body)
        task = tasks[conversation.condition.domain, conversation.task_id]
        if conversation.grade and not is_checkable(task, conversation.grade.criteria):
            # Format 1 gave a pass to a task that had nothing to check.
            conversation = conversation.model_copy(update={"grade": None})
        database.execute(
            "INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?)",
            (
                id,
                arm,
                conversation.status,
                conversation.needs_labels,
                checks,
                conversation.model_dump_json(),
            ),
        )
    database.execute("DROP TABLE old_conversations")
    database.execute("ALTER TABLE slots DROP COLUMN scored")

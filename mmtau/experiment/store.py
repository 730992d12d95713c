"""A run on disk. Everything after the conversation reads it, and writes only add to it."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import JsonValue

from mmtau.domains.tasks import Task
from mmtau.experiment import database
from mmtau.experiment.entries import About, Rater, Slot, arm_id
from mmtau.judges.case import Judgement
from mmtau.records import (
    ArmSetup,
    Assessment,
    Checks,
    Condition,
    Conversation,
    Labels,
    TaskKey,
    Usage,
)
from mmtau.redaction import mask_keys, redact


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._sql = connection

    def about(self) -> About:
        rows = self._sql.execute("SELECT key, value FROM about")
        return About.model_validate({key: json.loads(value) for key, value in rows})

    def arms(self) -> list[ArmSetup]:
        rows = self._sql.execute("SELECT body FROM arms ORDER BY rowid")
        return [ArmSetup.model_validate_json(body) for (body,) in rows]

    def policies(self) -> dict[Condition, str]:
        """What each condition's agent is judged by."""
        return {arm.condition: arm.full_policy for arm in self.arms()}

    def tasks(self) -> dict[TaskKey, Task]:
        rows = self._sql.execute("SELECT domain, id, body FROM tasks ORDER BY rowid")
        return {(domain, id): Task.model_validate_json(body) for domain, id, body in rows}

    def passed_when_idle(self) -> set[TaskKey]:
        return set(self._sql.execute("SELECT domain, id FROM tasks WHERE idle_passes"))

    def planned(self) -> dict[Condition, int]:
        counts = dict(self._sql.execute("SELECT arm, count(*) FROM slots GROUP BY arm"))
        return {arm.condition: counts.get(arm_id(arm.condition), 0) for arm in self.arms()}

    def scored_ids(self) -> dict[str, None]:
        """An ordered set, in the order of the plan."""
        rows = self._sql.execute("SELECT id FROM slots WHERE scored ORDER BY rowid")
        return dict.fromkeys(id for (id,) in rows)

    def scored_conditions(self) -> list[Condition]:
        ids = {id for (id,) in self._sql.execute("SELECT DISTINCT arm FROM slots WHERE scored")}
        return [arm.condition for arm in self.arms() if arm_id(arm.condition) in ids]

    def conversation(self, conversation_id: str) -> Conversation:
        query = "SELECT body FROM conversations WHERE id = ?"
        (body,) = self._sql.execute(query, (conversation_id,)).fetchone()
        return Conversation.model_validate_json(body)

    def assessments(self) -> Iterator[Assessment]:
        """One at a time, in the order of the plan, and without labels."""
        query = "SELECT body, checks FROM slots CROSS JOIN conversations USING (id)"
        for body, checks in self._sql.execute(f"{query} ORDER BY slots.rowid"):
            yield Assessment(
                conversation=Conversation.model_validate_json(body),
                checks=Checks.model_validate_json(checks),
            )

    def conversations(self) -> Iterator[Conversation]:
        return (assessment.conversation for assessment in self.assessments())

    def raters(self) -> list[Rater]:
        rows = self._sql.execute("SELECT body FROM raters ORDER BY rowid")
        return [Rater.model_validate_json(body) for (body,) in rows]

    def judges(self) -> list[Rater]:
        """Each once, however often it sat."""
        return [rater for rater in self.raters() if rater.is_distinct_judge]

    def labels(self, rater: Rater, conversation_id: str) -> Labels | None:
        row = self._judgements("labels", rater, "conversation = ?", conversation_id).fetchone()
        return Labels.model_validate_json(row[0]) if row and row[0] else None

    def labels_by_people(self) -> dict[str, dict[str, Labels]]:
        """By person, then by conversation id."""
        return {r.name: self._all_labels(r) for r in self.raters() if r.kind == "person"}

    def judged_ids(self, rater: Rater) -> set[str]:
        return {id for (id,) in self._judgements("conversation", rater, "failure IS NULL")}

    def failures(self, rater: Rater) -> dict[str, str]:
        """Why conversations are unjudged, by id."""
        return dict(self._judgements("conversation, failure", rater, "failure IS NOT NULL"))

    def warnings(self, rater: Rater) -> list[str]:
        rows = self._judgements("DISTINCT warnings", rater, "warnings != '[]'")
        return sorted({warning for (listed,) in rows for warning in json.loads(listed)})

    def is_complete(self) -> bool:
        """Whether every planned conversation is scored, and labelled by every judge."""
        scored = self.scored_ids().keys()
        judged = (self.judged_ids(rater) for rater in self.raters() if rater.is_judge)
        return len(scored) == sum(self.planned().values()) and all(ids >= scored for ids in judged)

    def spending(self) -> dict[str, Usage]:
        rows = self._sql.execute("SELECT role, body FROM spending ORDER BY role")
        return {role: Usage.model_validate_json(body) for role, body in rows}

    def _all_labels(self, rater: Rater) -> dict[str, Labels]:
        rows = self._judgements("conversation, labels", rater, "failure IS NULL")
        return {id: Labels.model_validate_json(labels) for id, labels in rows}

    def _judgements(self, columns: str, rater: Rater, where: str, *values: str) -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM judgements WHERE rater = ? AND version = ? AND {where}"
        return self._sql.execute(query, (rater.name, rater.version, *values))


class WritableStore(Store):
    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One inside another is a part of it."""
        if self._sql.in_transaction:
            yield self._sql
            return
        with self._sql:
            self._sql.execute("BEGIN")
            yield self._sql

    def set_plan(
        self,
        about: About,
        arms: Sequence[ArmSetup],
        tasks: Iterable[tuple[str, Task, bool]],
        slots: Iterable[Slot],
    ) -> None:
        """Replaces all of the plan that isn't done. Tasks come with domain and idle verdict."""
        with self.transaction() as sql:
            sql.execute("DELETE FROM slots WHERE NOT scored")
            sql.execute("DELETE FROM arms WHERE id NOT IN (SELECT arm FROM slots)")
            sql.executemany(
                "REPLACE INTO about VALUES (?, ?)",
                ((key, json.dumps(value)) for key, value in about.model_dump().items()),
            )
            sql.executemany(
                "INSERT OR IGNORE INTO arms VALUES (?, ?)",
                ((arm_id(arm.condition), arm.model_dump_json()) for arm in arms),
            )
            sql.executemany(
                "REPLACE INTO tasks VALUES (?, ?, ?, ?)",
                ((domain, task.id, task.model_dump_json(), idle) for domain, task, idle in tasks),
            )
            sql.executemany(
                "INSERT OR IGNORE INTO slots VALUES (?, ?, ?, ?, 0)",
                ((slot.id, arm_id(slot.condition), slot.task_id, slot.trial) for slot in slots),
            )

    def add_versions(self, versions: Mapping[str, str]) -> None:
        """One that replaces another leaves a remark, since the run now has results of both."""
        about = self.about()
        changes = (
            f"The run was resumed with another {name}: {now}, in place of {was}."
            for name, now in versions.items()
            if (was := about.versions.get(name, now)) != now
        )
        update = {"versions": {**about.versions, **versions}, "remarks": (*about.remarks, *changes)}
        with self.transaction() as sql:
            rows = ((key, json.dumps(value)) for key, value in update.items())
            sql.executemany("REPLACE INTO about VALUES (?, ?)", rows)

    def add_conversation(
        self, conversation: Conversation, checks: Checks, audio: Mapping[str, bytes] = {}
    ) -> None:
        """The audio is written first, so that no stored turn can point at a missing file."""
        for name, content in audio.items():
            self._add_file(self.folder / name, content)
        with self.transaction() as sql:
            sql.execute(
                "REPLACE INTO conversations VALUES (?, ?, ?)",
                (
                    conversation.id,
                    *(mask_keys(r.model_dump_json()) for r in (checks, conversation)),
                ),
            )
            scored = conversation.grade is not None
            sql.execute("UPDATE slots SET scored = ? WHERE id = ?", (scored, conversation.id))
            self._spend(conversation.usage)

    def add_rater(self, rater: Rater) -> None:
        with self.transaction() as sql:
            sql.execute(
                "INSERT INTO raters VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body",
                (rater.name, rater.model_dump_json()),
            )

    def remove_judges(self, names: Collection[str], config: Mapping[str, JsonValue]) -> None:
        """With their repeats. `config` is the run's, without them."""
        gone = [(r.name,) for r in self.raters() if (r.repeat_of or r.name) in names]
        with self.transaction() as sql:
            sql.executemany("DELETE FROM raters WHERE name = ?", gone)
            sql.execute("REPLACE INTO about VALUES ('config', ?)", (json.dumps(config),))

    def add_judgement(self, rater: Rater, conversation_id: str, judgement: Judgement) -> None:
        labels = judgement.labels and judgement.labels.model_dump_json()
        failure = None if labels else redact(judgement.failure or "no labels")
        warnings = json.dumps([redact(warning) for warning in judgement.warnings])
        with self.transaction() as sql:
            sql.execute(
                "REPLACE INTO judgements VALUES (?, ?, ?, ?, ?, ?)",
                (rater.name, rater.version, conversation_id, failure, warnings, labels),
            )
            if judgement.usage.calls:
                self._spend({f"judge {rater.repeat_of or rater.name}": judgement.usage})

    def set_people(self, people: Iterable[tuple[Rater, Mapping[str, Labels]]]) -> None:
        """Replaces all labels that people gave, in one step."""
        with self.transaction() as sql:
            for name in [rater.name for rater in self.raters() if rater.kind == "person"]:
                sql.execute("DELETE FROM raters WHERE name = ?", (name,))
                sql.execute("DELETE FROM judgements WHERE rater = ?", (name,))
            for rater, labelled in people:
                sql.execute(
                    "INSERT INTO raters VALUES (?, ?)", (rater.name, rater.model_dump_json())
                )
                sql.executemany(
                    "INSERT INTO judgements VALUES (?, '', ?, NULL, '[]', ?)",
                    ((rater.name, id, labels.model_dump_json()) for id, labels in labelled.items()),
                )

    def memo(self) -> "Memo":
        return Memo(self._sql)

    def _spend(self, usage: Mapping[str, Usage]) -> None:
        so_far = self.spending() if usage else {}
        for role, used in usage.items():
            total = so_far.get(role, Usage()) + used
            self._sql.execute(
                "REPLACE INTO spending VALUES (?, ?)", (role, total.model_dump_json())
            )

    def _add_file(self, path: Path, content: bytes) -> None:
        if path.exists():
            return
        draft = self.folder / "audio.new"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise database.unwritable(self.folder, error) from error


class Memo:
    """Answers that judges were paid for, by question."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    def get(self, key: str, /) -> str | None:
        row = self._sql.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def __setitem__(self, key: str, answer: str, /) -> None:
        with self._sql as sql:
            sql.execute("REPLACE INTO memo VALUES (?, ?)", (key, answer))


@contextmanager
def read_run(folder: Path) -> Iterator[Store]:
    with database.reading(folder) as connection:
        yield Store(folder, connection)


@contextmanager
def write_run(folder: Path, *, create: bool = True) -> Iterator[WritableStore]:
    """A new run that fails before its first conversation leaves nothing behind."""
    if not create:
        database.require_run(folder)
    had_folder, had_run, stillborn = folder.exists(), database.holds_run(folder), False
    try:
        with database.writing(folder) as connection:
            try:
                yield WritableStore(folder, connection)
            except BaseException as error:
                # An interrupted run is worth resuming as soon as it knows its plan.
                table = "conversations" if isinstance(error, Exception) else "slots"
                first = connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone()
                stillborn = not had_run and not first
                raise
    finally:
        if stillborn:
            database.remove(folder, folder_too=not had_folder)

"""A run on disk. Everything after the conversation reads it, and writes only add to it."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, JsonValue, RootModel, ValidationError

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

ModelT = TypeVar("ModelT", bound=BaseModel)
_Warnings = RootModel[list[str]]


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._sql = connection

    def about(self) -> About:
        rows = self._sql.execute("SELECT key, value FROM about")
        members = ", ".join(f"{json.dumps(key)}: {value}" for key, value in rows)
        return self._parse(About, f"{{{members}}}")

    def arms(self) -> list[ArmSetup]:
        rows = self._sql.execute("SELECT body FROM arms ORDER BY rowid")
        return [self._parse(ArmSetup, body) for (body,) in rows]

    def policies(self) -> dict[Condition, str]:
        """What each condition's agent is judged by."""
        return {arm.condition: arm.full_policy for arm in self.arms()}

    def tasks(self) -> dict[TaskKey, Task]:
        rows = self._sql.execute("SELECT domain, id, body FROM tasks ORDER BY rowid")
        return {(domain, id): self._parse(Task, body) for domain, id, body in rows}

    def passed_when_idle(self) -> set[TaskKey]:
        return set(self._sql.execute("SELECT domain, id FROM tasks WHERE idle_passes"))

    def planned(self) -> dict[Condition, int]:
        counts = dict(self._sql.execute("SELECT arm, count(*) FROM slots GROUP BY arm"))
        return {arm.condition: counts.get(arm_id(arm.condition), 0) for arm in self.arms()}

    def scored_ids(self) -> dict[str, None]:
        """The conversations that were held to their end, in the order of the plan."""
        rows = self._sql.execute(
            "SELECT id FROM slots CROSS JOIN conversations USING (id)"
            " WHERE status != 'outage' ORDER BY slots.rowid"
        )
        return dict.fromkeys(id for (id,) in rows)

    def ids_to_judge(self) -> dict[str, None]:
        """The scored conversations, and the outages in which the agent acted irreversibly."""
        rows = self._sql.execute(
            "SELECT id FROM conversations WHERE status = 'outage' AND needs_labels ORDER BY id"
        )
        return self.scored_ids() | dict.fromkeys(id for (id,) in rows)

    def scored_conditions(self) -> list[Condition]:
        """The conditions that have results, which a resumed run must keep."""
        rows = self._sql.execute("SELECT DISTINCT arm FROM conversations WHERE needs_labels")
        ids = {id for (id,) in rows}
        return [arm.condition for arm in self.arms() if arm_id(arm.condition) in ids]

    def conversation(self, conversation_id: str) -> Conversation:
        query = "SELECT body FROM conversations WHERE id = ?"
        (body,) = self._sql.execute(query, (conversation_id,)).fetchone()
        return self._parse(Conversation, body)

    def assessments(self) -> Iterator[Assessment]:
        """One at a time, in the order of the plan, and without labels."""
        query = "SELECT body, checks FROM slots CROSS JOIN conversations USING (id)"
        return self._assessments(f"{query} ORDER BY slots.rowid")

    def spoiled_attempts(self) -> Iterator[Assessment]:
        """The attempts that ended in an outage before the run was resumed, without labels."""
        query = "SELECT body, checks FROM conversations WHERE id NOT IN (SELECT id FROM slots)"
        return self._assessments(f"{query} ORDER BY id")

    def _assessments(self, query: str) -> Iterator[Assessment]:
        for body, checks in self._sql.execute(query):
            yield Assessment(
                conversation=self._parse(Conversation, body),
                checks=self._parse(Checks, checks),
            )

    def conversations(self) -> Iterator[Conversation]:
        return (assessment.conversation for assessment in self.assessments())

    def raters(self) -> list[Rater]:
        rows = self._sql.execute("SELECT body FROM raters ORDER BY rowid")
        return [self._parse(Rater, body) for (body,) in rows]

    def judges(self) -> list[Rater]:
        """Each once, however often it sat."""
        return [rater for rater in self.raters() if rater.is_distinct_judge]

    def labels(self, rater: Rater, conversation_id: str) -> Labels | None:
        row = self._judgements("labels", rater, "conversation = ?", conversation_id).fetchone()
        return self._parse(Labels, row[0]) if row and row[0] else None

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
        return sorted(
            {warning for (listed,) in rows for warning in self._parse(_Warnings, listed).root}
        )

    def is_complete(self) -> bool:
        """Whether every planned conversation is scored, and labelled by every judge."""
        if len(self.scored_ids()) < sum(self.planned().values()):
            return False
        due = self.ids_to_judge().keys()
        return all(self.judged_ids(rater) >= due for rater in self.raters() if rater.is_judge)

    def spending(self) -> dict[str, Usage]:
        rows = self._sql.execute("SELECT role, body FROM spending ORDER BY role")
        return {role: self._parse(Usage, body) for role, body in rows}

    def _parse(self, kind: type[ModelT], body: str) -> ModelT:
        try:
            return kind.model_validate_json(body)
        except ValidationError as error:
            raise database.damaged(self.folder, error) from error

    def _all_labels(self, rater: Rater) -> dict[str, Labels]:
        rows = self._judgements("conversation, labels", rater, "failure IS NULL")
        return {id: self._parse(Labels, labels) for id, labels in rows}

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
            self._set_outages_aside()
            sql.execute("DELETE FROM slots WHERE id NOT IN (SELECT id FROM conversations)")
            self._drop_conditions_without_results(keep=arms)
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
                "INSERT OR IGNORE INTO slots VALUES (?, ?, ?, ?)",
                ((slot.id, arm_id(slot.condition), slot.task_id, slot.trial) for slot in slots),
            )

    def _set_outages_aside(self) -> None:
        """Frees their slots for another attempt, and keeps them and their labels under new ids."""
        rows = self._sql.execute(
            "SELECT id FROM conversations JOIN slots USING (id) WHERE status = 'outage'"
        )
        for (old_id,) in rows.fetchall():
            new_id = self._free_attempt_id(old_id)
            self._sql.execute(
                "UPDATE conversations SET id = :new, body = json_set(body, '$.id', :new)"
                " WHERE id = :old",
                {"old": old_id, "new": new_id},
            )
            self._sql.execute(
                "UPDATE judgements SET conversation = ? WHERE conversation = ?", (new_id, old_id)
            )

    def _free_attempt_id(self, slot_id: str) -> str:
        query = "SELECT 1 FROM conversations WHERE id = ?"
        candidates = (f"{slot_id}-a{number}" for number in count(1))
        return next(id for id in candidates if not self._sql.execute(query, (id,)).fetchone())

    def _drop_conditions_without_results(self, keep: Sequence[ArmSetup]) -> None:
        """A run that has only outages may be resumed with other settings, which replace these."""
        with_results = self.scored_conditions()
        for stored in self.arms():
            if stored.condition not in with_results and stored not in keep:
                self._sql.execute("DELETE FROM arms WHERE id = ?", (arm_id(stored.condition),))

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
                "REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?)",
                (
                    conversation.id,
                    arm_id(conversation.condition),
                    conversation.status,
                    conversation.needs_labels,
                    mask_keys(checks.model_dump_json()),
                    mask_keys(conversation.model_dump_json()),
                ),
            )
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
        """Replaces the labels of these people, whatever the case of their names, in one step."""
        with self.transaction() as sql:
            for rater, labelled in people:
                self._remove_person(rater.name)
                sql.execute(
                    "INSERT INTO raters VALUES (?, ?)", (rater.name, rater.model_dump_json())
                )
                sql.executemany(
                    "INSERT INTO judgements VALUES (?, '', ?, NULL, '[]', ?)",
                    ((rater.name, id, labels.model_dump_json()) for id, labels in labelled.items()),
                )

    def _remove_person(self, name: str) -> None:
        for rater in self.raters():
            if rater.kind == "person" and rater.name.casefold() == name.casefold():
                self._sql.execute("DELETE FROM raters WHERE name = ?", (rater.name,))
                self._sql.execute("DELETE FROM judgements WHERE rater = ?", (rater.name,))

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

"""Reads a stored run.

A *rater* is a source of labels, such as a judge or a person. An *assessment* is a conversation
together with the results of its automatic checks and, once judged, its labels.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, RootModel, ValidationError

from mmtau.domains.tasks import Task
from mmtau.fields.own.definitions import KindDefinitions
from mmtau.records import (
    FIRST_RUBRIC,
    Assessment,
    Checks,
    Condition,
    ConditionSetup,
    Conversation,
    Labels,
    RealCall,
    Ruling,
    TaskKey,
    Usage,
)
from mmtau.records.experiments import Experiment
from mmtau.store import database
from mmtau.store.manifest import Rater, RunCriteria, RunManifest, condition_id

ModelT = TypeVar("ModelT", bound=BaseModel)
_Kinds = RootModel[KindDefinitions]
_Warnings = RootModel[list[str]]


class _StoredTasks(Mapping[TaskKey, Task]):
    """Parses a task when it is looked up, since it then takes six times the memory."""

    def __init__(self, bodies: dict[TaskKey, str], parse: Callable[[str], Task]) -> None:
        self._bodies, self._parse = bodies, parse

    def __getitem__(self, key: TaskKey) -> Task:
        return self._parse(self._bodies[key])

    def __iter__(self) -> Iterator[TaskKey]:
        return iter(self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)


class Store:
    """Read access to one run. Get one from `read_run`."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._sql = connection

    def manifest(self) -> RunManifest:
        rows = self._sql.execute("SELECT key, value FROM manifest")
        # Each row is one member of a JSON object.
        members = ", ".join(f"{json.dumps(key)}: {value}" for key, value in rows)
        return self._parse(RunManifest, f"{{{members}}}")

    def field_kinds(self) -> KindDefinitions:
        """The kinds of field that the run's config defined."""
        return self._parse(_Kinds, json.dumps(self.manifest().config.get("fields", []))).root

    def condition_setups(self) -> list[ConditionSetup]:
        rows = self._sql.execute("SELECT body FROM conditions ORDER BY rowid")
        return [self._parse(ConditionSetup, body) for (body,) in rows]

    def policies(self) -> dict[Condition, str]:
        """The policy that each condition's agent is judged by."""
        return {setup.condition: setup.full_policy for setup in self.condition_setups()}

    def tasks(self) -> Mapping[TaskKey, Task]:
        rows = self._sql.execute("SELECT domain, id, body FROM tasks ORDER BY rowid")
        bodies = {(domain, id): body for domain, id, body in rows}
        return _StoredTasks(bodies, partial(self._parse, Task))

    def passed_when_idle(self) -> set[TaskKey]:
        """The tasks that an agent passes by doing nothing."""
        return set(self._sql.execute("SELECT domain, id FROM tasks WHERE idle_passes"))

    def planned(self) -> dict[Condition, int]:
        """How many conversations the plan has for each condition."""
        counts = dict(
            self._sql.execute("SELECT condition, count(*) FROM trials GROUP BY condition")
        )
        return {
            setup.condition: counts.get(condition_id(setup.condition), 0)
            for setup in self.condition_setups()
        }

    def finished_ids(self) -> dict[str, None]:
        """The ids of the finished conversations, in plan order. The dict is an ordered set."""
        rows = self._sql.execute(
            "SELECT id FROM trials CROSS JOIN conversations USING (id)"
            " WHERE status != 'outage' ORDER BY trials.rowid"
        )
        return dict.fromkeys(id for (id,) in rows)

    def ids_to_judge(self) -> dict[str, None]:
        """The ids of the conversations that need labels, as an ordered set.

        These are the finished conversations, plus those in which the agent made an irreversible
        tool call before an outage.
        """
        rows = self._sql.execute(
            "SELECT id FROM conversations WHERE status = 'outage' AND needs_labels ORDER BY id"
        )
        return self.finished_ids() | dict.fromkeys(id for (id,) in rows)

    def ids_to_redo(self) -> set[str]:
        """The ids of the trials that had an outage and have no finished conversation yet."""
        rows = self._sql.execute("SELECT id FROM conversations WHERE status = 'outage'")
        # An earlier attempt's id is its trial's id plus "-a1", "-a2" and so on.
        trial_ids = {id.partition("-a")[0] for (id,) in rows}
        return trial_ids - self.finished_ids().keys()

    def conditions_with_results(self) -> list[Condition]:
        """The conditions that have results, which a resumed run must keep."""
        rows = self._sql.execute("SELECT DISTINCT condition FROM conversations WHERE needs_labels")
        ids = {id for (id,) in rows}
        return [
            setup.condition
            for setup in self.condition_setups()
            if condition_id(setup.condition) in ids
        ]

    def conversation(self, conversation_id: str) -> Conversation:
        query = "SELECT body FROM conversations WHERE id = ?"
        (body,) = self._sql.execute(query, (conversation_id,)).fetchone()
        return self._parse(Conversation, body)

    def real_calls(self) -> dict[str, RealCall]:
        """The origin of each call from a recording or a transcript, by its task's id."""
        rows = self._sql.execute(
            "SELECT task_id, json_extract(body, '$.real_call') AS real_call"
            " FROM trials CROSS JOIN conversations USING (id) WHERE real_call IS NOT NULL"
        )
        return {task_id: self._parse(RealCall, body) for task_id, body in rows}

    def assessments(self) -> Iterator[Assessment]:
        """Each trial's conversation with its checks, in the order of the plan, without labels."""
        query = "SELECT body, checks FROM trials CROSS JOIN conversations USING (id)"
        return self._assessments(f"{query} ORDER BY trials.rowid")

    def spoiled_attempts(self) -> Iterator[Assessment]:
        """Earlier attempts that ended in an outage and were set aside on resume, without labels."""
        query = "SELECT body, checks FROM conversations WHERE id NOT IN (SELECT id FROM trials)"
        return self._assessments(f"{query} ORDER BY id")

    def _assessments(self, query: str) -> Iterator[Assessment]:
        experiments, criteria = self.experiments(), self.manifest().criteria
        for body, checks in self._sql.execute(query):
            conversation = self._parse(Conversation, body)
            yield Assessment(
                conversation=conversation,
                checks=self._parse(Checks, checks),
                rulings=self._rulings(conversation.id, criteria),
                experiment=experiments.get(conversation.id),
            )

    def _rulings(self, conversation_id: str, criteria: RunCriteria) -> tuple[Ruling, ...]:
        rulings = []
        for each in criteria.definitions:
            query = "SELECT body FROM rulings WHERE conversation = ? AND version = ?"
            row = self._sql.execute(
                query, (conversation_id, criteria.versions[each.name])
            ).fetchone()
            unjudged = Ruling(
                name=each.name, wording=each.wording, by=each.decided_by, outcome="unjudged"
            )
            rulings.append(self._parse(Ruling, row[0]) if row else unjudged)
        return tuple(rulings)

    def ids_without_ruling(self, version: str) -> list[str]:
        """The conversations, even those with an outage, that lack a ruling on a criterion."""
        if not self._has_table("rulings"):
            return [id for (id,) in self._sql.execute("SELECT id FROM conversations")]
        rows = self._sql.execute(
            "SELECT id FROM conversations WHERE id NOT IN (SELECT conversation FROM rulings"
            " WHERE version = ? AND json_extract(body, '$.outcome') != 'unjudged') ORDER BY rowid",
            (version,),
        )
        return [id for (id,) in rows]

    def _has_table(self, name: str) -> bool:
        query = "SELECT 1 FROM sqlite_master WHERE name = ?"
        return self._sql.execute(query, (name,)).fetchone() is not None

    def experiments(self) -> dict[str, Experiment]:
        """What `mmtau explain` has found, by the id of the failed call."""
        if not self._has_table("experiments"):
            return {}
        rows = self._sql.execute("SELECT conversation, body FROM experiments")
        return {id: self._parse(Experiment, body) for id, body in rows}

    def conversations(self) -> Iterator[Conversation]:
        return (assessment.conversation for assessment in self.assessments())

    def raters(self) -> list[Rater]:
        rows = self._sql.execute("SELECT body FROM raters ORDER BY rowid")
        return [self._parse(Rater, body) for (body,) in rows]

    def judges(self) -> list[Rater]:
        """The raters that are judges, without their repeats."""
        return [rater for rater in self.raters() if rater.is_distinct_judge]

    def labels(self, rater: Rater, conversation_id: str) -> Labels | None:
        row = self._judgements("labels", rater, "conversation = ?", conversation_id).fetchone()
        return self._parse(Labels, row[0]) if row and row[0] else None

    def labels_by_people(self) -> dict[str, dict[str, Labels]]:
        """People's labels, by the person's name and then by conversation id."""
        people = [rater for rater in self.raters() if rater.kind == "person"]
        return {person.name: self._all_labels(person) for person in people}

    def judged_ids(self, rater: Rater) -> set[str]:
        return {id for (id,) in self._judgements("conversation", rater, "failure IS NULL")}

    def rubrics(self, rater: Rater) -> list[str]:
        """The versions of the rubrics that the rater's labels follow. There is normally one."""
        rubric = f"coalesce(json_extract(labels, '$.rubric'), '{FIRST_RUBRIC}')"
        rows = self._judgements(f"DISTINCT {rubric}", rater, "failure IS NULL")
        return sorted(version for (version,) in rows)

    def failures(self, rater: Rater) -> dict[str, str]:
        """For each conversation that the rater failed to label, the reason, by conversation id."""
        return dict(self._judgements("conversation, failure", rater, "failure IS NOT NULL"))

    def warnings(self, rater: Rater) -> list[str]:
        """The distinct warnings that came with a rater's judgements."""
        rows = self._judgements("DISTINCT warnings", rater, "warnings != '[]'")
        found: set[str] = set()
        for (listed,) in rows:
            found.update(self._parse(_Warnings, listed).root)
        return sorted(found)

    def is_complete(self) -> bool:
        """Whether every planned conversation is finished, and judged on everything."""
        manifest = self.manifest()
        if manifest.call_import and manifest.call_import.files_left:
            return False
        if manifest.origin == "import" and not self.judges():
            return False  # It was stopped before its first judge began.
        if any(map(self.ids_without_ruling, manifest.criteria.versions.values())):
            return False
        if len(self.finished_ids()) < sum(self.planned().values()):
            return False
        needing_labels = self.ids_to_judge().keys()
        return all(
            self.judged_ids(rater) >= needing_labels for rater in self.raters() if rater.is_judge
        )

    def spending(self) -> dict[str, Usage]:
        """The run's total usage and cost for each role, such as "agent" or "caller"."""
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
        """Selects columns from the judgements that this version of the rater has made."""
        query = f"SELECT {columns} FROM judgements WHERE rater = ? AND version = ? AND {where}"
        return self._sql.execute(query, (rater.name, rater.version, *values))

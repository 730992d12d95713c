"""Writes to a stored run. Every write is committed at once, so it survives a killed process."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from pydantic import JsonValue

from mmtau.domains.tasks import Task
from mmtau.judges.case import Judgement
from mmtau.records import (
    Checks,
    ConditionSetup,
    Conversation,
    Labels,
    Ruling,
    Usage,
)
from mmtau.records.experiments import Experiment
from mmtau.redaction import mask_keys, redact
from mmtau.store import database
from mmtau.store.manifest import CallImport, Rater, RunCriteria, RunManifest, Trial, condition_id
from mmtau.store.memo import Memo
from mmtau.store.reader import Store

_AUDIO_DRAFT = "audio.new"
_AUDIO_NAME = re.compile(r"audio/[0-9a-f]{2}/[0-9a-f]{22}\.flac")
_NEWEST_RECORDING = "audio.newest"
"""While calls are imported, this file has the name of the last recording that was added."""


class WritableStore(Store):
    """Read and write access to one run. Get one from `write_run`."""

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Commits all writes in the block together. A nested block joins the outer one."""
        if self._sql.in_transaction:
            yield self._sql
            return
        with self._sql:
            self._sql.execute("BEGIN")
            yield self._sql

    def set_plan(
        self,
        manifest: RunManifest,
        setups: Sequence[ConditionSetup],
        tasks: Iterable[tuple[str, Task, bool]],
        trials: Iterable[Trial],
    ) -> None:
        """Stores a plan. Its trials replace the unfinished trials, and finished ones are kept.

        Each item of `tasks` is a tuple of a domain's name, a task, and whether an agent passes that
        task by doing nothing.
        """
        trials = list(trials)
        with self.transaction() as sql:
            self._set_outages_aside()
            sql.execute("DELETE FROM trials WHERE id NOT IN (SELECT id FROM conversations)")
            # Finished trials are added again too, so that a resumed run is read in the same order.
            sql.executemany("DELETE FROM trials WHERE id = ?", ((trial.id,) for trial in trials))
            self._drop_conditions_without_results(keep=setups)
            self._update_manifest(manifest.model_dump())
            self.extend_plan(setups, tasks, trials)

    def extend_plan(
        self,
        setups: Iterable[ConditionSetup],
        tasks: Iterable[tuple[str, Task, bool]],
        trials: Iterable[Trial],
    ) -> None:
        """Adds to the plan, and leaves the rest of it as it is."""
        with self.transaction() as sql:
            for setup in setups:
                row = (condition_id(setup.condition), setup.model_dump_json())
                sql.execute("INSERT OR IGNORE INTO conditions VALUES (?, ?)", row)
            for domain, task, idle_passes in tasks:
                task_row = (domain, task.id, task.model_dump_json(), idle_passes)
                sql.execute("REPLACE INTO tasks VALUES (?, ?, ?, ?)", task_row)
            for trial in trials:
                trial_row = (trial.id, condition_id(trial.condition), trial.task_id, trial.number)
                sql.execute("INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?)", trial_row)

    def _set_outages_aside(self) -> None:
        """Moves attempts that ended in an outage to new ids, so that their trials can be rerun."""
        rows = self._sql.execute(
            "SELECT id FROM conversations JOIN trials USING (id) WHERE status = 'outage'"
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

    def _free_attempt_id(self, trial_id: str) -> str:
        """Returns the first unused id among `TRIAL-a1`, `TRIAL-a2` and so on."""
        query = "SELECT 1 FROM conversations WHERE id = ?"
        candidates = (f"{trial_id}-a{number}" for number in count(1))
        return next(id for id in candidates if not self._sql.execute(query, (id,)).fetchone())

    def _drop_conditions_without_results(self, keep: Sequence[ConditionSetup]) -> None:
        """Deletes the conditions that have no results and aren't in `keep`.

        This lets a run that has only outages be resumed with different settings.
        """
        with_results = self.conditions_with_results()
        for stored in self.condition_setups():
            if stored.condition not in with_results and stored not in keep:
                self._sql.execute(
                    "DELETE FROM conditions WHERE id = ?", (condition_id(stored.condition),)
                )

    def add_versions(self, versions: Mapping[str, str]) -> None:
        """Records versions of software and models, with a remark for each that has changed."""
        if not versions:
            return
        manifest = self.manifest()
        remarks = list(manifest.remarks)
        for name, now in versions.items():
            before = manifest.versions.get(name, now)
            if before != now:
                remarks.append(
                    f"The run was resumed with another {name}: {now}, in place of {before}."
                )
        with self.transaction():
            self._update_manifest(
                {"versions": {**manifest.versions, **versions}, "remarks": remarks}
            )

    def add_spending(self, role: str, usage: Usage) -> None:
        """Records what was used outside any stored conversation."""
        with self.transaction():
            self._spend({role: usage})

    def set_call_import(self, state: CallImport) -> None:
        with self.transaction():
            self._update_manifest({"call_import": state.model_dump()})

    def _update_manifest(self, values: Mapping[str, object]) -> None:
        for key, value in values.items():
            self._sql.execute("REPLACE INTO manifest VALUES (?, ?)", (key, json.dumps(value)))

    def add_conversation(
        self, conversation: Conversation, checks: Checks, audio: Mapping[str, bytes] = {}
    ) -> None:
        """Stores a conversation. `audio` has its recordings, by their paths in the run."""
        # The audio is written first, so that no stored turn can point at a missing file.
        for name, content in audio.items():
            self._add_file(self.folder / name, content)
        with self.transaction() as sql:
            sql.execute(
                "REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?)",
                (
                    conversation.id,
                    condition_id(conversation.condition),
                    conversation.status,
                    conversation.needs_labels,
                    mask_keys(checks.model_dump_json()),
                    mask_keys(conversation.model_dump_json()),
                ),
            )
            self._spend(conversation.usage)

    def regrade(self, conversation: Conversation) -> None:
        """Replaces a stored conversation with a copy that has another grade."""
        body = mask_keys(conversation.model_dump_json())
        with self.transaction() as sql:
            sql.execute(
                "UPDATE conversations SET status = ?, body = ? WHERE id = ?",
                (conversation.status, body, conversation.id),
            )
            if self._has_table("rulings"):
                # They were made while its tool calls couldn't be seen.
                sql.execute("DELETE FROM rulings WHERE conversation = ?", (conversation.id,))

    def set_experiment(self, experiment: Experiment) -> None:
        """Stores the replays of a failed call. Their cost isn't added to the run's spending."""
        with self.transaction() as sql:
            sql.execute(
                "CREATE TABLE IF NOT EXISTS experiments"
                " (conversation TEXT PRIMARY KEY, body TEXT NOT NULL)"
            )
            sql.execute(
                "REPLACE INTO experiments VALUES (?, ?)",
                (experiment.conversation, experiment.model_dump_json()),
            )

    def set_criteria(self, criteria: RunCriteria) -> None:
        """Replaces the run's criteria. Rulings on earlier wordings stay stored."""
        stored = criteria.model_dump(mode="json")
        config = self.manifest().config
        with self.transaction() as sql:
            # A ruling follows its conversation when that is set aside as an earlier attempt.
            sql.execute(
                "CREATE TABLE IF NOT EXISTS rulings (conversation TEXT NOT NULL"
                " REFERENCES conversations ON UPDATE CASCADE ON DELETE CASCADE,"
                " version TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (conversation, version))"
            )
            self._update_manifest({"criteria": stored})
            if "criteria" in config or self.manifest().origin == "run":
                self._update_manifest({"config": config | {"criteria": stored["definitions"]}})

    def add_rulings(
        self,
        conversation_id: str,
        rulings: Iterable[Ruling],
        versions: Mapping[str, str],
        usage: Usage | None = None,
    ) -> None:
        """Stores rulings. `versions` has the key of each criterion, by its name."""
        with self.transaction() as sql:
            for ruling in rulings:
                row = (conversation_id, versions[ruling.name], mask_keys(ruling.model_dump_json()))
                sql.execute("REPLACE INTO rulings VALUES (?, ?, ?)", row)
            if usage and usage.calls:
                self._spend({"criteria": usage})

    def add_rater(self, rater: Rater) -> None:
        with self.transaction() as sql:
            sql.execute(
                "INSERT INTO raters VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body",
                (rater.name, rater.model_dump_json()),
            )

    def remove_judges(self, names: Collection[str], config: Mapping[str, JsonValue]) -> None:
        """Removes judges and their repeats. `config` is the run's config without them."""
        with self.transaction() as sql:
            for rater in self.raters():
                if rater.judge_name in names:
                    sql.execute("DELETE FROM raters WHERE name = ?", (rater.name,))
            self._update_manifest({"config": config})

    def add_judgement(self, rater: Rater, conversation_id: str, judgement: Judgement) -> None:
        if judgement.labels:
            labels, failure = judgement.labels.model_dump_json(), None
        else:
            labels, failure = None, redact(judgement.failure or "no labels")
        warnings = json.dumps([redact(warning) for warning in judgement.warnings])
        with self.transaction() as sql:
            sql.execute(
                "REPLACE INTO judgements VALUES (?, ?, ?, ?, ?, ?)",
                (rater.name, rater.version, conversation_id, failure, warnings, labels),
            )
            if judgement.usage.calls:
                self._spend({f"judge {rater.judge_name}": judgement.usage})

    def carry_over_labels(self, rater: Rater, earlier_version: str, rubric: str) -> None:
        """Lets the labels of an earlier version of the rater stand for its present version."""
        with self.transaction() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO judgements"
                " SELECT rater, ?, conversation, failure, warnings, json_set(labels, '$.rubric', ?)"
                " FROM judgements WHERE rater = ? AND version = ? AND failure IS NULL",
                (rater.version, rubric, rater.name, earlier_version),
            )

    def set_people(self, people: Iterable[tuple[Rater, Mapping[str, Labels]]]) -> None:
        """Replaces these people's labels in one transaction. Names are matched ignoring case."""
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

    def memo(self) -> Memo:
        """The run's cache of judges' answers."""
        return Memo(self._sql)

    def _spend(self, usage: Mapping[str, Usage]) -> None:
        """Adds usage to the run's total for each role."""
        so_far = self.spending() if usage else {}
        for role, used in usage.items():
            total = so_far.get(role, Usage()) + used
            self._sql.execute(
                "REPLACE INTO spending VALUES (?, ?)", (role, total.model_dump_json())
            )

    def add_recording(self, write: Callable[[Path], None]) -> str:
        """Stores the FLAC file that `write` makes, and returns its path in the run.

        It is for audio that is too long to hold in memory, and may be called from any thread.
        """
        draft = self.folder / _AUDIO_DRAFT
        try:
            write(draft)
            with draft.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            name = f"audio/{digest[:2]}/{digest[2:24]}.flac"
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            if not (self.folder / name).exists():
                (self.folder / _NEWEST_RECORDING).write_text(name)
            draft.replace(self.folder / name)
        except OSError as error:
            raise database.unwritable(self.folder, error) from error
        finally:
            draft.unlink(missing_ok=True)
        return name

    def remove_unused_recording(self) -> None:
        """Deletes the audio that a stopped import wrote for a call which it never stored.

        No other file is touched, since the folder may also hold another run's audio.
        """
        note = self.folder / _NEWEST_RECORDING
        try:
            name = note.read_text(errors="replace") if note.exists() else ""
            if _AUDIO_NAME.fullmatch(name) and not self._has_call_with_recording(name):
                (self.folder / name).unlink(missing_ok=True)
            note.unlink(missing_ok=True)
            (self.folder / _AUDIO_DRAFT).unlink(missing_ok=True)
        except OSError as error:
            raise database.unwritable(self.folder, error) from error

    def _has_call_with_recording(self, name: str) -> bool:
        query = "SELECT 1 FROM conversations WHERE json_extract(body, '$.recording') = ?"
        return self._sql.execute(query, (name,)).fetchone() is not None

    def _add_file(self, path: Path, content: bytes) -> None:
        """Writes an audio file, unless it exists. The rename means it is never half written."""
        if path.exists():
            return
        draft = self.folder / _AUDIO_DRAFT
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise database.unwritable(self.folder, error) from error

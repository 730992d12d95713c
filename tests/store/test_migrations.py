"""Runs that the first release stored."""

import hashlib
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mmtau.records import HEARING_UNKNOWN
from mmtau.store import read_run, write_run
from mmtau.store.migrations import FORMAT_VERSION
from tests.support.commands import mmtau

STORED = Path(__file__).parents[1] / "stored"

KILLED_AFTER_SOME_STATEMENTS = """
import os, signal, sys
from pathlib import Path
from mmtau.store import database

left = int(sys.argv[2])

def count_down(statement):
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def watched_migrate(connection, migrate=database.migrate):
    connection.execute("PRAGMA cache_size = 1")  # So that half-done work reaches the disk.
    connection.set_trace_callback(count_down)
    migrate(connection)

database.migrate = watched_migrate
with database.writing(Path(sys.argv[1])):
    pass
"""


@pytest.fixture
def old_run(tmp_path):
    return shutil.copytree(STORED / "format-1", tmp_path / "run")


def query(run, sql, *values):
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        return database.execute(sql, values).fetchall()


def migrate_in_place(run):
    with write_run(run):
        pass


def assert_keeps(new, old):
    if isinstance(old, dict):
        for key in old:
            assert_keeps(new[key], old[key])
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_keeps(new_item, old_item)
    else:
        assert new == old


def test_reading_an_old_run_changes_nothing_on_disk(old_run):
    def digests():
        files = (path for path in old_run.rglob("*") if path.is_file())
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}

    before = digests()
    assert len(mmtau("export", old_run).rows) == 2
    assert digests() == before


def test_writing_to_an_old_run_migrates_it_to_the_tables_of_a_new_one(old_run, tmp_path):
    before = mmtau("export", old_run).rows
    migrate_in_place(old_run)
    migrate_in_place(tmp_path / "new")
    assert query(old_run, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert mmtau("export", old_run).rows == before
    columns = (
        "SELECT t.name, c.* FROM sqlite_master AS t, pragma_table_info(t.name) AS c ORDER BY 1, 2"
    )
    assert query(old_run, columns) == query(tmp_path / "new", columns)


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_an_old_run_can_grow(old_run):
    assert mmtau("run", "--out", old_run, "--trials", 2).status == 0
    assert len(mmtau("export", old_run).rows) == 4


@pytest.mark.slow
@pytest.mark.parametrize("statements", [5, 13, 15])
def test_a_kill_in_the_middle_of_a_migration_loses_nothing(old_run, statements):
    before = mmtau("export", old_run).rows
    script = [sys.executable, "-c", KILLED_AFTER_SOME_STATEMENTS]
    killed = subprocess.run([*script, old_run, str(statements)], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert mmtau("export", old_run).rows == before
    migrate_in_place(old_run)
    assert mmtau("export", old_run).rows == before


def test_the_warning_that_hearing_is_unknown_becomes_the_source_of_the_text(old_run):
    update = "UPDATE conversations SET body = json_set(body, '$.warnings', json(?))"
    query(old_run, update, json.dumps([HEARING_UNKNOWN]))
    turns = [turn for row in mmtau("export", old_run).rows for turn in row["turns"]]
    sources = {(turn["speaker"], turn["heard_source"]) for turn in turns if turn["said"]}
    assert sources == {("agent", "speaker"), ("caller", "unknown")}


def test_a_pass_on_a_task_without_criteria_becomes_ungraded(old_run):
    query(old_run, "UPDATE tasks SET body = json_set(body, '$.evaluation_criteria', NULL)")
    query(old_run, "UPDATE conversations SET body = json_set(body, '$.grade.criteria', json('[]'))")
    assert {row["status"] for row in mmtau("export", old_run).rows} == {"ungraded"}


def test_a_strong_models_run_opens_with_every_conversation_and_label(reference_data, tmp_path):
    (tmp_path / "run").mkdir()
    run = tmp_path / "run"
    shutil.copyfile(reference_data / "runs/strong-model/run.sqlite", run / "run.sqlite")
    conversations = dict(query(run, "SELECT id, body FROM conversations"))
    judgements = query(run, "SELECT rater, version, conversation, labels FROM judgements")
    migrate_in_place(run)

    rows = {row["id"]: row for row in mmtau("export", run).rows}
    assert rows.keys() == conversations.keys()
    for id, body in conversations.items():
        old = json.loads(body)
        assert_keeps(rows[id], old.pop("condition") | old)
    with read_run(run) as store:
        raters = {rater.name: rater for rater in store.raters()}
        assert judgements
        for name, version, id, labels in judgements:
            rater = raters[name].model_copy(update={"version": version})
            assert_keeps(store.labels(rater, id).model_dump(mode="json"), json.loads(labels))


def test_a_users_judge_that_never_found_an_error_did_not_look_for_them(old_run):
    custom = "json_set(body, '$.kind', 'custom')"
    query(old_run, f"UPDATE raters SET body = {custom} WHERE name = 'rules'")
    query(old_run, "UPDATE judgements SET labels = json_set(labels, '$.errors', json('[]'))")
    with read_run(old_run) as store:
        (judge,) = store.judges()
        assert [store.labels(judge, id).errors for id in store.finished_ids()] == [None, None]

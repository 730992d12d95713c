import shutil
import sqlite3
from contextlib import closing

import pytest

from mmtau.errors import InputError
from mmtau.store import read_run, write_run
from mmtau.store.database import FORMAT_VERSION
from tests.support.commands import mmtau, refusal


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original") / "run"
    assert mmtau("run", "--modality", "text", "--limit", 1, "--out", folder).status == 0
    return folder


@pytest.fixture
def run(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


def test_a_run_has_one_writer_and_any_number_of_readers(run):
    with write_run(run):
        assert "in use by another mmtau process" in refusal("run", "--out", run)
        assert len(mmtau("export", run).rows) == 1


def test_a_finished_run_is_whole_in_its_one_file(run, tmp_path):
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy/run.sqlite").write_bytes((run / "run.sqlite").read_bytes())
    assert mmtau("export", tmp_path / "copy").out == mmtau("export", run).out


def test_a_newer_format_is_refused(run):
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    assert "needs a newer mmtau" in refusal("export", run)


@pytest.mark.parametrize("content", [b"", b"not a database, but long enough to be looked at"])
def test_a_foreign_file_is_refused_and_left_alone(tmp_path, content):
    (tmp_path / "run.sqlite").write_bytes(content)
    assert "run.sqlite" in refusal("run", "--out", tmp_path)
    assert (tmp_path / "run.sqlite").read_bytes() == content


def test_reading_a_missing_run_makes_nothing(tmp_path):
    with pytest.raises(InputError, match="no such folder"), read_run(tmp_path / "none"):
        pass
    assert "no such folder" in refusal("judge", tmp_path / "none")
    assert not (tmp_path / "none").exists()


def test_a_run_interrupted_before_it_has_a_plan_is_not_left_to_be_resumed_as_the_demo(tmp_path):
    with pytest.raises(KeyboardInterrupt), write_run(tmp_path / "run"):
        raise KeyboardInterrupt
    assert not (tmp_path / "run").exists()


def test_the_report_says_when_a_run_was_resumed_by_another_release(run):
    assert "resumed with" not in mmtau("run", "--trials", 2, "--out", run).out
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        database.execute("""REPLACE INTO manifest VALUES ('versions', '{"mmtau": "0.0.1"}')""")
    shown = " ".join(mmtau("run", "--trials", 3, "--out", run).out.split())
    assert "resumed with another mmtau" in shown
    assert "in place of 0.0.1" in shown


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE conversations SET body = substr(body, 1, 50)",
        "UPDATE conversations SET checks = '[]'",
        "UPDATE judgements SET labels = 'null'",
        "UPDATE judgements SET warnings = '['",
        "UPDATE tasks SET body = ''",
        "UPDATE manifest SET value = '{' WHERE key = 'config'",
    ],
)
def test_a_damaged_record_is_named_in_one_line(run, damage):
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        database.execute(damage)
    assert "run.sqlite has a damaged record" in refusal("report", run)


def test_a_run_whose_writer_was_killed_with_its_journal_open_can_be_read(run, tmp_path):
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        database.execute("PRAGMA cache_size = 1")  # So that the file is changed before the commit.
        database.execute("UPDATE conversations SET body = zeroblob(1000000)")
        killed = shutil.copytree(run, tmp_path / "killed")
    assert (killed / "run.sqlite-journal").exists()
    assert len(mmtau("export", killed).rows) == 1

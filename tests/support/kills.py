"""Kills a command with SIGKILL at a chosen point of its work, and checks what it leaves.

A *step* is something that a command is about to do to the outside: run an SQL statement, rename a
file, or start a speech worker. Points are counted in steps, so they don't depend on the clock.
"""

import multiprocessing
import os
import re
import signal
import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from mmtau.cli import main
from mmtau.store import read_run
from mmtau.store.database import FILE_NAME, holds_run
from tests.support.commands import exported, mmtau
from tests.support.speech import QuickPool, speech_in

CONVERSATION, JUDGEMENT = "REPLACE INTO conversations", "REPLACE INTO judgements"
WORKER = "start a worker"
TELECOM = ("--limit", 2, "--persona", "easy,hard")
"""The flags of a run whose tasks every start has ready."""

_KEY_COLUMNS = {"conversations": "id", "judgements": "conversation", "memo": "key"}
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Point:
    """The `count`th step that starts with `step`, or the one that comes `later` steps after it."""

    step: str
    count: int = 1
    later: int = 0


WHILE_STARTING = [Point(f"rename {FILE_NAME}"), Point("REPLACE INTO manifest", later=2)]
WHILE_ENDING = [Point("PRAGMA journal_mode", count=2), Point("rename report.html")]


def random_points(rng, number, step, most):
    """Points during or soon after a step, each within the first `most` such steps of its start."""
    return [Point(step, rng.randint(1, most), rng.randint(0, 4)) for _ in range(number)]


def kill_repeatedly(command, run, points, after_each=lambda: None):
    """Kills the command at each point in turn, and then lets it finish.

    No start may lose or write again what is stored, and no killed run may pass for a whole one.
    """
    stored, seemed_whole = set(), []
    for point in [*points, None]:
        status, output = _run_until(point, [*command, "--out", run])
        assert status == (-signal.SIGKILL if point else 0), (point, output[-2000:])
        for table, key in stored:
            assert not re.search(f"^REPLACE INTO {table} .*'{key}'", output, re.MULTILINE), point
        after_each()
        before, stored = stored, _stored(run)
        assert {row for row in before if row[0] != "memo"} <= stored, point
        if stored and _is_complete(run):
            seemed_whole.append((point, stored))
    assert [point for point, rows in seemed_whole if rows != stored] == []


def assert_same_run(killed, unbroken):
    """The two have the same files, stored rows, events, audio and figures."""
    assert _files(killed) == _files(unbroken)
    assert _stored(killed) == _stored(unbroken)
    assert exported(killed) == exported(unbroken)
    assert _figures(killed) == _figures(unbroken)


def _files(run):
    """Each file's name, and the content of the audio."""
    files = [file for file in run.rglob("*") if file.is_file()]
    return {file.relative_to(run): file.suffix == ".flac" and file.read_bytes() for file in files}


def _figures(run):
    """The report, less the time of the run and how long its work took."""
    report = mmtau("report", run, "--json").json
    del report["about"]["created"]
    for condition in report["conditions"]:
        del condition["operation"]
    return report


def _stored(run):
    """The table and the key of each stored conversation, judgement and recognised clip."""
    if not holds_run(run):
        return set()
    # Read-only, so that it doesn't tidy up after the killed process.
    with closing(sqlite3.connect(f"{(run / FILE_NAME).as_uri()}?mode=ro", uri=True)) as database:
        rows = set()
        for table, column in _KEY_COLUMNS.items():
            rows.update(database.execute(f"SELECT '{table}', {column} FROM {table}"))
        return rows


def _is_complete(run):
    with read_run(run) as store:
        return store.is_complete()


def _run_until(point, command):
    """The command's exit status, and its output with its steps."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.warm_start"])
    reader, writer = context.Pipe(duplex=False)
    arguments = (point, list(map(str, command)), dict(os.environ), writer)
    process = context.Process(target=_in_child, args=arguments)
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)):  # For the server's imports.
        process.start()
    writer.close()
    output = b""
    with reader:
        # Workers inherit the pipe, so it ends only when they all have.
        while True:
            assert reader.poll(_PATIENCE_SECONDS), f"a process is still running after {point}"
            if not (more := os.read(reader.fileno(), 1 << 16)):
                break
            output += more
    process.join()
    return process.exitcode, output.decode(errors="replace")


def _in_child(point, command, environment, output):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(output.fileno(), 1)
    os.dup2(output.fileno(), 2)
    _watch_steps(_Killer(point).before)
    if not (point and point.step == WORKER):  # A real worker takes a second to start.
        speech_in(QuickPool()).start()
    sys.exit(main(command))


def _watch_steps(before):
    """Has `before` called with a description of each step."""
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        if str(arguments[0]).endswith(FILE_NAME):
            connection.set_trace_callback(before)
        return connection

    def audit(event, arguments):
        if event == "os.rename" and "__pycache__" not in str(arguments[0]):
            before(f"rename {Path(arguments[0]).name}")
        elif event == "subprocess.Popen" and "mmtau.audio.workers.pool" in arguments[1]:
            before(WORKER)

    patch("sqlite3.connect", traced).start()
    sys.addaudithook(audit)


class _Killer:
    """Prints each step of this process, and kills the process at a point."""

    def __init__(self, point):
        self.point = point
        self.matches = self.steps_after = 0

    def before(self, step):
        step = step.strip()
        if step.startswith("SELECT"):
            return
        if self.point and self.matches < self.point.count:
            self.matches += step.startswith(self.point.step)
        if self.point and self.matches == self.point.count:
            if self.steps_after == self.point.later:
                os.kill(os.getpid(), signal.SIGKILL)
            self.steps_after += 1
        os.write(2, f"\n{step:.200}\n".encode())

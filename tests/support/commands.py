"""The command line, run in this process or in a new one."""

import contextlib
import io
import json
import subprocess
import sys
from dataclasses import dataclass

from mmtau.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def mmtau(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Outcome(status, out.getvalue(), err.getvalue())


def in_new_process(*arguments):
    command = [sys.executable, "-m", "mmtau", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400)
    return Outcome(done.returncode, done.stdout, done.stderr)


def refusal(*arguments):
    """The one line with which a command is refused."""
    outcome = mmtau(*arguments)
    assert (outcome.status, outcome.out) == (2, ""), outcome
    (line,) = outcome.err.splitlines()
    return line


def exported(run):
    """The run's conversations, less their timings."""
    rows = mmtau("export", run).rows
    for row in rows:
        for turn in row["turns"]:
            del turn["latency"]
    return rows


def brief_call(request):
    """A model server's script in which the caller hangs up after one exchange."""
    is_caller = any(
        tool["function"]["name"] == "reboot_device" for tool in request.get("tools", ())
    )
    if not is_caller:
        return "Please restart your phone."
    answered = any("restart your phone" in str(m["content"]) for m in request["messages"])
    return "###STOP###" if answered else "My phone is broken."

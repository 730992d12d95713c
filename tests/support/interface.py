"""Lists the JSON fields, columns and settings that the installed mmtau offers.

Run as a script under a release, it prints the list that tests/released/ keeps for that release.
"""

import contextlib
import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import mmtau
from mmtau.cli import main

STORED_RUN = Path(__file__).parents[1] / "stored" / "format-1"
# An ablation lists only the metrics that are defined, and in text the agent has nothing to clarify.
QUESTION_JUDGE = f"{Path(__file__).with_name('question_judge.py')}:Judge"


def printed(*arguments):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
        main([str(argument) for argument in arguments])
    return out.getvalue()


def field_paths(value, prefix=""):
    """Such as `conditions.metrics.te.value`. Keys that are data, such as warnings, are left out."""
    paths = set()
    if isinstance(value, list):
        for item in value:
            paths |= field_paths(item, prefix)
    if isinstance(value, dict):
        for key, item in value.items():
            if key.isidentifier() and key != "arguments":
                paths.add(prefix + key)
                paths |= field_paths(item, f"{prefix}{key}.")
    return paths


def leaves(paths):
    parents = {path.rpartition(".")[0] for path in paths}
    return " ".join(sorted(set(paths) - parents))


def offered(folder):
    old = shutil.copytree(STORED_RUN, folder / "old")
    planted, text = folder / "planted", folder / "text"
    printed("run", "--tasks", "planted", "--limit", 24, "--out", planted)
    flags = ("--modality", "text", "--limit", 2, "--persona", "hard", "--trials", 2)
    printed("run", *flags, "--injection", "none,dynamic", "--judge", QUESTION_JUDGE, "--out", text)
    commands = {
        "report of a voice run": ("report", old),
        "report of an ablation": ("report", text),
        "compare": ("compare", old, old),
        "agreement": ("agreement", planted),
    }
    found = {name: field_paths(json.loads(printed(*c, "--json"))) for name, c in commands.items()}
    rows = [json.loads(line) for line in printed("export", planted).splitlines()]
    found["export"] = field_paths(rows)
    found["CSV export"] = set(printed("export", old, "--format", "csv").split("\n")[0].split(","))
    tasks = printed("tasks", "list", "--limit", 1, "--json")
    found["tasks list"] = field_paths(json.loads(tasks))
    run = mmtau.load(old)
    for frame in ("metrics", "conversations", "turns", "tool_calls"):
        found[f"Run.{frame}"] = set(getattr(run, frame).columns)
    found["mmtau.compare"] = set(mmtau.compare(run, run).columns)
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = offered(Path(scratch))
    json.dump({name: leaves(paths).split() for name, paths in found.items()}, sys.stdout, indent=0)

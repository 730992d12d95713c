"""Lists the flags, settings, JSON fields and columns that the installed mmtau offers.

Run as a script at a release, it prints the list that tests/released/ keeps for that release.
"""

import contextlib
import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import typer

import mmtau
from mmtau.cli import app, main
from mmtau.runner.planning.config import Config

STORED = Path(__file__).parents[1] / "stored"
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
    return sorted(set(paths) - parents)


def flags_of(command, path="mmtau"):
    """Such as `mmtau tasks list --json`."""
    flags = {f"{path} {flag}" for option in command.params for flag in option.opts if "-" in flag}
    for name, subcommand in getattr(command, "commands", {}).items():
        flags |= flags_of(subcommand, f"{path} {name}")
    return flags


def keys_in(schema, sections, prefix="", inside=()):
    """A config's keys, such as `limits.max_steps`. `sections` are the schemas that it refers to."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name in inside:
            return set()
        return keys_in(sections[name], sections, prefix, (*inside, name))
    keys = set()
    for key, value in schema.get("properties", {}).items():
        keys |= {prefix + key} | keys_in(value, sections, f"{prefix}{key}.", inside)
    for part in filter(None, [*schema.get("anyOf", ()), schema.get("items")]):
        keys |= keys_in(part, sections, prefix, inside)
    return keys


def flags_and_settings():
    schema = Config.model_json_schema()
    return {
        "flags": flags_of(typer.main.get_command(app)),
        "settings": keys_in(schema, schema["$defs"]),
    }


def offered(folder):
    old = shutil.copytree(STORED / "format-1", folder / "old")
    calls = shutil.copytree(STORED / "format-2-calls", folder / "calls")
    real = shutil.copytree(STORED / "format-2-import", folder / "real")
    planted, text = folder / "planted", folder / "text"
    printed("run", "--tasks", "planted", "--limit", 24, "--out", planted)
    flags = ("--modality", "text", "--limit", 2, "--persona", "hard", "--trials", 2)
    printed("run", *flags, "--injection", "none,dynamic", "--judge", QUESTION_JUDGE, "--out", text)
    commands = {
        "report of a voice run": ("report", old),
        "report of an ablation": ("report", text),
        "compare": ("compare", old, old),
        "agreement": ("agreement", planted),
        "report of duplex calls in two languages": ("report", calls),
        "report of real calls": ("report", real),
        "compare with criteria": ("compare", calls, calls),
        "compare with real calls": ("compare", calls, real),
    }
    found = {name: field_paths(json.loads(printed(*c, "--json"))) for name, c in commands.items()}
    rows = [json.loads(line) for line in printed("export", planted).splitlines()]
    found["export"] = field_paths(rows)
    for name, run in (("export of duplex calls", calls), ("export of real calls", real)):
        found[name] = field_paths(list(map(json.loads, printed("export", run).splitlines())))
    found["CSV export"] = set(printed("export", old, "--format", "csv").split("\n")[0].split(","))
    tasks = printed("tasks", "list", "--limit", 1, "--json")
    found["tasks list"] = field_paths(json.loads(tasks))
    run = mmtau.load(old)
    for frame in ("metrics", "conversations", "turns", "tool_calls"):
        found[f"Run.{frame}"] = set(getattr(run, frame).columns)
    found["mmtau.compare"] = set(mmtau.compare(run, run).columns)
    return found | flags_and_settings()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = offered(Path(scratch))
    json.dump({name: leaves(paths) for name, paths in found.items()}, sys.stdout, indent=0)

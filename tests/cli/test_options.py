"""`--help`, and the flags of factors, which need no edit but their declaration in `Condition`."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from mmtau.cli import app
from mmtau.records import FACTORS
from tests.support.commands import mmtau

ROOT = Path(__file__).parents[2]
DOCSTRING_OF_CONDITION = '"""One combination of an experiment\'s factors."""\n'
NEW_FACTOR = """
    pace: Annotated[
        Literal["steady", "rushed"],
        Factor(help="steady, rushed.", nesting=65, voice_only=True),
    ] = "steady"
"""


def commands(command, words=()):
    yield words, command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, (*words, name))


def test_every_help_fits_a_terminal_and_shows_each_flag_and_command_once(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for words, command in commands(typer.main.get_command(app)):
        shown = mmtau(*words, "--help").out
        assert max(map(len, shown.splitlines())) <= 80, words
        assert not re.search(r"None|<\w+|\{|\.\.\.\n(?!\n)", shown), words
        flags = [param.opts[0] for param in command.params if param.opts[0].startswith("--")]
        for name in [*flags, *getattr(command, "commands", ())]:
            assert len(re.findall(rf"^  {name} ", shown, re.MULTILINE)) == 1, (words, name)


def test_the_help_of_run_starts_with_a_few_common_options():
    common = mmtau("run", "--help").out.split("Common options:\n")[1].split("\n\n")[0]
    flags = re.findall(r"^  (--\S+)", common, re.MULTILINE)
    assert flags[0] == "--agent"
    assert len(flags) <= 8


def test_every_factor_has_a_flag_with_its_own_help():
    shown = "".join(mmtau("run", "--help").out.split())
    for name, factor in FACTORS.items():
        row = f"--{name.replace('_', '-')} {factor.metavar} {factor.help}"
        assert row.replace(" ", "") in shown


@pytest.fixture(scope="module")
def with_new_factor(tmp_path_factory):
    """Runs Python beside a copy of the package, in which only one declaration was added."""
    folder = tmp_path_factory.mktemp("copy")
    for name in ("mmtau", "audio", "configs", "judges", "metrics", "personas"):
        shutil.copytree(ROOT / name, folder / name)
    file = folder / "mmtau/records/conditions.py"
    source = file.read_text("utf-8")
    assert source.count(DOCSTRING_OF_CONDITION) == 1
    declared = source.replace(DOCSTRING_OF_CONDITION, DOCSTRING_OF_CONDITION + NEW_FACTOR)
    file.write_text(declared, "utf-8")

    def python(*words):
        done = subprocess.run(
            [sys.executable, *map(str, words)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return python


@pytest.mark.slow
def test_a_new_factor_is_crossed_exported_and_reported(with_new_factor, tmp_path):
    def command(*words):
        return with_new_factor("-m", "mmtau", *words)

    assert "--pace NAMES steady, rushed." in " ".join(command("run", "--help").split())

    run = tmp_path / "run"
    command("run", "--pace", "Steady,rushed", "--channel", "perfect", "--limit", 1, "--out", run)
    expected = {("text", "steady"), ("voice", "steady"), ("voice", "rushed")}
    outputs = {
        "jsonl": [json.loads(line) for line in command("export", run).splitlines()],
        "csv": list(csv.DictReader(command("export", run, "--format", "csv").splitlines())),
        "report": json.loads(command("report", run, "--json"))["conditions"],
    }
    for name, rows in outputs.items():
        assert {(row["modality"], row.get("pace")) for row in rows} == expected, name
    assert "--pace steady,rushed" in (run / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_run_from_before_a_new_factor_resumes_with_it_as_a_keyword(with_new_factor, tmp_path):
    run = tmp_path / "run"
    mmtau("run", "--modality", "text", "--limit", 1, "--out", run)
    script = f"""
import mmtau
mmtau.run(out={str(run)!r}, limit=2)
again = mmtau.run(out={str(run)!r}, pace="rushed")
print([each["pace"] for each in again.results["conditions"]], len(again.conversations))
"""
    # The factor is for voice only, so the text condition keeps its default and its conversations.
    assert with_new_factor("-c", script) == "['steady'] 2\n"

"""The docs' examples. `sh` and `python` blocks run with no key; `console` ones are parsed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from mmtau.cli import app
from mmtau.inputs.settings import read_settings
from mmtau.runner.planning.config import Config
from tests.support.commands import mmtau

ROOT = Path(__file__).parents[1]
MMTAU = typer.main.get_command(app)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [text for language, text in found if language in languages]


def pages_with(*languages):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, *languages)], ids=lambda page: page.name
    )


def command_lines(page, *languages):
    return "".join(blocks(page, *languages)).replace("\\\n", " ").splitlines()


@pages_with("sh", "console")
def test_every_command_shown_has_its_flags(page):
    for line in command_lines(page, "sh", "console"):
        if shown := re.match(r"(?:\$ )?(?:\.venv/bin/)?mmtau (.*?)(?: [>|&].*)?$", line):
            command, words = MMTAU, shlex.split(shown[1], comments=True)
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            assert command.make_context("mmtau", words).params


@pages_with("yaml")
def test_every_config_shown_is_valid(page, tmp_path):
    for text in blocks(page, "yaml"):
        if re.match(r"\w*", text)[0] in Config.model_fields:
            (tmp_path / "shown.yaml").write_text(text)
            assert read_settings(Config, tmp_path / "shown.yaml").model_fields_set


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def is_plain_mmtau_command(line):
    """Whether the line runs mmtau and needs no shell. If so, it is quicker in this process."""
    unquoted = re.sub(r"'[^']*'", "", line)
    return line.startswith("mmtau ") and not re.search(r"[<>|&;*$~`]", unquoted)


def run_program(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@pytest.mark.slow
@pages_with("sh", "python")
@pytest.mark.usefixtures("warm_speech")
def test_the_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for line in command_lines(page, "sh"):
        if is_plain_mmtau_command(line):
            outcome = mmtau(*shlex.split(line, comments=True)[1:])
            assert outcome.status == 0, f"{line}\n{outcome.err}"
        else:
            run_program("bash", "-euc", line)
    for text in blocks(page, "python"):
        run_program(sys.executable, "-c", text)

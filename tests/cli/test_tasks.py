import json

import pytest
from typer.testing import CliRunner

from mmtau.cli.tasks import app
from mmtau.errors import InputError


@pytest.fixture(autouse=True)
def no_official_data(monkeypatch):
    monkeypatch.delenv("TAU2_DATA_DIR", raising=False)


def tasks(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_list_gives_a_line_for_each_task_of_each_domain():
    lines = tasks("list", "--domain", "retail,airline", "--limit", 2).stdout.splitlines()
    assert [line.split("\t")[:2] for line in lines] == [
        [domain, name]
        for domain in ("retail", "airline")
        for name in ("001-simple", "002-compound")
    ]


def test_show_gives_the_instructions_and_the_solution():
    shown = tasks("show", "001-simple", "--domain", "airline").stdout
    assert "You want to cancel" in shown
    assert "agent: cancel_reservation(reservation_id=" in shown
    with pytest.raises(InputError, match="did you mean '001-simple'"):
        tasks("show", "001-simpel", "--domain", "airline")


@pytest.mark.parametrize("domain", ["telecom", "retail", "airline"])
def test_a_generated_file_brings_its_own_database_whatever_the_seed(domain, tmp_path):
    file = tmp_path / "tasks.json"
    tasks("generate", "--domain", domain, "--seed", 7, "--limit", 10, "--out", file)
    verified = tasks("verify", "--domain", domain, "--tasks", file)
    assert (verified.exit_code, verified.stdout) == (0, "10 of 10 tasks are fair tests.\n")
    assert tasks("list", "--domain", domain, "--tasks", file, "--json").stdout == file.read_text()


def test_a_file_holds_one_domain():
    with pytest.raises(InputError, match="one domain"):
        tasks("generate", "--domain", "retail,airline", "--limit", 1)


def test_verify_names_an_unfair_task_in_plain_text_and_exits_with_1(tmp_path):
    idle = {"id": "a\x1b[2Jb", "user_scenario": {"instructions": "Hi."}, "evaluation_criteria": {}}
    (tmp_path / "tasks.json").write_text(json.dumps([idle]))
    result = tasks("verify", "--domain", "retail", "--tasks", tmp_path / "tasks.json")
    assert result.exit_code == 1
    cause = "it has no criteria, so its conversations can't be graded"
    assert result.stdout.splitlines()[0] == f"retail\ta [2Jb\t{cause}"

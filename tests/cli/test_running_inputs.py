"""What `mmtau run` does with relative paths, huge numbers, mistaken domains and languages."""

import shutil
from pathlib import Path

import pytest

from mmtau import run
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.resume import adopt
from mmtau.store import read_run, write_run
from tests.support.commands import mmtau, refusal

EXAMPLES = Path(__file__).parents[2] / "examples"
AGENT = """
class Agent:
    def __init__(self, seat):
        pass

    async def reply(self, heard):
        return "Goodbye. ###STOP###"
"""
JUDGE = """
from mmtau.judges.case import Judgement
from mmtau.judges.rules import label


class Mine:
    name, version = "mine", "1"

    async def judge(self, case, seed):
        return Judgement(label(case))
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder with a run whose every file is named by a relative path."""
    home = tmp_path / "project"
    (home / "own").mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(home)
    Path("agent.py").write_text(AGENT)
    Path("own/judge.py").write_text(JUDGE)
    Path("own/shy.yaml").write_text("traits: {terse: true}")
    Path("own/line.yaml").write_text("effects: [gain: {db: -6}]")
    mmtau("tasks", "generate", "--limit", 2, "--out", "tasks.json")
    outcome = mmtau(
        *("run", "--agent", "agent.py:Agent", "--caller", "scripted", "--tasks", "tasks.json"),
        *("--persona", "./own/shy.yaml", "--channel", "own/line.yaml@10", "--modality", "text"),
        *("--judge", "own/judge.py:Mine", "--limit", 1, "--out", "runs/one"),
    )
    assert outcome.status == 0, outcome.err
    monkeypatch.chdir(tmp_path / "elsewhere")
    return home


def held(folder):
    with read_run(folder) as store:
        assert store.is_complete()
        return [conversation.condition.agent for conversation in store.conversations()]


def test_a_run_resumes_from_another_folder_that_has_a_file_of_the_same_name(project):
    Path("agent.py").write_text("raise ValueError('another agent')")
    assert mmtau("run", "--out", project / "runs/one", "--dry-run").status == 0
    assert mmtau("run", "--out", project / "runs/one", "--limit", 2).status == 0
    assert mmtau("judge", project / "runs/one").status == 0
    assert held(project / "runs/one") == ["agent.py:Agent"] * 2


def test_a_file_named_in_the_command_is_the_one_in_the_current_folder(project):
    Path("agent.py").write_text(AGENT.replace("Goodbye", "Farewell"))
    outcome = mmtau("run", "--out", project / "runs/one", "--agent", "agent.py:Agent")
    assert outcome.status == 2
    assert "source was" in outcome.err
    assert mmtau("run", "--out", project / "runs/one").status == 0


def test_the_runs_agent_is_known_by_another_path_to_its_file(project):
    command = ("run", "--out", project / "runs/one", "--limit", 2)
    assert mmtau(*command, "--agent", "../project/agent.py:Agent").status == 0
    assert held(project / "runs/one") == ["agent.py:Agent"] * 2


@pytest.mark.parametrize(("moved", "resumed"), [(".", "moved/runs/one"), ("runs/one", "moved")])
def test_a_run_resumes_after_it_or_its_project_was_moved(project, moved, resumed):
    shutil.move(project / moved, "moved")
    run(out=resumed, limit=2)
    assert len(held(Path(resumed))) == 2


def test_a_run_with_no_record_of_its_paths_finds_them_above_its_folder(project):
    (project / "runs/one/paths.json").unlink()
    assert mmtau("run", "--out", project / "runs/one", "--limit", 2).status == 0


@pytest.mark.parametrize(
    ("flags", "limit"),
    [
        (("--trials", 10**8), "1,000 trials"),
        (("--limit", 10**8), "10,000 generated tasks"),
        (("--limit", 10**8, "--tasks", "planted"), "10,000 generated tasks"),
        (("--limit", 10_000, "--trials", 1000), "1,000,000 conversations"),
        (("--snr", ",".join(map(str, range(5000)))), "1,000 values"),
        (("--snr", ",".join(map(str, range(600))), "--persona", "easy,hard"), "1,000 conditions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_plan_past_a_limit_is_refused_with_the_limit(tmp_path, flags, limit):
    assert f"the limit is {limit}" in refusal("run", *flags, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_judges_repeats_have_a_limit(project):
    line = refusal("judge", project / "runs/one", "--judge", "rules", "--repeats", 10**8)
    assert "the limit is 100 repeats" in line


def test_a_dry_run_counts_more_tasks_than_it_generates():
    shown = mmtau("run", "--domain", "airline", "--limit", 10_000, "--agent", "x/y", "--dry-run")
    assert "20000 conversations" in shown.out.replace(",", "")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("from mmtau import critical\ncritical('rx_number')", "the kind must be one of phone, "),
        ("raise ValueError('two\\nlines')", "ValueError: two lines (clinic.py, line"),
        ("import sys\nsys.exit('no key')", "SystemExit: no key"),
        ("clinic = replace(clinic, policy='Be kind.')", "policy is a str, not a Policy"),
        ("clinic = replace(clinic, database=lambda seed: {}['x'])", "database: KeyError: 'x'"),
        ("clinic = replace(clinic, tasks=lambda *_: [{}])", "one is a dict, not a Task"),
        ("@clinic.agent_tools.read\ndef find(state, day: 'Day'): ...", "tool find: NameError"),
    ],
)
def test_a_mistake_in_a_domain_is_one_line(tmp_path, mistake, cause):
    file = shutil.copytree(EXAMPLES / "clinic", tmp_path / "own") / "clinic.py"
    file.write_text(f"{file.read_text()}\nfrom dataclasses import replace\n{mistake}\n")
    assert cause in refusal("tasks", "list", "--domain", f"{file}:clinic")


@pytest.mark.parametrize("text", ["description: You speak Spanish.", "voice: es_ES-davefx-medium"])
def test_a_persona_with_another_language_gets_a_warning_in_voice_only(tmp_path, text):
    (tmp_path / "rosa.yaml").write_text(text)
    command = ("run", "--persona", tmp_path / "rosa.yaml", "--limit", 1, "--dry-run")
    assert "warning: The persona 'rosa'" in mmtau(*command).err
    assert mmtau(*command, "--modality", "text").err == ""
    plan = make_plan(resolve_config(None, {"persona": str(tmp_path / "rosa.yaml"), "limit": 1}))
    with write_run(tmp_path / "run") as store:
        adopt(store, plan)
        (remark,) = store.manifest().remarks
    assert "not the agent's loss" in remark

import shutil
from pathlib import Path

import pytest

from mmtau import run
from mmtau.store import read_run
from tests.support.commands import mmtau

pytestmark = pytest.mark.slow

AGENT = """
class Agent:
    def __init__(self, context):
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
    Path("own/quiet.yaml").write_text("effects: [gain: {db: -6}]")
    mmtau("tasks", "generate", "--limit", 2, "--out", "tasks.json")
    outcome = mmtau(
        *("run", "--agent", "agent.py:Agent", "--caller", "scripted", "--tasks", "tasks.json"),
        *("--persona", "./own/shy.yaml", "--channel", "own/quiet.yaml@10", "--modality", "text"),
        *("--judge", "own/judge.py:Mine", "--limit", 1, "--out", "runs/one"),
    )
    assert outcome.status == 0, outcome.err
    monkeypatch.chdir(tmp_path / "elsewhere")
    return home


def agents_of_conversations(folder):
    with read_run(folder) as store:
        assert store.is_complete()
        return [conversation.condition.agent for conversation in store.conversations()]


def test_a_run_resumes_from_another_folder_that_has_a_file_of_the_same_name(project):
    Path("agent.py").write_text("raise ValueError('another agent')")
    assert mmtau("run", "--out", project / "runs/one", "--dry-run").status == 0
    assert mmtau("run", "--out", project / "runs/one", "--limit", 2).status == 0
    assert mmtau("judge", project / "runs/one").status == 0
    assert agents_of_conversations(project / "runs/one") == ["agent.py:Agent"] * 2


def test_a_file_named_in_the_command_is_the_one_in_the_current_folder(project):
    Path("agent.py").write_text(AGENT.replace("Goodbye", "Farewell"))
    outcome = mmtau("run", "--out", project / "runs/one", "--agent", "agent.py:Agent")
    assert outcome.status == 2
    assert "source was" in outcome.err
    assert mmtau("run", "--out", project / "runs/one").status == 0


def test_the_runs_agent_is_known_by_another_path_to_its_file(project):
    command = ("run", "--out", project / "runs/one", "--limit", 2)
    assert mmtau(*command, "--agent", "../project/agent.py:Agent").status == 0
    assert agents_of_conversations(project / "runs/one") == ["agent.py:Agent"] * 2


@pytest.mark.parametrize(("moved", "resumed"), [(".", "moved/runs/one"), ("runs/one", "moved")])
def test_a_run_resumes_after_it_or_its_project_was_moved(project, moved, resumed):
    shutil.move(project / moved, "moved")
    run(out=resumed, limit=2)
    assert len(agents_of_conversations(Path(resumed))) == 2


def test_a_run_with_no_record_of_its_paths_finds_them_above_its_folder(project):
    (project / "runs/one/paths.json").unlink()
    assert mmtau("run", "--out", project / "runs/one", "--limit", 2).status == 0

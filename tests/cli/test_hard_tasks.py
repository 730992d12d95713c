import json
from pathlib import Path

import pytest
from faker.providers.person import en_IE

from mmtau.domains.hard import names
from tests.support.commands import mmtau, refusal

HARD = ("--tasks", "hard", "--domain", "retail", "--seed", 3, "--limit", 2)
IN_TEXT = ("--agent", "reference", "--modality", "text")
CLINIC = Path(__file__).parents[2] / "examples/clinic/clinic.py"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard") / "run"
    assert mmtau("run", *HARD, *IN_TEXT, "--out", folder).status == 0
    return folder


@pytest.fixture
def other_faker(run, monkeypatch):
    """Faker as another version might be, with one more Irish name. `run` was made before."""
    monkeypatch.setattr(en_IE.Provider, "last_names", (*en_IE.Provider.last_names, "Aaberg"))
    names._origins.cache_clear()
    yield
    names._origins.cache_clear()


def grades(run):
    return [row["grade"]["success"] for row in mmtau("export", run).rows]


@pytest.mark.slow
def test_an_export_is_graded_again_on_the_hard_database(run, tmp_path):
    file = tmp_path / "results.json"
    file.write_text(mmtau("export", run, "--format", "tau2").out, "utf-8")
    assert mmtau("import", file, "--out", tmp_path / "again").status == 0
    assert grades(tmp_path / "again") == grades(run) == [True, True]


@pytest.mark.slow
@pytest.mark.usefixtures("other_faker")
def test_tasks_from_another_version_of_faker_are_not_resumed_compared_or_gated(run, tmp_path):
    assert "the retail database was" in refusal("run", "--out", run)
    assert mmtau("run", *HARD, *IN_TEXT, "--out", tmp_path).status == 0
    assert "Faker's version" in refusal("compare", run, tmp_path)
    gate = mmtau("gate", tmp_path, "--baseline", run)
    assert gate.status != 0
    assert "Faker's" in gate.out + gate.err


@pytest.mark.slow
def test_a_file_of_hard_tasks_runs_only_on_the_database_that_it_was_made_for(tmp_path):
    file = tmp_path / "tasks.json"
    tasks = mmtau("tasks", "generate", *HARD).json
    file.write_text(json.dumps(tasks))
    verify = ("tasks", "verify", "--domain", "retail", "--tasks", file)
    assert "2 of 2 tasks are fair" in mmtau(*verify).out
    file.write_text(json.dumps([task | {"database_seed": 4} for task in tasks]))
    assert "not generated for the hard retail database" in refusal(*verify)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--tasks", "hard", "--split", "base"), "hard tasks have no splits"),
        (("--tasks", "hard", "--domain", "telecom-workflow"), "official data has no hard tasks"),
        (("--tasks", "hard", "--domain", f"{CLINIC}:clinic"), "has no hard_database"),
        (("--domain", f"{CLINIC}:clinic", "--task-id", "hard-1"), "add --tasks hard"),
    ],
)
def test_a_request_for_hard_tasks_that_cannot_be_met_names_the_cause(flags, cause):
    assert cause in refusal("run", *flags, "--agent", "reference", "--dry-run")

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import exported, mmtau, refusal


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TAU2_DATA_DIR", raising=False)


@pytest.mark.slow
def test_a_run_comes_back_whole_from_its_export(tmp_path):
    flags = ("--domain", "telecom,retail", "--modality", "text", "--persona", "easy,hard")
    mmtau("run", *flags, "--limit", 3, "--seed", 7, "--out", "run")
    (tmp_path / "results.json").write_text(mmtau("export", "run", "--format", "tau2").out)
    assert mmtau("import", "results.json", "--out", "again").status == 0
    before, after = (
        [(r["id"], r["success"], r["turns"]) for r in exported(f)] for f in ("run", "again")
    )
    assert after == before
    assert "holds a run already" in refusal("import", "results.json", "--out", "again")
    assert "imported" in refusal("run", "--out", "again")


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_export_to_a_full_disk_gets_one_line(form):
    mmtau("run", "--modality", "text", "--limit", 2, "--out", "run")
    command = [sys.executable, "-m", "mmtau", "export", "run", "--format", form]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert ended.returncode == 2
    assert ended.stderr == "error: can't write the output: No space left on device\n"


def test_a_cut_off_file_leaves_no_run(tmp_path):
    (tmp_path / "results.json").write_text('{"simulations": [{"id"')
    assert "results.json" in refusal("import", "results.json", "--out", "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("criteria", [None, {}, {"actions": []}])
def test_transcripts_with_dummy_tasks_are_ungraded(tmp_path, criteria):
    messages = [
        {"role": "assistant", "content": "How can I help?"},
        {"role": "user", "content": "I want to close my account."},
        {"role": "assistant", "content": "I can't do that."},
    ]
    task = {"id": "dummy", "user_scenario": {"instructions": ""}, "evaluation_criteria": criteria}
    transcript = {"task_id": "dummy", "termination_reason": "user_stop", "messages": messages}
    results = {
        "info": {"environment_info": {"domain_name": "bank"}},
        "tasks": [task],
        "simulations": [transcript, transcript],
    }
    (tmp_path / "results.json").write_text(json.dumps(results))

    domain = ("--domain", "tests.support.bank:DOMAIN")
    printed = mmtau("import", "results.json", *domain, "--out", "run")

    assert printed.status == 0
    assert "there is no pass rate" in printed.out
    assert [(row["status"], row["success"]) for row in exported("run")] == [("ungraded", None)] * 2
    (condition,) = mmtau("report", "run", "--json").json["conditions"]
    assert condition["metrics"]["pass_1"]["value"] is None


@pytest.mark.slow
def test_the_original_benchmarks_published_reliability_is_reproduced(reference_data):
    recorded = reference_data / "tau2/recorded/v1-airline-gpt4o.json"
    mmtau("import", recorded, "--tau2-data", reference_data / "tau2/data", "--out", "run")
    (condition,) = mmtau("report", "run", "--json").json["conditions"]
    found = [condition["metrics"][f"pass_{k}"]["value"] for k in (1, 2, 3, 4)]
    assert found == pytest.approx([0.42, 0.273, 0.22, 0.2], abs=1e-3)

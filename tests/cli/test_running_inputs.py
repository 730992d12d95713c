"""What `mmtau run` does with huge numbers, mistaken domains and other languages."""

import shutil
from pathlib import Path

import pytest

from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.resume import store_plan
from mmtau.store import write_run
from tests.support.commands import mmtau, refusal

EXAMPLES = Path(__file__).parents[2] / "examples"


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


def test_a_judges_repeats_have_a_limit(tmp_path):
    mmtau("run", "--modality", "text", "--limit", 1, "--out", tmp_path / "run")
    message = refusal("judge", tmp_path / "run", "--judge", "rules", "--repeats", 10**8)
    assert "the limit is 100 repeats" in message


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
def test_a_persona_with_another_language_gets_a_warning_in_voice_only(tmp_path, monkeypatch, text):
    # A plan checks that its voices exist, and this one needn't be downloaded.
    monkeypatch.setattr("mmtau.audio.tts.piper.check", lambda voice: None)
    (tmp_path / "rosa.yaml").write_text(text)
    command = ("run", "--persona", tmp_path / "rosa.yaml", "--limit", 1, "--dry-run")
    assert "warning: The persona 'rosa'" in mmtau(*command).err
    assert mmtau(*command, "--modality", "text").err == ""
    plan = make_plan(resolve_config(None, {"persona": str(tmp_path / "rosa.yaml"), "limit": 1}))
    with write_run(tmp_path / "run") as store:
        store_plan(store, plan)
        (remark,) = store.manifest().remarks
    assert "not the agent's loss" in remark

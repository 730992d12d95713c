import os
import re
import subprocess
import sys

import pytest
import soundfile

from tests.support.commands import exported, mmtau, refusal
from tests.support.speech import shared_speech_workers

TEXT = ("--modality", "text", "--limit", 2)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_call_goes_through_real_speech_and_the_seed_repeats_it(tmp_path):
    command = ("run", "--domain", "telecom", "--limit", 1, "--no-cache", "--out")
    first = mmtau(*command, "a", "--concurrency", 1)
    assert first.status == 0
    assert "a/report.html" in first.out
    text, voice = exported("a")
    assert (text["modality"], voice["modality"], voice["channel"]) == ("text", "voice", "phone")
    assert all(t["heard"] == t["said"] and t["audio"] is None for t in text["turns"])
    assert any(t["heard"] != t["said"] for t in voice["turns"] if t["speaker"] == "caller")
    assert all(t["heard"] == t["said"] for t in voice["turns"] if t["speaker"] == "agent")
    assert all(soundfile.info(tmp_path / "a" / t["audio"]).duration > 0.3 for t in voice["turns"])
    with shared_speech_workers():
        mmtau(*command, "b")
    assert exported("b") == [text, voice]


def test_the_demo_names_its_planted_weakness_and_ends_with_what_to_type_next():
    shown = mmtau("run", "demo", "--modality", "text", "--limit", 1, "--out", "run").out
    assert "one weakness put in on purpose" in " ".join(shown.split())
    explain, own_agent = shown.splitlines()[-2:]
    assert explain.endswith("mmtau explain run --limit 1")
    assert "mmtau run --agent " in own_agent
    assert "demo" not in mmtau("run", "--modality", "text", "--limit", 1, "--out", "other").out


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_the_reference_agent_is_lost_in_loud_noise():
    mmtau("run", "--limit", 6, "--snr", -10, "--out", "run")
    text, voice = mmtau("report", "run", "--json").json["conditions"]
    assert (text["metrics"]["pass_1"]["value"], voice["metrics"]["pass_1"]["value"]) == (1, 0)
    assert voice["metrics"]["mrs"]["value"] == 0


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_two_way_sends_the_agent_through_the_channel_too(tmp_path):
    (tmp_path / "both.yaml").write_text("two_way: true\nlimits: {max_steps: 12}")
    mmtau("run", "both.yaml", "--limit", 1, "--modality", "voice", "--snr", 5, "--out", "run")
    (voice,) = exported("run")
    assert any(t["heard"] != t["said"] for t in voice["turns"] if t["speaker"] == "agent")


@pytest.mark.slow
def test_adding_trials_tasks_and_conditions_gives_what_one_command_would():
    more = ("--limit", 3, "--trials", 2, "--persona", "none,hard")
    mmtau("run", *TEXT, "--out", "grown")
    resumed = mmtau("run", *more, "--out", "grown")
    assert "2 conversations done, 10 to go" in resumed.err
    mmtau("run", "--modality", "text", *more, "--out", "whole")
    grown, whole = (sorted(exported(run), key=lambda row: row["id"]) for run in ("grown", "whole"))
    assert grown == whole


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("--seed", 1), "seed was 0 and is now 1"),
        (("--persona", "hard"), "persona none, and this plan has hard"),
        (("--agent", "openai/other"), "agent reference, and this plan has openai/other"),
        (("--caller", "openai/other"), "the caller of reference was"),
        (("--tasks", "planted"), "planted"),
    ],
)
def test_resuming_with_another_setting_is_refused_and_changes_nothing(change, named):
    mmtau("run", *TEXT, "--out", "run")
    before = mmtau("report", "run", "--json").out
    assert named in refusal("run", *change, "--out", "run")
    assert mmtau("report", "run", "--json").out == before


def test_resuming_with_an_edited_persona_is_refused(tmp_path):
    (tmp_path / "shy.yaml").write_text("description: Shy.")
    mmtau("run", *TEXT, "--persona", "shy.yaml", "--out", "run")
    (tmp_path / "shy.yaml").write_text("description: Bold.")
    assert "persona shy: description was" in refusal("run", "--out", "run")


def test_a_damaged_run_doesnt_keep_a_new_one_from_starting(tmp_path):
    (tmp_path / "runs/run-1").mkdir(parents=True)
    (tmp_path / "runs/run-1/run.sqlite").touch()
    assert "runs/run-2/report.html" in mmtau("run", *TEXT).out


def test_without_a_folder_a_finished_run_is_never_passed_off_as_new():
    assert "runs/run-1/report.html" in mmtau("run", *TEXT).out
    assert "runs/run-2/report.html" in mmtau("run", *TEXT).out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--modality", "smell"), "modality: should be 'text' or 'voice', not 'smell'"),
        (("--domain", "telekom"), "did you mean 'telecom'"),
        (("--channel", "phon"), "did you mean 'phone'"),
        (("--channel", "phone@loud"), "decibels"),
        (("--persona", "nobody"), "unknown persona"),
        (("--snr", "nan"), "snr: should be a finite number"),
        (("--api-base", "localhost:8000"), "api_base: should be an address"),
        (("--limit", 0), "limit: should be greater than 0"),
        (("--trials", "many"), "--trials"),
        (("--task-id", "none-such"), "unknown task"),
        (("--split", "test"), "no splits"),
        (("--policy", "half"), "unknown policy"),
        (("--policy", "without:fun", "--agent", "openai/x"), "unknown policy rule 'fun'"),
        (("--policy", "none"), "a model is needed for --policy none"),
        (("--mode", "oracle-plan"), "a model is needed for --mode oracle-plan"),
        (("--mode", "no-user", "--modality", "voice"), "text only"),
        (("--judge", "none.py:judge"), "no such file"),
        (("--scoring", "x"), "No such option"),
        (("none.yaml",), "no such config file"),
    ],
)
def test_a_wrong_flag_gets_one_line_and_leaves_no_run(tmp_path, flags, cause):
    assert cause in refusal("run", "--limit", 1, *flags, "--out", "run")
    assert not (tmp_path / "run").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "can't write to file/run" in refusal("run", *TEXT, "--out", "file/run")


def test_a_dry_run_shows_the_plan_and_makes_nothing(tmp_path):
    shown = mmtau("run", "persona-ablation", "--dry-run").out
    assert "18 conditions, 432 conversations" in shown
    assert re.search(r"persona +easy, hard, frustrated *\ninjection +none, static, dynamic", shown)
    alone, corrected = map(int, re.findall(r"1 trial: (\d+) points", shown))
    assert alone < corrected
    assert not list(tmp_path.iterdir())


def test_a_run_says_when_its_settings_no_longer_cover_it():
    mmtau("run", *TEXT, "--out", "run")
    assert "fewer tasks or trials" in mmtau("run", "--out", "run", "--limit", 1).out
    assert "fewer tasks or trials" not in mmtau("run", "--out", "run", "--limit", 3).out


def test_output_is_utf8_in_any_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    shown = subprocess.check_output([sys.executable, "-m", "mmtau", "run", "--help"])
    assert "τ²-bench" in shown.decode()


@pytest.mark.parametrize(
    "command",
    [("run", *TEXT, "--out", "run"), ("gate", "run", "--require", "pass_1>=0"), ("export", "run")],
    ids=lambda command: command[0],
)
@pytest.mark.slow
def test_a_reader_that_has_left_costs_neither_the_report_nor_the_status(tmp_path, command):
    if command[0] != "run":
        mmtau("run", *TEXT, "--out", "run")
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        words = [sys.executable, "-m", "mmtau", *map(str, command)]
        assert subprocess.call(words, stdout=pipe, stderr=pipe) == 0
    assert (tmp_path / "run" / "report.html").exists()


@pytest.mark.parametrize("words", [["--help"], ["run", "--help"]], ids=" ".join)
def test_help_loads_nothing_heavy(words):
    probe = (
        f"import sys; from mmtau.cli import main; main({words});"
        "print(*sorted({'numpy', 'litellm', 'mmtau.records'} & sys.modules.keys()), end='!')"
    )
    shown = subprocess.run(
        [sys.executable, "-c", probe], capture_output=True, text=True, check=True
    )
    assert shown.stdout.endswith("\n!")


@pytest.mark.slow
def test_an_ablation_finds_that_knowing_a_novice_shortens_the_call():
    flags = ("--persona", "hard", "--injection", "none,static", "--modality", "text", "--limit", 16)
    mmtau("run", *flags, "--out", "run")
    (effect,) = mmtau("report", "run", "--json").json["ablation"]["effects"]
    turns = {"none": [], "static": []}
    for row in exported("run"):
        turns[row["injection"]].append(sum(turn["speaker"] == "agent" for turn in row["turns"]))
    change = effect["differences"]["turns"]
    assert change["value"] == pytest.approx((sum(turns["static"]) - sum(turns["none"])) / 16)
    assert change["high"] < 0
    assert change["p_holm"] < 0.05

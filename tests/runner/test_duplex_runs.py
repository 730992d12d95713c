"""Whole runs with `--turn-taking duplex`."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from mmtau.errors import InputError
from mmtau.runner.planning.config import resolve_config
from mmtau.runner.planning.plan import make_plan
from mmtau.runner.resume_keys import changed_keys, resume_keys
from mmtau.store import read_run
from tests.support.commands import mmtau, refusal
from tests.support.duplex import planted_flags

DUPLEX = ("run", "--modality", "voice", "--turn-taking", "duplex")
WITHOUT_MODELS = ("run", "--modality", "voice", *planted_flags("answers after 0.8 s"))


def stored(folder):
    with suppress(InputError), read_run(folder) as store:
        return sorted(store.conversations(), key=lambda conversation: conversation.id)
    return []


def test_only_duplex_calls_are_crossed_with_the_swept_settings():
    flags = ["End-of-turn-ms=900, 300", "tts_delay_ms=50 reply_delay_ms=Measured"]
    config = resolve_config(None, {"limit": 1, "turn_taking": "strict,duplex", "cascade": flags})
    setups = list(make_plan(config).setups.values())
    assert [(each.condition.turn_taking, each.condition.cascade) for each in setups] == [
        ("strict", None),
        ("strict", None),
        ("duplex", "end_of_turn_ms=900"),
        ("duplex", "end_of_turn_ms=300"),
    ]
    assert setups[1].cascade is None
    chosen = {"end_of_turn_ms": 300, "tts_delay_ms": 50, "reply_delay_ms": "measured"}
    assert setups[3].cascade.items() > chosen.items()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("cascade: {end_of_turn: 300}", "did you mean 'end_of_turn_ms'"),
        ("cascade: {end_of_turn_ms: 0.5}", "end_of_turn_ms: should be a valid integer"),
        ("cascade: {barge_in_ms: []}", "'barge_in_ms' has no value"),
        ("cascade: {reply_delay_ms: real}", "should be milliseconds or 'measured'"),
        ("cascade:\n  reply_delay_ms: 1,200", "write 1200 for one value"),
        ("cascade: '300'", "write NAME=VALUE"),
        ("agent: {model: openai/gpt-audio, listens: true}", "can't listen to the audio itself"),
    ],
)
def test_a_config_that_cannot_work_is_refused_before_the_run(tmp_path, config, cause):
    (tmp_path / "call.yaml").write_text(f"turn_taking: duplex\n{config}")
    assert cause in refusal("run", tmp_path / "call.yaml", "--dry-run")


def test_the_cascades_settings_are_refused_without_duplex():
    assert "need --turn-taking duplex" in refusal("run", "--cascade", "barge_in_ms=200")


def test_a_task_that_begins_in_mid_conversation_is_refused(tmp_path):
    history = [{"role": "user", "content": "Hello."}]
    task = {"id": "late", "user_scenario": {"instructions": "Ask."}}
    task["initial_state"] = {"message_history": history}
    (tmp_path / "tasks.json").write_text(json.dumps([task]))
    flags = ("--tasks", tmp_path / "tasks.json", "--agent", "openai/gpt-4.1", "--dry-run")
    assert "task late has a message_history" in refusal(*DUPLEX, *flags)


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_real_speech_gives_the_same_calls_at_any_concurrency_and_from_the_cache(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("MMTAU_NO_CACHE", raising=False)
    flags = (*DUPLEX, "--limit", 1, "--trials", 2)
    mmtau(*flags, "--out", tmp_path / "cold")
    mmtau(*flags, "--concurrency", 1, "--out", tmp_path / "cached")
    calls = stored(tmp_path / "cold")
    assert calls == stored(tmp_path / "cached")
    assert any(call.success for call in calls)
    assert all((tmp_path / "cold" / call.recording).is_file() for call in calls)


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_a_killed_run_ends_as_an_unbroken_one_and_keeps_its_settings(tmp_path):
    killed, unbroken = tmp_path / "killed", tmp_path / "unbroken"
    flags = (*WITHOUT_MODELS, "--limit", "5", "--injection", "dynamic")
    command = [sys.executable, "-m", "mmtau", *flags, "--concurrency", "2", "--out", killed]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None and not stored(killed):
        time.sleep(0.05)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert 0 < len(stored(killed)) < 5

    changed = refusal("run", "--out", killed, "--cascade", "barge_in_ms=200")
    assert "barge_in_ms was 500 and is now 200" in changed
    assert mmtau("run", "--out", killed).status == mmtau(*flags, "--out", unbroken).status == 0
    assert stored(killed) == stored(unbroken)


@pytest.mark.slow
@pytest.mark.usefixtures("warm_speech")
def test_explain_says_why_it_cannot_replay_a_duplex_call(tmp_path):
    (tmp_path / "brief.yaml").write_text("limits: {max_call_seconds: 5}")
    mmtau(*WITHOUT_MODELS, tmp_path / "brief.yaml", "--limit", 1, "--out", tmp_path / "run")
    assert "duplex calls can't be replayed" in refusal("explain", tmp_path / "run")


@pytest.mark.parametrize(("turn_taking", "changes"), [("strict", 0), ("duplex", 1)])
def test_a_personas_turn_taking_matters_on_resume_only_to_duplex_runs(
    tmp_path, turn_taking, changes
):
    persona = tmp_path / "ann.yaml"
    settings = {
        "persona": str(persona),
        "turn_taking": turn_taking,
        "modality": "voice",
        "limit": 1,
    }
    persona.write_text("rate: 1.1")
    stored_keys = resume_keys(make_plan(resolve_config(None, settings)))
    persona.write_text("rate: 1.1\nturn_taking: {interrupts: 1}")
    assert (
        len(list(changed_keys(stored_keys, make_plan(resolve_config(None, settings))))) == changes
    )

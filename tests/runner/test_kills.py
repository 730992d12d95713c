"""A run or an import that is killed twenty times ends as one that was never killed."""

import json
import random

import pytest

from tests.support.commands import mmtau
from tests.support.kills import (
    CONVERSATION,
    JUDGEMENT,
    TELECOM,
    WHILE_ENDING,
    WHILE_STARTING,
    WORKER,
    Point,
    assert_same_run,
    kill_repeatedly,
    random_points,
)
from tests.support.recordings import found, import_calls, write_call
from tests.support.speech import HUMMER, TELLER, QuickPool, speech_in

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MMTAU_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("MMTAU_NO_CACHE", raising=False)
    return tmp_path / "cache"


def test_a_text_run(tmp_path):
    command = ("run", *TELECOM, "--modality", "text", "--trials", 12)
    rng = random.Random(0)
    points = [
        *WHILE_STARTING,
        *random_points(rng, 10, CONVERSATION, most=4),
        *random_points(rng, 6, JUDGEMENT, most=6),
        *WHILE_ENDING,
    ]
    kill_repeatedly(command, tmp_path / "killed", points)
    mmtau(*command, "--out", tmp_path / "unbroken")
    assert_same_run(tmp_path / "killed", tmp_path / "unbroken")


def test_a_duplex_run(tmp_path, monkeypatch):
    config = tmp_path / "workers.yaml"
    config.write_text("speech: {workers: 2}")
    command = ("run", config, "--modality", "voice", "--turn-taking", "duplex", "--tts", HUMMER)
    command += (*TELECOM, "--trials", 2, "--channel", "perfect", "--concurrency", 2)
    rng = random.Random(1)
    points = [
        *WHILE_STARTING,
        Point(WORKER, count=2),  # The first worker is starting.
        Point(WORKER, later=3),  # The workers have done jobs.
        *random_points(rng, 3, "rename audio", most=1),
        *random_points(rng, 6, CONVERSATION, most=1),
        *random_points(rng, 5, JUDGEMENT, most=1),
        *WHILE_ENDING,
    ]
    kill_repeatedly(command, tmp_path / "killed", points)
    monkeypatch.setenv("MMTAU_NO_CACHE", "1")
    with speech_in(QuickPool()):
        mmtau(*command, "--out", tmp_path / "unbroken")
    assert_same_run(tmp_path / "killed", tmp_path / "unbroken")


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Four recordings, transcripts with two calls each, a copy of one, and an unusable file."""
    folder = tmp_path_factory.mktemp("calls")
    for number in range(3):
        write_call(folder / f"call-{number}.wav", delay=number)
    write_call(folder / "last.wav", delay=3)
    for number in range(8):
        chats = []
        for digit in "12":
            said = f"I'm Ngozi Okonkwo, on 202 555 01{number}{digit}."
            turns = [{"role": "assistant", "content": "Hello."}, {"role": "user", "content": said}]
            chats.append(json.dumps({"messages": turns}))
        (folder / f"chat-{number}.jsonl").write_text("\n".join(chats))
    (folder / "copy.jsonl").write_text("\n".join(chats))
    (folder / "empty.wav").touch()
    return folder


def import_points(rng):
    return [
        *WHILE_STARTING,
        Point(WORKER, later=3),
        *random_points(rng, 2, "rename audio", most=1),
        *random_points(rng, 7, CONVERSATION, most=2),
    ]


def test_an_import(tmp_path, calls):
    rng = random.Random(2)
    points = [
        *import_points(rng),
        Point("REPLACE INTO memo", later=3),  # A part of the last recording is recognised.
        Point("DELETE FROM memo"),  # That call is stored.
        Point("INSERT INTO raters"),
        *random_points(rng, 3, JUDGEMENT, most=4),
        *WHILE_ENDING,
    ]
    kill_repeatedly(("import", calls, "--asr", TELLER), tmp_path / "killed", points)
    import_calls(calls, "--out", tmp_path / "unbroken", asr=TELLER)
    assert_same_run(tmp_path / "killed", tmp_path / "unbroken")


def test_an_import_with_redaction_which_never_leaves_a_value(tmp_path, calls, cache):
    def no_value_is_left():
        assert found(["okonkwo", "202 555"], tmp_path) == []

    rng = random.Random(3)
    points = [
        Point("rename redaction"),
        *import_points(rng),
        Point("INSERT INTO raters"),
        *random_points(rng, 4, JUDGEMENT, most=4),
        *WHILE_ENDING,
    ]
    command = ("import", calls, "--asr", TELLER, "--redact")
    kill_repeatedly(command, tmp_path / "killed", points, after_each=no_value_is_left)
    import_calls(calls, "--redact", "--out", tmp_path / "unbroken", asr=TELLER)
    assert_same_run(tmp_path / "killed", tmp_path / "unbroken")
    assert [file.name for file in cache.glob("redaction.*")] == ["redaction.key"]

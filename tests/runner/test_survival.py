"""A run survives an interruption, a full disk and a failing server."""

import json
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from mmtau.errors import InputError
from mmtau.store import read_run
from tests.support.commands import brief_call, exported, mmtau
from tests.support.model_server import CUT, HANG, ModelServer, failure

EXPERIMENT = ("run", "--modality", "text", "--limit", 6, "--persona", "easy,hard", "--trials")


def start(*arguments, **options):
    command = [sys.executable, "-m", "mmtau", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_for_a_conversation(process, folder):
    while process.poll() is None:
        with suppress(InputError), read_run(folder) as store:
            if store.finished_ids():
                return
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("stop", "on_ctrl_c"),
    [
        (signal.SIGINT, signal.SIG_DFL),
        (signal.SIGTERM, signal.SIG_IGN),
        (signal.SIGHUP, signal.SIG_DFL),
    ],
    ids=["at a terminal", "in a script's background", "when the terminal closes"],
)
@pytest.mark.slow
def test_an_interrupted_run_stops_cleanly_and_says_how_to_resume(tmp_path, stop, on_ctrl_c):
    def inherit():
        signal.signal(signal.SIGINT, on_ctrl_c)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    process = start(*EXPERIMENT, 500, "--out", tmp_path, preexec_fn=inherit)
    wait_for_a_conversation(process, tmp_path)
    process.send_signal(stop)
    _, shown = process.communicate()
    assert process.returncode == 3
    assert shown.splitlines()[-1].endswith(f"To resume: mmtau run --out {tmp_path}")
    assert "Traceback" not in shown
    assert exported(tmp_path)


@pytest.mark.slow
def test_a_disk_that_takes_no_more_gives_one_line_and_a_run_that_goes_on(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    process = start(*EXPERIMENT, 3, "--out", tmp_path, preexec_fn=limit_file_size)
    _, shown = process.communicate()
    assert process.returncode == 2
    assert shown.splitlines()[-1].startswith(f"error: {tmp_path}")
    assert "disk" in shown
    assert 0 < len(exported(tmp_path)) < 36
    assert mmtau("run", "--out", tmp_path).status == 0


@pytest.mark.slow
def test_500_conversations_complete_though_one_call_in_five_fails(tmp_path):
    rng, failed = random.Random(0), []
    troubles = [failure(429, headers={"Retry-After": "0"}), failure(500), HANG, CUT]

    def unreliable(request):
        if rng.random() < 0.2:
            failed.append(rng.choice(troubles))
            return failed[-1]
        return brief_call(request)

    with ModelServer(unreliable, record=False) as server:
        agent = {"model": "openai/scripted", "api_base": server.url, "timeout": 3}
        settings = {
            "agent": agent,
            "modality": "text",
            "limit": 20,
            "trials": 25,
            "concurrency": 64,
        }
        (tmp_path / "config.yaml").write_text(json.dumps(settings))
        assert mmtau("run", tmp_path / "config.yaml", "--out", tmp_path / "run").status == 0
    assert [row["ending"] for row in exported(tmp_path / "run")] == ["user_stop"] * 500
    assert len(failed) > 300

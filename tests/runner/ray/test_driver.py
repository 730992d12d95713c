"""Whole runs on a Ray cluster of two nodes, both on this machine."""

import shutil
import socket
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.support.commands import exported, in_new_process, mmtau, refusal

pytestmark = pytest.mark.slow

AGENT = '''
import os
import signal
from contextlib import suppress
from pathlib import Path

from wording import ANSWER


class Agent:
    """The first to reply kills its own process. Each tells where it ran, and from which file."""

    def __init__(self, context):
        pass

    def reply(self, heard):
        with suppress(FileExistsError):
            Path({marker!r}).touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
        import ray

        return f"{{ANSWER}} {{ray.get_runtime_context().get_node_id()}} {{__file__}}"


class Caller:
    def __init__(self, context):
        pass

    def reply(self, heard):
        return "###STOP###" if ANSWER in heard else "Help."
'''


def run_on(address, *flags):
    outcome = in_new_process("run", "--ray", address, *flags)
    assert outcome.status == 0, outcome.err
    assert "Running on 2 nodes" in outcome.err


@pytest.mark.usefixtures("warm_speech")
def test_a_cluster_gives_the_transcripts_and_audio_of_a_local_run(ray_address, tmp_path):
    soundfile.write(tmp_path / "hum.wav", np.random.default_rng(0).normal(0, 0.1, 16000), 16000)
    (tmp_path / "office.yaml").write_text("effects:\n  - noise: {file: hum.wav, snr: 25}")
    flags = ("--limit", 2, "--channel", tmp_path / "office.yaml", "--no-cache", "--out")
    run_on(ray_address, *flags, tmp_path / "spread")
    mmtau("run", *flags, tmp_path / "local")
    rows = exported(tmp_path / "spread")
    assert rows == exported(tmp_path / "local")
    assert all((tmp_path / "spread" / turn["audio"]).is_file() for turn in rows[1]["turns"])


def test_users_files_are_sent_and_a_killed_worker_loses_nothing(ray_address, tmp_path):
    code = shutil.copytree(Path(__file__).parents[3] / "examples/clinic", tmp_path / "code")
    (code / "own.py").write_text(AGENT.format(marker=str(tmp_path / "killed")))
    (code / "wording.py").write_text("ANSWER = 'Sorry.'")
    parts = ("--agent", code / "own.py:Agent", "--caller", code / "own.py:Caller")
    tasks = ("--domain", code / "clinic.py:clinic", "--limit", 8, "--modality", "text")
    run_on(ray_address, *parts, *tasks, "--out", tmp_path / "run")
    assert (tmp_path / "killed").exists()
    rows = exported(tmp_path / "run")
    assert [row["ending"] for row in rows] == ["user_stop"] * 8
    _, nodes, files = zip(*(row["turns"][-1]["said"].split() for row in rows), strict=True)
    assert len(set(nodes)) == 2
    assert str(code / "own.py") not in files


def test_an_address_with_no_cluster_is_refused_at_once(tmp_path):
    pytest.importorskip("ray", reason="the extra `ray` isn't installed")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        flags = (
            "--ray",
            f"127.0.0.1:{unused.getsockname()[1]}",
            "--modality",
            "text",
            "--limit",
            1,
        )
        assert "can't join a Ray cluster" in refusal("run", *flags, "--out", tmp_path / "run")

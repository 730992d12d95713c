import asyncio
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mmtau.audio.engines import find_synthesizer
from mmtau.audio.workers.jobs import SynthesisJob
from mmtau.audio.workers.pool import LocalPool
from mmtau.errors import OutageError
from tests.support import speech

FAULTY = f"{speech.__file__}:FaultySynthesizer"


def job(verb, file):
    return SynthesisJob(find_synthesizer(FAULTY, "any", "cpu"), f"{verb} {file}", "any", 1.0)


def until(condition):
    deadline = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def pid_in(file):
    until(lambda: file.exists() and file.read_text())
    return int(file.read_text())


def has_ended(pid):
    """An orphan stays a zombie where no init process reaps it."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.fixture(scope="module")
def pool():
    pool = LocalPool(1)
    yield pool
    pool.close()


def test_a_worker_that_dies_costs_a_retry(pool, tmp_path):
    assert asyncio.run(pool.run(job("die-once", tmp_path / "pid"))).content.startswith(b"fLaC")


def test_workers_beside_live_calls_give_way_to_this_process(tmp_path):
    pool = LocalPool(1, low_priority=True)
    try:
        asyncio.run(pool.run(job("print", tmp_path / "pid")))
        worker = pid_in(tmp_path / "pid")
        assert (os.getpriority(os.PRIO_PROCESS, worker), os.getsid(worker)) == (19, os.getsid(0))
    finally:
        pool.close()


def test_an_engine_may_print(pool, tmp_path):
    assert asyncio.run(pool.run(job("print", tmp_path / "pid"))).content.startswith(b"fLaC")


def test_an_engine_that_raises_is_an_outage_and_keeps_its_worker(pool, tmp_path):
    with pytest.raises(OutageError, match="FaultySynthesizer failed: RuntimeError: out of tune"):
        asyncio.run(pool.run(job("raise", tmp_path / "before")))
    asyncio.run(pool.run(job("hum", tmp_path / "after")))
    assert pid_in(tmp_path / "before") == pid_in(tmp_path / "after")


def test_a_worker_ignores_ctrl_c_and_leaves_the_event_loop_free(pool, tmp_path):
    async def interrupt():
        napping = asyncio.create_task(pool.run(job("nap", tmp_path / "pid")))
        pid = await asyncio.to_thread(pid_in, tmp_path / "pid")
        os.kill(pid, signal.SIGINT)
        await napping
        return pid

    assert asyncio.run(interrupt()) == pid_in(tmp_path / "pid")


@pytest.mark.slow
def test_a_job_that_always_kills_its_worker_is_an_outage_of_that_job_alone(pool, tmp_path):
    with pytest.raises(OutageError, match=r"died 3 times on one job \(status 9\)"):
        asyncio.run(pool.run(job("die", tmp_path / "pid")))
    assert asyncio.run(pool.run(job("hum", tmp_path / "pid"))).content


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_jobs_run_side_by_side_and_closing_ends_them(tmp_path):
    async def main():
        pool = LocalPool(2)
        hanging = asyncio.gather(*(pool.run(job("hang", tmp_path / name)) for name in "ab"))
        pids = {await asyncio.to_thread(pid_in, tmp_path / name) for name in "ab"}
        pool.close()
        with pytest.raises(OutageError, match="stopped"):
            await hanging
        return pids

    assert [has_ended(pid) for pid in asyncio.run(main())] == [True, True]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_worker_ends_when_its_parent_is_killed(tmp_path):
    script = (
        "import asyncio, pickle, sys\n"
        "from mmtau.audio.workers.pool import LocalPool\n"
        "asyncio.run(LocalPool(1).run(pickle.load(sys.stdin.buffer)))\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as parent:
        parent.stdin.write(pickle.dumps(job("hang", tmp_path / "pid")))
        parent.stdin.flush()
        worker = pid_in(tmp_path / "pid")
        assert not has_ended(worker)
        parent.kill()
    until(lambda: has_ended(worker))

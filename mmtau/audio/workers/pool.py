"""Speech workers on this machine: plain subprocesses that take pickled jobs through a pipe.

Unlike `multiprocessing`, they never import the parent's `__main__`, so a script needs no guard.
"""

import asyncio
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

from mmtau.audio.workers.jobs import Job, Output, perform
from mmtau.errors import InputError, OutageError

WORKER_ENVIRONMENT = {
    # On short clips, two workers of one thread do more than one of two.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise glibc hands every freed tensor back to the kernel, and faults it in again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "MALLOC_ARENA_MAX": "1",
}

_ATTEMPTS = 3


class LocalPool:
    """Workers start when there is work for them, so a run served by the cache starts none."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size, "speech")
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    async def run(self, job: Job) -> Output:
        return await asyncio.wrap_future(self._threads.submit(self._run, job))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _end(worker)

    def _run(self, job: Job) -> Output:
        for _ in range(_ATTEMPTS):
            worker = self._own_worker()
            assert worker.stdin is not None
            assert worker.stdout is not None
            try:
                _send(job, worker.stdin)
                answer: Output | Exception = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                _end(worker)
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise OutageError(
            f"a speech worker died {_ATTEMPTS} times on one job (status {worker.returncode}); "
            "if memory is short, set fewer speech workers"
        )

    def _own_worker(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise OutageError("the speech workers were stopped")
            if thread not in self._workers or self._workers[thread].returncode is not None:
                self._workers[thread] = _start()
            return self._workers[thread]


def _start() -> subprocess.Popen[bytes]:
    imports = {"PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | WORKER_ENVIRONMENT | imports,
        # Out of the terminal's reach, even before the worker can ignore Ctrl-C.
        start_new_session=True,
    )


def _end(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()
    worker.wait()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Engines print, and must not reach the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs = queue.SimpleQueue[Job]()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            # The pipe closes however the parent ends, and this thread sees it even in mid-job.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            _send(perform(jobs.get()), answers)
        except (InputError, OutageError) as error:
            _send(error, answers)


if __name__ == "__main__":
    _serve()

"""Runs speech jobs in worker processes on this machine.

A worker is a subprocess that takes pickled jobs through a pipe. It never imports the parent's
`__main__`, so a user's script needs no `if __name__ == "__main__"` guard.

The pools of `multiprocessing` and loky aren't used because, in them, one worker's death fails every
job in progress, and a busy worker outlives a parent that is killed.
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

from mmtau.audio.workers.jobs import Job, JobResult, run_job
from mmtau.errors import InputError, OutageError

WORKER_ENVIRONMENT = {
    # One thread each: on short clips, two one-thread workers are faster than one two-thread worker.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Keep freed memory. Otherwise glibc returns each tensor's memory and slowly gets it again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "MALLOC_ARENA_MAX": "1",
}

_ATTEMPTS = 3
_LOWEST_PRIORITY = 19


class LocalPool:
    """Up to `size` worker processes, each fed by a thread of its own.

    A worker starts only when there is work for it, so a fully cached run starts no workers.
    With `low_priority`, workers get only the CPU time that other processes leave.
    """

    def __init__(self, size: int, low_priority: bool = False) -> None:
        self._low_priority = low_priority
        self._threads = ThreadPoolExecutor(size, "speech")
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    async def run(self, job: Job) -> JobResult:
        return await asyncio.wrap_future(self._threads.submit(self._run, job))

    def close(self) -> None:
        """Kills the workers. Jobs in progress end with an OutageError."""
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _stop_worker(worker)

    def _run(self, job: Job) -> JobResult:
        """Sends the job to this thread's worker, and to a new one if that worker dies."""
        for _ in range(_ATTEMPTS):
            worker = self._worker_of_this_thread()
            assert worker.stdin is not None
            assert worker.stdout is not None
            try:
                _send(job, worker.stdin)
                answer: JobResult | Exception = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                _stop_worker(worker)
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise OutageError(
            f"a speech worker died {_ATTEMPTS} times on one job (status {worker.returncode}); "
            "if memory is short, set fewer speech workers"
        )

    def _worker_of_this_thread(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise OutageError("the speech workers were stopped")
            if thread not in self._workers or self._workers[thread].returncode is not None:
                self._workers[thread] = _start_worker()
                if self._low_priority:
                    os.setpriority(os.PRIO_PROCESS, self._workers[thread].pid, _LOWEST_PRIORITY)
            return self._workers[thread]


def _start_worker() -> subprocess.Popen[bytes]:
    imports = {"PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | WORKER_ENVIRONMENT | imports,
        # Keeps the terminal's Ctrl-C from reaching the worker, even while it starts. A session of
        # its own would too, but Linux may compare priorities only within a session.
        process_group=0,
    )


def _stop_worker(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()
    worker.wait()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    """The worker's main loop: reads jobs from standard input, and answers on standard output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # An engine may print or read, so point standard input and output away from the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs = queue.SimpleQueue[Job]()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            # The pipe closed, so the parent has ended. Exit even in the middle of a job.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            _send(run_job(jobs.get()), answers)
        except (InputError, OutageError) as error:
            _send(error, answers)


if __name__ == "__main__":
    _serve()

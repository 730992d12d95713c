"""What this machine, or this container, can give to speech."""

import ctypes
import logging
import math
import os
import sys
from contextlib import suppress
from pathlib import Path

from mmtau.errors import InputError

_log = logging.getLogger(__name__)

_WORKER_BYTES = 800 << 20
# Each worker holds its own copy of the model on the GPU.
_GPU_WORKERS = 4


def usable_workers(device: str, cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """One for each core that the process may use, as far as memory allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    if device == "cuda":
        limits.append(_GPU_WORKERS)
    quota = _numbers(cgroup, "cpu.max")
    quota = quota or _numbers(cgroup / "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    if quota:
        limits.append(math.ceil(quota[0] / quota[1]))
    memory = _numbers(cgroup, "memory.max") + _numbers(cgroup / "memory", "memory.limit_in_bytes")
    if hasattr(os, "sysconf"):
        memory.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return max(1, min(limits + [size // _WORKER_BYTES for size in memory]))


def choose_device(wanted: str) -> str:
    """`cuda` or `cpu`. A GPU counts only if the library that CTranslate2 needs is there too."""
    if wanted == "cpu":
        return wanted
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        if wanted == "cuda":
            raise InputError("the speech device is cuda, but no CUDA GPU is visible")
        return "cpu"
    library = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"
    if _loads(library):
        return "cuda"
    variable = "PATH" if sys.platform == "win32" else "LD_LIBRARY_PATH"
    cause = (
        f"CTranslate2 needs cuBLAS 12 ({library}), which can't be loaded; CUDA 13's won't do. "
        f"Run `pip install nvidia-cublas-cu12` and add that file's folder to {variable}"
    )
    if wanted == "cuda":
        raise InputError(f"the speech device is cuda, but {cause}")
    _log.warning("A GPU is visible, but speech runs on the CPU: %s.", cause)
    return "cpu"


def _numbers(folder: Path, *files: str) -> list[int]:
    """Empty unless the files set a limit: they say `max` or -1 for none."""
    with suppress(OSError):
        words = " ".join((folder / file).read_text() for file in files).split()
        if all(word.isdigit() for word in words):
            return [int(word) for word in words]
    return []


def _loads(library: str) -> bool:
    with suppress(OSError):
        ctypes.CDLL(library)
        return True
    return False

"""Chooses the device and the number of speech workers for this machine or container."""

import ctypes
import logging
import math
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mmtau.audio.engines import MAX_LOADED_PIPER_VOICES
from mmtau.errors import InputError

_log = logging.getLogger(__name__)

# The memory to allow for one worker, which includes a few Piper voices, and for more models.
_WORKER_BYTES = 800 << 20
_INCLUDED_PIPER_VOICES = 4
_PIPER_VOICE_BYTES = 100 << 20
_KOKORO_BYTES = 700 << 20
# The most workers on a GPU, where each needs memory for its own copy of the model.
_GPU_WORKERS = 4


def usable_workers(
    device: str, cgroup: Path = Path("/sys/fs/cgroup"), *, engines: Iterable[str] = ()
) -> int:
    """The number of workers to start: one for each usable core, as far as memory allows.

    `engines` has the synthesiser's name for each voice in use.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    if device == "cuda":
        limits.append(_GPU_WORKERS)
    # A container's limits are in the files of cgroup version 2, or else of version 1.
    quota = _read_limit(cgroup, "cpu.max")
    quota = quota or _read_limit(cgroup / "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    if quota:
        cpu_time, period = quota
        limits.append(math.ceil(cpu_time / period))
    memory = _read_limit(cgroup, "memory.max")
    memory += _read_limit(cgroup / "memory", "memory.limit_in_bytes")
    if hasattr(os, "sysconf"):
        memory.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    worker_bytes = _worker_bytes(list(engines))
    limits += [size // worker_bytes for size in memory]
    return max(1, min(limits))


def _worker_bytes(engines: list[str]) -> int:
    piper_voices = min(engines.count("piper"), MAX_LOADED_PIPER_VOICES)
    needed = _WORKER_BYTES + max(0, piper_voices - _INCLUDED_PIPER_VOICES) * _PIPER_VOICE_BYTES
    if "kokoro" in engines:
        needed += _KOKORO_BYTES
    return needed


def choose_device(wanted: str) -> str:
    """Returns `cuda` or `cpu`. A GPU is used only if cuBLAS, which CTranslate2 needs, loads too."""
    if wanted == "cpu":
        return wanted
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        if wanted == "cuda":
            raise InputError("the speech device is cuda, but no CUDA GPU is visible")
        return "cpu"
    library = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"
    if _can_load_library(library):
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


def _read_limit(folder: Path, *files: str) -> list[int]:
    """Reads the numbers in cgroup files. Returns [] if they set no limit (`max` or -1)."""
    with suppress(OSError):
        words = " ".join((folder / file).read_text() for file in files).split()
        if all(word.isdigit() for word in words):
            return [int(word) for word in words]
    return []


def _can_load_library(library: str) -> bool:
    with suppress(OSError):
        ctypes.CDLL(library)
        return True
    return False

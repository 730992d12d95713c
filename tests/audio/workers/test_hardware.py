import os

import ctranslate2
import pytest

from mmtau.audio.workers import hardware
from mmtau.errors import InputError


@pytest.mark.parametrize(
    ("files", "device", "expected"),
    [
        ({}, "cpu", 6),
        ({}, "cuda", 4),
        ({"cpu.max": "max 100000", "memory.max": "max"}, "cpu", 6),
        ({"cpu.max": "250000 100000"}, "cpu", 3),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, "cpu", 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, "cpu", 6),
        ({"memory.max": str(2 << 30)}, "cpu", 2),
        ({"memory/memory.limit_in_bytes": "1000"}, "cpu", 1),
    ],
)
def test_workers_fit_the_affinity_and_the_container(tmp_path, monkeypatch, files, device, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(6)), raising=False)
    monkeypatch.setattr(os, "sysconf", lambda _: 1 << 20)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert hardware.usable_workers(device, tmp_path) == expected


def machine(monkeypatch, gpus, cublas):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: gpus)
    monkeypatch.setattr(hardware, "_can_load_library", lambda _: cublas)


def test_a_gpu_is_used_when_there_is_one_unless_it_is_declined(monkeypatch):
    machine(monkeypatch, gpus=1, cublas=True)
    assert [hardware.choose_device(wanted) for wanted in ("auto", "cpu")] == ["cuda", "cpu"]


@pytest.mark.parametrize(("gpus", "cause"), [(0, "no CUDA GPU"), (1, "nvidia-cublas-cu12")])
def test_a_gpu_that_cannot_be_used_is_an_error_if_it_was_asked_for(monkeypatch, gpus, cause):
    machine(monkeypatch, gpus, cublas=False)
    with pytest.raises(InputError, match=cause):
        hardware.choose_device("cuda")


def test_a_gpu_without_its_library_gives_the_reason_for_the_cpu_and_the_remedy(monkeypatch, caplog):
    machine(monkeypatch, gpus=1, cublas=False)
    assert hardware.choose_device("auto") == "cpu"
    [warning] = caplog.messages
    assert "runs on the CPU: CTranslate2 needs cuBLAS 12" in warning
    assert "pip install nvidia-cublas-cu12" in warning


@pytest.mark.parametrize(("gpus", "wanted"), [(0, "auto"), (1, "cpu")])
def test_nothing_is_said_if_there_is_no_gpu_or_it_was_declined(monkeypatch, caplog, gpus, wanted):
    machine(monkeypatch, gpus, cublas=False)
    assert (hardware.choose_device(wanted), caplog.messages) == ("cpu", [])

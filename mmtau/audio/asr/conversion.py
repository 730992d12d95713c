"""Converts a Whisper checkpoint, once, to the form that runs it, and keeps the result."""

import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Literal

from filelock import FileLock

from mmtau.audio import hub
from mmtau.audio.asr.checkpoints import Checkpoint, fetch
from mmtau.errors import InputError

Runtime = Literal["onnxruntime", "ctranslate2"]
"""The library that runs a model."""

# The modules that write each form. The first has the function `export`.
_EXPORTERS = {"onnxruntime": ("onnx_export", "onnx_graph"), "ctranslate2": ("ctranslate2_export",)}


def choose_runtime(checkpoint: Checkpoint, device: str) -> Runtime:
    """onnxruntime is the faster on a CPU. A GPU, or a model in its own form, needs CTranslate2."""
    return "onnxruntime" if device == "cpu" and not checkpoint.is_ctranslate2 else "ctranslate2"


def converted_folder(checkpoint: Checkpoint, runtime: Runtime) -> Path:
    """Returns a folder with the checkpoint in the runtime's form, converting it on first use.

    The folder is in Hugging Face's cache. Its name is a hash of the checkpoint and of the code that
    converts it, so any edit there causes a new conversion.
    """
    from huggingface_hub.constants import HF_ASSETS_CACHE

    if checkpoint.is_ctranslate2:
        return checkpoint.folder
    code = [Path(__file__).with_stem(module) for module in _EXPORTERS[runtime]]
    target = Path(HF_ASSETS_CACHE, "mmtau", hub.digest([*checkpoint.files, *code]))
    if not target.is_dir():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_suffix(".lock")):
                if not target.is_dir():
                    _convert_in_subprocess(checkpoint, runtime, target)
        except OSError as error:
            cause = f"{error.strerror}; set HF_ASSETS_CACHE to another folder"
            raise InputError(f"{target.parent} can't be written: {cause}") from error
    return target


def _convert_in_subprocess(checkpoint: Checkpoint, runtime: Runtime, target: Path) -> None:
    """Converts in a subprocess, so that the memory of the full-size weights is freed afterwards."""
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        unfinished = Path(folder, "model").absolute()
        unfinished.mkdir()
        arguments = [runtime, str(checkpoint.folder.absolute()), str(unfinished)]
        command = [sys.executable, "-m", __name__, *arguments]
        package_root = Path(__file__).parents[3]
        done = subprocess.run(command, cwd=package_root, capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or "the converter was killed"
            raise InputError(f"{checkpoint.folder} can't be converted: {cause}")
        unfinished.rename(target)


def _convert(runtime: str, source: str, target: str) -> None:
    exporter = import_module(f"{__package__}.{_EXPORTERS[runtime][0]}")
    exporter.export(fetch(source), Path(target))


if __name__ == "__main__":
    _convert(*sys.argv[1:])

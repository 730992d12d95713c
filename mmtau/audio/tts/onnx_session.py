"""Loads a synthesiser's ONNX model."""

from pathlib import Path
from typing import Any


def open_session(model: Path, device: str) -> Any:
    """Returns an onnxruntime session with one thread.

    It runs on the GPU if `device` is `cuda` and the installed onnxruntime can use one.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Turned off because each model's memory pool would keep memory that the recogniser needs.
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    providers: list[object] = ["CPUExecutionProvider"]
    if device == "cuda" and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        providers.insert(0, ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC"}))
    return onnxruntime.InferenceSession(str(model), options, providers)

"""Piper, the default synthesiser."""

import json
import re
from pathlib import Path

import numpy as np

from mmtau.audio import hub
from mmtau.audio.sound import Samples
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path

VOICES = {"caller": "en_US-ljspeech-medium", "agent": "en_US-john-medium"}

_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<speaker>\w+)-(?P<quality>\w+)")


def is_voice(name: str) -> bool:
    return name.endswith(".onnx") or _NAME.fullmatch(name) is not None


def fetch(voice: str) -> list[Path]:
    """The voice's settings and its weights, downloaded if need be."""
    if voice.endswith(".onnx"):
        files = [user_path(f"{voice}.json"), user_path(voice)]
        if missing := [file for file in files if not file.is_file()]:
            raise InputError(f"{missing[-1]}: no such file")
        return files
    if not (match := _NAME.fullmatch(voice)):
        raise InputError(f"'{voice}' is no Piper voice like {VOICES['caller']}, nor an .onnx file")
    weights = match.expand(r"\g<language>/\g<locale>/\g<speaker>/\g<quality>/\g<0>.onnx")
    names = [f"{weights}.json", weights]
    complete = (s for s in hub.snapshots(_REPOSITORY) if all((s / n).is_file() for n in names))
    folder = next(complete, None) or hub.download(_REPOSITORY, names)
    return [folder / name for name in names]


class Piper:
    """One voice, with its randomness turned off so that a text always sounds the same."""

    def __init__(self, voice: str, device: str) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        settings, weights = fetch(voice)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # An arena for each voice would hold on to memory that the recogniser could use.
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        providers: list[object] = ["CPUExecutionProvider"]
        if device == "cuda" and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
            providers.insert(0, ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC"}))
        self._voice = PiperVoice(
            session=onnxruntime.InferenceSession(str(weights), options, providers),
            config=PiperConfig.from_dict(json.loads(settings.read_bytes())),
        )

    def synthesize(self, text: str, voice: str, rate: float) -> tuple[Samples, int]:
        from piper import SynthesisConfig

        config = self._voice.config
        steady = SynthesisConfig(
            length_scale=config.length_scale / rate, noise_scale=0, noise_w_scale=0
        )
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text, steady)]
        return np.concatenate([np.zeros(0, np.float32), *chunks]), config.sample_rate

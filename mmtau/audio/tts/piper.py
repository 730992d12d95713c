"""Piper, the default synthesiser."""

import json
import re
from pathlib import Path

import numpy as np

from mmtau.audio import hub
from mmtau.audio.languages import speech_locale
from mmtau.audio.sound import Samples
from mmtau.audio.tts.onnx_session import open_session
from mmtau.errors import InputError
from mmtau.inputs.paths import user_path
from mmtau.inputs.text import read_json

_REPOSITORY = "rhasspy/piper-voices"
# Matches a name such as en_US-john-medium.
_VOICE_NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<speaker>\w+)-(?P<quality>\w+)"
)


def is_voice(name: str) -> bool:
    """Whether the name looks like the name of a Piper voice."""
    return name.endswith(".onnx") or _VOICE_NAME.fullmatch(name) is not None


def is_made_for(voice: str, language: str) -> bool:
    """Whether the voice speaks the language. Each speaks only one."""
    if voice.endswith(".onnx"):
        settings, _ = fetch(voice)
        dialect = read_json(settings).get("espeak", {}).get("voice", "")
    else:
        dialect = voice
    return re.split("[-_]", dialect)[0] == speech_locale(language).iso_code


def fetch(voice: str) -> list[Path]:
    """Returns the voice's settings file and weights file, and downloads them if necessary."""
    if voice.endswith(".onnx"):
        settings, weights = user_path(f"{voice}.json"), user_path(voice)
        for file in (weights, settings):
            if not file.is_file():
                raise InputError(f"{file}: no such file")
        return [settings, weights]
    path = _path_on_hub(voice)
    return hub.fetch(_REPOSITORY, [f"{path}.onnx.json", f"{path}.onnx"])


def check(voice: str) -> None:
    """Raises InputError if the voice doesn't exist. At most its small settings file is fetched."""
    if voice.endswith(".onnx"):
        fetch(voice)
    else:
        hub.fetch(_REPOSITORY, [f"{_path_on_hub(voice)}.onnx.json"])


def _path_on_hub(voice: str) -> str:
    parts = _VOICE_NAME.fullmatch(voice)
    if not parts:
        raise InputError(
            f"'{voice}' is not a Piper voice like en_US-ljspeech-medium or an .onnx file"
        )
    return f"{parts['language']}/{parts['locale']}/{parts['speaker']}/{parts['quality']}/{voice}"


class Piper:
    """Speaks in one Piper voice. Its randomness is off, so a text always sounds the same."""

    def __init__(self, voice: str, device: str) -> None:
        from piper import PiperConfig, PiperVoice

        settings, weights = fetch(voice)
        self._voice = PiperVoice(
            session=open_session(weights, device),
            config=PiperConfig.from_dict(json.loads(settings.read_bytes())),
        )

    def synthesize(self, text: str, voice: str, rate: float) -> tuple[Samples, int]:
        """Speaks one sentence in the loaded voice. Returns the samples and their sample rate."""
        from piper import SynthesisConfig

        config = self._voice.config
        steady = SynthesisConfig(
            length_scale=config.length_scale / rate, noise_scale=0, noise_w_scale=0
        )
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text, steady)]
        return np.concatenate([np.zeros(0, np.float32), *chunks]), config.sample_rate

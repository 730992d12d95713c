"""Speech engines: what one must do, how users name one, and how a worker loads it."""

import inspect
import re
import sys
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Protocol

from mmtau.audio import hub
from mmtau.audio.asr import checkpoints, openai_whisper
from mmtau.audio.asr.conversion import converted
from mmtau.audio.asr.whisper import Whisper
from mmtau.audio.sound import Samples
from mmtau.audio.tts import piper
from mmtau.audio.tts.system_voice import SystemVoice
from mmtau.errors import InputError, missing_extra
from mmtau.inputs.plugins import is_plugin, load_plugin
from mmtau.inputs.settings import unknown

SYNTHESIZERS = ("piper", "pyttsx3")
RECOGNIZERS = ("whisper", "openai-whisper")

_DEFAULT_WHISPER = "openai/whisper-base"
_DECODING = "mmtau decoding 2"
"""Raise it when a change alters Whisper's transcripts, so that a resumed run remarks on it."""
_EXTRAS = {"openai-whisper": "whisper", "pyttsx3": "pyttsx3"}


class Synthesizer(Protocol):
    def synthesize(self, text: str, voice: str, rate: float) -> tuple[Samples, int]:
        """One sentence as mono samples, and their number a second. `rate` is 1 at normal pace."""


class Recognizer(Protocol):
    def transcribe(self, samples: Samples) -> str:
        """The words in mono samples at 16 kHz; empty if there are none."""


@dataclass(frozen=True)
class Engine:
    """All that a worker on any machine needs to load an engine, and that decides its output."""

    name: str
    model: str = ""
    device: str = ""
    weights: str = ""
    """A digest of the model's files, or of a plugin's source."""
    libraries: str = ""

    def __str__(self) -> str:
        details = ", ".join(filter(None, (self.weights, self.libraries, self.device)))
        return f"{self.name} {self.model}".strip() + (f" ({details})" if details else "")


def find_synthesizer(spec: str, voice: str, device: str) -> Engine:
    """Checks that the engine can be used, and downloads its model."""
    if spec == "piper":
        weights = hub.digest(piper.fetch(voice))
        return Engine(spec, voice, device, weights, versions("piper-tts", "onnxruntime"))
    if spec == "pyttsx3":
        libraries = versions("pyttsx3")
        SystemVoice().check(voice)
        return Engine(spec, voice, libraries=f"{libraries} on {sys.platform}")
    return _plugin(spec, "synthesize", unknown("synthesiser", spec, SYNTHESIZERS))


def find_recognizer(spec: str, device: str) -> Engine:
    """Checks that the engine can be used, and downloads its model."""
    name, _, model = (f"whisper:{spec}" if _is_checkpoint(spec) else spec).partition(":")
    model = model or _DEFAULT_WHISPER
    if name == "whisper":
        checkpoint = checkpoints.fetch(model)
        libraries, files = versions("ctranslate2", "faster-whisper"), checkpoint.files
        converted(checkpoint)
    elif name == "openai-whisper":
        libraries, files = versions("openai-whisper", "torch"), openai_whisper.fetch(model)
    else:
        return _plugin(spec, "transcribe", unknown("recogniser", spec, RECOGNIZERS))
    return Engine(name, model, device, hub.digest(files), f"{libraries}, {_DECODING}")


def is_local(spec: str) -> bool:
    """False of a litellm name, which is `provider/model`."""
    built_in = spec.partition(":")[0] in (*SYNTHESIZERS, *RECOGNIZERS)
    return built_in or "/" not in spec or is_plugin(spec) or _is_checkpoint(spec)


def versions(*packages: str) -> str:
    try:
        return ", ".join(f"{package} {metadata.version(package)}" for package in packages)
    except metadata.PackageNotFoundError as error:
        if extra := _EXTRAS.get(error.name):
            raise missing_extra(error.name, extra) from error
        raise InputError(f"{error.name} isn't installed; pip install {error.name}") from error


# Each loaded voice costs about 100 MB.
@lru_cache(maxsize=4)
def load_synthesizer(engine: Engine) -> Synthesizer:
    _require_same(engine, find_synthesizer(engine.name, engine.model, engine.device))
    if engine.name == "piper":
        return piper.Piper(engine.model, engine.device)
    synthesizer: Synthesizer = SystemVoice() if engine.name == "pyttsx3" else _instance(engine.name)
    return synthesizer


@lru_cache(maxsize=1)
def load_recognizer(engine: Engine) -> Recognizer:
    spec = f"{engine.name}:{engine.model}" if engine.model else engine.name
    _require_same(engine, find_recognizer(spec, engine.device))
    if engine.name == "whisper":
        return Whisper(engine.model, engine.device)
    if engine.name == "openai-whisper":
        return openai_whisper.OpenAIWhisper(engine.model, engine.device)
    recognizer: Recognizer = _instance(engine.name)
    return recognizer


def _is_checkpoint(spec: str) -> bool:
    """A path, or one of OpenAI's open models, needs no `whisper:` before it."""
    is_path = spec.startswith((".", "/", "~")) or ("/" in spec and Path(spec).is_dir())
    is_open = re.fullmatch(f"openai/whisper-({checkpoints.SIZES})", spec) is not None
    return (is_path or is_open) and not is_plugin(spec)


def _require_same(wanted: Engine, found: Engine) -> None:
    """Another machine may hold other weights by the same name."""
    if found != wanted:
        raise InputError(f"the run uses {wanted}, but a speech worker has {found}")


def _plugin(spec: str, method: str, refusal: str) -> Engine:
    if not is_plugin(spec):
        raise InputError(refusal)
    found = load_plugin(spec)
    if not callable(getattr(found, method, None)):
        raise InputError(f"{spec} should be a class or an object with a method `{method}`")
    source = spec.rpartition(":")[0]
    file = source if source.endswith(".py") else import_module(source).__file__
    digest = hub.digest([Path(file)]) if file else ""
    return Engine(spec, weights=digest, libraries=str(getattr(found, "version", "")))


def _instance(spec: str) -> Any:
    found = load_plugin(spec)
    return found() if inspect.isclass(found) else found

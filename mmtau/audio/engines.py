"""Speech engines: what one must do, how users name one, and how a worker loads it."""

import inspect
import re
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Protocol

from mmtau.audio import checkpoints, hub, piper
from mmtau.audio.sound import Samples
from mmtau.audio.whisper import Whisper
from mmtau.errors import InputError
from mmtau.inputs.plugins import is_plugin, load_plugin
from mmtau.inputs.settings import unknown


class Synthesizer(Protocol):
    def synthesize(self, text: str, voice: str | None, rate: float) -> tuple[Samples, int]:
        """One sentence as mono samples, and their number a second. `rate` is 1 at normal pace."""


class Recognizer(Protocol):
    def transcribe(self, samples: Samples) -> str:
        """The words in mono samples at 16 kHz; empty if there are none."""


@dataclass(frozen=True)
class Engine:
    """All that a worker on any machine needs to load an engine, and that decides its output."""

    name: str
    model: str = ""
    device: str = "cpu"
    weights: str = ""
    """A digest of the model's files, or of a plugin's source."""
    libraries: str = ""

    def __str__(self) -> str:
        details = ", ".join(filter(None, (self.weights, self.libraries, self.device)))
        return f"{self.name} {self.model}".strip() + f" ({details})"


def find_synthesizer(spec: str, voice: str | None, device: str) -> Engine:
    """Checks that the engine can be used, and downloads its model."""
    if spec == "piper":
        assert voice is not None
        weights = hub.digest(piper.fetch(voice))
        return Engine(spec, voice, device, weights, versions("piper-tts", "onnxruntime"))
    return _plugin(spec, "synthesize", unknown("synthesiser", spec, ["piper", "pyttsx3"]))


def find_recognizer(spec: str, device: str) -> Engine:
    """Checks that the engine can be used, and downloads its model."""
    name, _, model = spec.partition(":")
    if names_checkpoint(spec):
        name, model = "whisper", spec
    if name == "whisper":
        model = model or "openai/whisper-base"
        weights = hub.digest(checkpoints.fetch(model).files)
        return Engine(name, model, device, weights, versions("ctranslate2", "faster-whisper"))
    return _plugin(spec, "transcribe", unknown("recogniser", spec, ["whisper", "openai-whisper"]))


def names_checkpoint(spec: str) -> bool:
    """Whether it is a path, or one of OpenAI's open models, and so needs no `whisper:` first."""
    is_path = spec.startswith((".", "/", "~")) or ("/" in spec and Path(spec).is_dir())
    is_open = re.fullmatch(f"openai/whisper-({checkpoints.SIZES})", spec) is not None
    return (is_path or is_open) and not is_plugin(spec)


def versions(*packages: str) -> str:
    return ", ".join(f"{package} {metadata.version(package)}" for package in packages)


# Each loaded voice costs about 100 MB.
@lru_cache(maxsize=4)
def load_synthesizer(engine: Engine) -> Synthesizer:
    _require_same(engine, find_synthesizer(engine.name, engine.model, engine.device))
    if engine.name == "piper":
        return piper.Piper(engine.model, engine.device)
    synthesizer: Synthesizer = _instance(engine.name)
    return synthesizer


@lru_cache(maxsize=1)
def load_recognizer(engine: Engine) -> Recognizer:
    spec = f"{engine.name}:{engine.model}" if engine.model else engine.name
    _require_same(engine, find_recognizer(spec, engine.device))
    if engine.name == "whisper":
        return Whisper(engine.model, engine.device)
    recognizer: Recognizer = _instance(engine.name)
    return recognizer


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

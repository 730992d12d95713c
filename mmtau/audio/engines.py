"""Finds and loads speech engines: synthesisers (text to speech) and recognisers.

A `spec` is an engine's name as the user writes it, such as `piper` or `whisper:small`. The `find_`
functions check a spec, and download and convert its model if necessary, which can take minutes.
Worker processes then call the `load_` functions to load that model into memory.
"""

import inspect
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Protocol

from mmtau.audio import hub
from mmtau.audio.asr import checkpoints, openai_whisper
from mmtau.audio.asr.conversion import choose_runtime, converted_folder
from mmtau.audio.asr.hints import hint_tokens
from mmtau.audio.asr.tokenizer import Tokenizer, is_multilingual
from mmtau.audio.asr.whisper import Whisper
from mmtau.audio.languages import speech_locale
from mmtau.audio.sound import Samples
from mmtau.audio.tts import kokoro, piper
from mmtau.audio.tts.system_voice import SystemVoice
from mmtau.errors import InputError, missing_extra
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.paths import user_path
from mmtau.inputs.plugins import is_plugin, load_plugin
from mmtau.inputs.settings import describe_unknown_name
from mmtau.llm import ModelSettings

SYNTHESIZERS = ("piper", "kokoro", "pyttsx3")
RECOGNIZERS = ("whisper", "openai-whisper")

DETECT = "+detect"
"""After a recogniser's name, this leaves it to detect the caller's language."""

MAX_LOADED_PIPER_VOICES = 16
"""Each Piper voice is a model of its own, so a worker keeps only the most recently used."""

_DECODING_VERSION = "mmtau decoding 5"
"""Increase this number whenever a code change alters Whisper's transcripts.

The report of a run that is resumed across the change then notes that the recogniser changed.
"""
_EXTRAS = {"openai-whisper": "whisper", "pyttsx3": "pyttsx3"}
"""The optional packages, each with the pip extra that installs it."""


class Synthesizer(Protocol):
    """An engine that turns text into speech."""

    def synthesize(self, text: str, voice: str, rate: float) -> tuple[Samples, int]:
        """Speaks one sentence. Returns mono samples and their sample rate.

        `rate` is the pace of speech, and 1 is normal. An engine that speaks other languages than
        English also has a keyword parameter `language`, which is given for those.
        """


class Recognizer(Protocol):
    """An engine that turns speech into text."""

    def transcribe(self, samples: Samples) -> str:
        """Returns the words in mono samples at 16 kHz, or an empty string if there are none.

        An engine that takes a vocabulary also has a keyword parameter `hints`. One that knows
        other languages than English has `language`: a code such as `es`, or None to detect it.
        """


@dataclass(frozen=True)
class EngineInfo:
    """Identifies an engine exactly. Workers load the engine from it, and cache keys include it."""

    name: str
    model: str = ""
    device: str = ""
    weights: str = ""
    """A digest of the model's files, or of a plugin's source."""
    libraries: str = ""
    """The libraries that run it, with their versions, or a plugin's `version`."""

    def __str__(self) -> str:
        title = f"{self.name} {self.model}".strip()
        details = [detail for detail in (self.weights, self.libraries, self.device) if detail]
        if not details:
            return title
        return f"{title} ({', '.join(details)})"


def find_synthesizer(spec: str, voice: str, device: str) -> EngineInfo:
    """Checks that a synthesiser can be used, and returns its EngineInfo.

    A model is downloaded if it isn't cached yet. pyttsx3 is tested by speaking one word, and
    a user's own engine is imported. Raises InputError if the engine can't be used.
    """
    if spec in ("piper", "kokoro"):
        weights = hub.digest(piper.fetch(voice) if spec == "piper" else kokoro.fetch(voice))
        return EngineInfo(spec, voice, device, weights, versions("piper-tts", "onnxruntime"))
    if spec == "pyttsx3":
        libraries = versions("pyttsx3")
        SystemVoice().check(voice)
        return EngineInfo(spec, voice, libraries=f"{libraries} on {sys.platform}")
    return _find_plugin(
        spec, "synthesize", describe_unknown_name("synthesiser", spec, SYNTHESIZERS)
    )


def check_synthesizer(spec: str, voice: str) -> None:
    """Raises InputError if a local synthesiser or its voice is missing. Downloads no model."""
    if spec == "piper":
        if kokoro.is_voice(voice):
            raise InputError(
                f"'{voice}' is not a Piper voice; for one of Kokoro's, set tts: kokoro"
            )
        piper.check(voice)
    elif spec == "kokoro":
        kokoro.fetch_voice(voice)
    else:
        find_synthesizer(spec, voice, "cpu")


def find_recognizer(spec: str, device: str) -> EngineInfo:
    """Checks that a recogniser can be used, and returns its EngineInfo.

    The model is downloaded if it isn't cached yet. For `whisper`, it is also converted on
    first use. Raises InputError if the engine can't be used.
    """
    name, model = _name_and_model(spec)
    if name == "whisper":
        checkpoint = checkpoints.fetch(model)
        runtime = choose_runtime(checkpoint, device)
        libraries, files = versions(runtime, "faster-whisper"), checkpoint.files
        converted_folder(checkpoint, runtime)  # Convert it here, before the workers need it.
    elif name == "openai-whisper":
        libraries, files = versions("openai-whisper", "torch"), openai_whisper.fetch(model)
    else:
        return _find_recognizer_plugin(spec)
    return EngineInfo(name, model, device, hub.digest(files), f"{libraries}, {_DECODING_VERSION}")


def check_recognizer(spec: str) -> None:
    """Raises InputError if a local recogniser is unknown or isn't installed. Downloads nothing."""
    name, model = _name_and_model(spec)
    if name == "openai-whisper":
        versions("openai-whisper")
    elif name != "whisper":
        _find_recognizer_plugin(spec)
    elif not re.fullmatch(rf"{checkpoints.SIZES}|\w[\w.-]*/[\w.-]+", model):
        checkpoints.fetch(model)  # It isn't on the hub, so it must be a folder.


def takes_hints(spec: str) -> bool:
    """Whether a local recogniser can be given words to expect."""
    name, _ = _name_and_model(spec)
    if name in RECOGNIZERS:
        return True
    return "hints" in inspect.signature(load_plugin(spec).transcribe).parameters


def takes_language(spec: str, method: str) -> bool:
    """Whether this method of a user's own engine can be told the language."""
    engine = load_plugin(spec)
    return "language" in inspect.signature(getattr(engine, method)).parameters


def is_english_only(spec: str) -> bool:
    """Whether a built-in recogniser's model is known, without a download, to have only English."""
    _, model = _name_and_model(spec)
    if user_path(model).is_dir():
        return not is_multilingual(checkpoints.fetch(model).vocabulary())
    # The distilled models have every language's tokens, but were trained on English alone.
    return model.removesuffix(".pt").endswith(".en") or model.startswith("distil-whisper/")


def is_whisper(spec: str) -> bool:
    """Whether it is one of the built-in recognisers."""
    return _name_and_model(spec)[0] in RECOGNIZERS


def for_language(spec: str, language: str) -> str:
    """The spec with the language's default model, if it is a Whisper that names no model."""
    if spec.removesuffix(":") not in RECOGNIZERS:
        return spec
    return f"{spec.removesuffix(':')}:openai/whisper-{speech_locale(language).whisper_size}"


def check_hints(spec: str, hints: Sequence[str]) -> None:
    """Raises InputError if the hints are more than a local recogniser has room for."""
    name, model = _name_and_model(spec)
    if name == "whisper":
        hint_tokens(hints, Tokenizer(checkpoints.fetch(model).vocabulary()).encode)
    elif name == "openai-whisper":
        openai_whisper.check_hints(hints)


def is_local(spec: str) -> bool:
    """Whether the engine runs on this machine. A hosted one is named `provider/model`."""
    spec = spec.removesuffix(DETECT)
    built_in = spec.partition(":")[0] in (*SYNTHESIZERS, *RECOGNIZERS)
    return built_in or "/" not in spec or is_plugin(spec) or _is_checkpoint(spec)


def with_address(engine: str | ModelSettings, api_base: str | None) -> str | ModelSettings:
    """Returns a hosted engine as `ModelSettings` with an address, and a local one unchanged."""
    if isinstance(engine, str):
        if is_local(engine):
            return engine
        engine = ModelSettings(model=engine)
    return engine.model_copy(update={"api_base": engine.api_base or api_base})


def versions(*packages: str) -> str:
    """Lists the packages with their installed versions. Raises InputError if one is missing."""
    try:
        return ", ".join(f"{package} {metadata.version(package)}" for package in packages)
    except metadata.PackageNotFoundError as error:
        if extra := _EXTRAS.get(error.name):
            raise missing_extra(error.name, extra) from error
        raise InputError(f"{error.name} isn't installed; pip install {error.name}") from error


def load_synthesizer(engine: EngineInfo) -> Synthesizer:
    """Loads a synthesiser into this process, and keeps it for later jobs."""
    return _load_piper(engine) if engine.name == "piper" else _load_other_synthesizer(engine)


@lru_cache(maxsize=MAX_LOADED_PIPER_VOICES)
def _load_piper(engine: EngineInfo) -> Synthesizer:
    _require_same(engine, find_synthesizer(engine.name, engine.model, engine.device))
    return piper.Piper(engine.model, engine.device)


# All are kept, since these engines' voices share one model.
@cache
def _load_other_synthesizer(engine: EngineInfo) -> Synthesizer:
    _require_same(engine, find_synthesizer(engine.name, engine.model, engine.device))
    if engine.name == "kokoro":
        return kokoro.Kokoro(engine.model, engine.device)
    if engine.name == "pyttsx3":
        return SystemVoice()
    synthesizer: Synthesizer = _plugin_instance(engine.name)
    return synthesizer


# A run that compares recognisers uses them in turn, and shouldn't load one for each job.
@lru_cache(maxsize=4)
def load_recognizer(engine: EngineInfo) -> Recognizer:
    """Loads a recogniser into this process, and keeps it for later jobs."""
    spec = f"{engine.name}:{engine.model}" if engine.model else engine.name
    _require_same(engine, find_recognizer(spec, engine.device))
    if engine.name == "whisper":
        return Whisper(engine.model, engine.device)
    if engine.name == "openai-whisper":
        return openai_whisper.OpenAIWhisper(engine.model, engine.device)
    recognizer: Recognizer = _plugin_instance(engine.name)
    return recognizer


def _name_and_model(spec: str) -> tuple[str, str]:
    """Splits a recogniser's spec, such as `whisper:small`, into its engine and its model."""
    if _is_checkpoint(spec):
        return "whisper", spec
    name, _, model = for_language(spec, ENGLISH).partition(":")
    return name, model


def _find_recognizer_plugin(spec: str) -> EngineInfo:
    return _find_plugin(spec, "transcribe", describe_unknown_name("recogniser", spec, RECOGNIZERS))


def _is_checkpoint(spec: str) -> bool:
    """Whether the spec is a path or one of OpenAI's open models, which need no `whisper:`."""
    is_path = spec.startswith((".", "/", "~")) or ("/" in spec and Path(spec).is_dir())
    is_open = re.fullmatch(f"openai/whisper-({checkpoints.SIZES})", spec) is not None
    return (is_path or is_open) and not is_plugin(spec)


def _require_same(wanted: EngineInfo, found: EngineInfo) -> None:
    """Raises InputError if this worker's engine differs from the one that the run uses."""
    if found != wanted:
        raise InputError(f"the run uses {wanted}, but a speech worker has {found}")


def _find_plugin(spec: str, method: str, unknown_message: str) -> EngineInfo:
    """Identifies a user's engine, `file.py:name` or `module:name`, which must have `method`."""
    if not is_plugin(spec):
        raise InputError(unknown_message)
    found = load_plugin(spec)
    if not callable(getattr(found, method, None)):
        raise InputError(f"{spec} should be a class or an object with a method `{method}`")
    source = spec.rpartition(":")[0]
    file = source if source.endswith(".py") else import_module(source).__file__
    digest = hub.digest([Path(file)]) if file else ""
    return EngineInfo(spec, weights=digest, libraries=str(getattr(found, "version", "")))


def _plugin_instance(spec: str) -> Any:
    found = load_plugin(spec)
    return found() if inspect.isclass(found) else found

"""The `speech` section of an experiment."""

from typing import Annotated, Any, Literal

from pydantic import PositiveFloat, PositiveInt, ValidatorFunctionWrapHandler, WrapValidator

from mmtau.inputs.settings import Settings
from mmtau.llm import ModelSettings


def _name_or_model(given: Any, _: ValidatorFunctionWrapHandler) -> str | ModelSettings:
    """Left to itself, a union would complain that a mistyped mapping is no string."""
    return given.strip() if isinstance(given, str) else ModelSettings.model_validate(given)


EngineChoice = Annotated[str | ModelSettings, WrapValidator(_name_or_model)]


class SpeechSettings(Settings):
    tts: EngineChoice = "piper"
    asr: EngineChoice = "whisper"
    agent_voice: str | None = None
    caller_voice: str | None = None
    """Holds the caller's voice and pace fixed, whatever the persona says. May be `default`."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    workers: PositiveInt | None = None
    """By default, one for each core."""
    cache: bool = True
    cache_megabytes: PositiveFloat = 2048

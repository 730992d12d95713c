"""The `speech` section of a config file."""

from typing import Annotated, Any, Literal

from pydantic import PositiveFloat, PositiveInt, ValidatorFunctionWrapHandler, WrapValidator

from mmtau.inputs.settings import Settings
from mmtau.llm import ModelSettings


def _name_or_model(given: Any, _: ValidatorFunctionWrapHandler) -> str | ModelSettings:
    """Reads an engine's name, or a hosted model's settings.

    Pydantic's own check of the union would report a typo in the settings as "not a string".
    """
    if isinstance(given, str):
        return given.strip()
    return ModelSettings.model_validate(given)


EngineChoice = Annotated[str | ModelSettings, WrapValidator(_name_or_model)]


# tts is the synthesiser (text to speech), and asr the recogniser (automatic speech recognition).
class SpeechSettings(Settings):
    tts: EngineChoice = "piper"
    asr: EngineChoice = "whisper"
    agent_voice: str | None = None
    caller_voice: str | None = None
    """One voice, at normal pace, for every persona. `default` means the engine's own voice."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    workers: PositiveInt | None = None
    """The number of processes that run local engines. By default, one for each core."""
    cache: bool = True
    cache_megabytes: PositiveFloat = 2048

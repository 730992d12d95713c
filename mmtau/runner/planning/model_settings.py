"""Gives models the run's address, and picks the settings that a resumed run must share."""

from typing import TypeVar

from pydantic import JsonValue

from mmtau.audio.engines import with_address
from mmtau.audio.settings import SpeechSettings
from mmtau.inputs.plugins import is_plugin, source_digest
from mmtau.llm import ModelSettings
from mmtau.redaction import is_secret_name
from mmtau.runner.planning.config import (
    Config,
)

SettingsT = TypeVar("SettingsT", bound=ModelSettings)


def with_api_base(settings: SettingsT, api_base: str | None) -> SettingsT:
    """Returns the settings with the run's `api_base` filled in, unless they already have one."""
    return settings.model_copy(update={"api_base": settings.api_base or api_base})


def speech_with_api_base(config: Config) -> SpeechSettings:
    """Returns the speech settings, with each hosted engine as `ModelSettings` with an address."""
    tts = with_address(config.speech.tts, config.api_base)
    asr = with_address(config.speech.asr, config.api_base)
    # An engine that the user didn't name mustn't come to look like their choice.
    named = {"tts": tts} if "tts" in config.speech.model_fields_set else {}
    return config.speech.model_copy(update={"asr": asr, **named})


def identity(settings: ModelSettings) -> dict[str, JsonValue]:
    """The settings that affect a model's or a plugin's behaviour, compared on resume.

    They include a hash of a plugin's source, so a run can't be resumed after the code is edited.
    """
    relevant: dict[str, JsonValue] = {"model": settings.model}
    if settings.listens:
        relevant["listens"] = True
    if is_plugin(settings.model):
        relevant["source"] = source_digest(settings.model)
    params = {name: value for name, value in settings.params.items() if not is_secret_name(name)}
    return relevant | params

"""Turns an agent's `params` into the settings of a Realtime session."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field, JsonValue, PositiveFloat, field_validator

from mmtau.audio.languages import speech_locale
from mmtau.domains.tools import ToolSpec
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.settings import Settings, Words, validate

DEFAULT_TRANSCRIPTION_MODEL = "gpt-4o-transcribe"

_FORMATS: dict[str, JsonValue] = {
    "pcm": {"type": "audio/pcm", "rate": 24_000},
    "pcmu": {"type": "audio/pcmu"},
}
_NOT_PARAMS = {
    "instructions": "name a file with the prompt in 'prompt', beside params",
    "output_modalities": "--modality decides that",
    "type": "mmtau sets it",
    "audio": "set its parts, such as 'voice' and 'turn_detection', directly in params",
    "api_key": "name the variable that holds the key in 'api_key_env', beside params",
}


class AudioParams(Settings):
    """The `params` that only a voice call has. Unless one is set, the server's default holds."""

    voice: Words | dict[str, JsonValue] | None = None
    speed: PositiveFloat | None = None
    turn_detection: dict[str, JsonValue] = Field(default={}, validate_default=True)
    noise_reduction: dict[str, JsonValue] | None = None
    transcription: dict[str, JsonValue] | None = None
    audio_format: Literal["pcm", "pcmu"] = "pcm"

    @field_validator("turn_detection", mode="before")
    @classmethod
    def _server_takes_the_turns(cls, given: Any) -> Any:
        if isinstance(given, str) and given.lower() != "none":
            return {"type": given}
        if not isinstance(given, dict) or given.get("create_response") is False:
            raise ValueError(
                "should be server_vad, semantic_vad or the settings of one, with create_response "
                "left on, since the server must decide when the agent answers"
            )
        return {"type": "server_vad"} | given

    @field_validator("noise_reduction", mode="before")
    @classmethod
    def _name_as_type(cls, given: Any) -> Any:
        return {"type": given} if isinstance(given, str) else given

    @field_validator("transcription", mode="before")
    @classmethod
    def _name_as_model(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given


class SessionSettings:
    """A model's `params`: those of its audio, and others that go into the session as they are."""

    def __init__(self, params: Mapping[str, JsonValue], source: str) -> None:
        of_audio: dict[str, JsonValue] = {}
        self._others: dict[str, JsonValue] = {}
        for written, value in params.items():
            name = written.strip().lower().replace("-", "_").replace(" ", "_")
            if name in _NOT_PARAMS:
                raise InputError(f"{source}: '{name}' doesn't belong here: {_NOT_PARAMS[name]}")
            if name in AudioParams.model_fields:
                of_audio[name] = value
            else:
                self._others[written] = value
        self.audio = validate(AudioParams, of_audio, source)

    @property
    def yields_to_caller(self) -> bool:
        """Whether the caller's speech stops the agent's."""
        return self.audio.turn_detection.get("interrupt_response") is not False

    def transcription(
        self, *, is_needed: bool, language: str = ENGLISH
    ) -> dict[str, JsonValue] | None:
        """The settings of the input transcription. It costs extra, so it is off unless needed."""
        if self.audio.transcription is None and not is_needed:
            return None
        defaults: dict[str, JsonValue] = {"model": DEFAULT_TRANSCRIPTION_MODEL}
        if language != ENGLISH:
            defaults["language"] = speech_locale(language).iso_code
        return defaults | (self.audio.transcription or {})

    def for_text(self, instructions: str, tools: Sequence[ToolSpec]) -> dict[str, Any]:
        """The `session` of a `session.update`, for a conversation in text."""
        session = {
            "type": "realtime",
            "instructions": instructions,
            "output_modalities": ["text"],
            "tools": [_function(tool) for tool in tools],
        }
        return session | _without_nulls(self._others)

    def for_voice(
        self,
        instructions: str,
        tools: Sequence[ToolSpec],
        *,
        needs_transcription: bool,
        language: str,
    ) -> dict[str, Any]:
        """The same, for a voice call."""
        audio, audio_format = self.audio, _FORMATS[self.audio.audio_format]
        hearing = {
            "format": audio_format,
            "turn_detection": audio.turn_detection,
            "noise_reduction": audio.noise_reduction,
            "transcription": self.transcription(is_needed=needs_transcription, language=language),
        }
        speaking = {"format": audio_format, "voice": audio.voice, "speed": audio.speed}
        return self.for_text(instructions, tools) | {
            "output_modalities": ["audio"],
            "audio": {"input": _without_nulls(hearing), "output": _without_nulls(speaking)},
        }


def _function(tool: ToolSpec) -> dict[str, Any]:
    return {
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
    }


def _without_nulls(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}

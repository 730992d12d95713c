"""Decides which synthesiser and which of its voices speaks a turn."""

from dataclasses import dataclass

from mmtau.audio.engines import SYNTHESIZERS, check_synthesizer, is_local
from mmtau.audio.settings import EngineChoice, SpeechSettings
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.tts import kokoro, piper
from mmtau.audio.workers import hosted
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.records import Party

_DEFAULT_VOICES = {"piper": piper.VOICES, "kokoro": kokoro.VOICES}


@dataclass(frozen=True)
class Voice:
    """One voice of one synthesiser."""

    engine: EngineChoice
    name: str

    @property
    def is_hosted(self) -> bool:
        return _is_hosted(self.engine)

    def check(self) -> None:
        """Raises InputError if a local engine or its voice is missing. No model is downloaded."""
        if not self.is_hosted:
            check_synthesizer(str(self.engine), self.name)


def voice_of_party(settings: SpeechSettings, party: Party, persona_voice: str | None) -> Voice:
    """Returns the settings' voice, or else the persona's, or else the engine's default."""
    engine, _ = _engine_and_voice(settings.tts)
    chosen = settings.agent_voice if party == "agent" else callers_voice(settings)
    # A persona's Piper voice is ignored by other engines, which wouldn't know the name.
    if not chosen and persona_voice and (engine == "piper" or not piper.is_voice(persona_voice)):
        chosen = persona_voice
    return _voice(engine, party, chosen)


def voice_of_speaker(settings: SpeechSettings, speaker: Speaker) -> Voice:
    """Returns the speaker's voice. What the speaker leaves out comes from the settings."""
    if speaker.tts:
        engine, named = _engine_and_voice(speaker.tts)
        if named and speaker.voice:
            raise InputError(f"both tts ({speaker.tts}) and voice name a voice; give only one")
    else:
        engine, named = _engine_and_voice(settings.tts)[0], callers_voice(settings)
    return _voice(engine, "caller", speaker.voice or named)


def callers_voice(settings: SpeechSettings) -> str | None:
    """The one voice that the settings give to callers, as `caller_voice` or as `kokoro:VOICE`."""
    _, named = _engine_and_voice(settings.tts)
    if named and settings.caller_voice not in (None, named):
        raise InputError(
            f"the callers' voice is both {named}, in tts, and {settings.caller_voice}; give one"
        )
    return named or settings.caller_voice


def _engine_and_voice(choice: EngineChoice) -> tuple[EngineChoice, str | None]:
    """Splits `kokoro:af_heart` into the engine and the voice. Other choices name no voice."""
    if isinstance(choice, str):
        engine, _, voice = choice.partition(":")
        if engine.lower() in SYNTHESIZERS:
            return engine.lower(), voice.strip() or None
    return choice, None


def _voice(engine: EngineChoice, party: Party, chosen: str | None) -> Voice:
    if chosen and chosen != "default":
        return Voice(engine, chosen)
    defaults = hosted.VOICES if _is_hosted(engine) else _DEFAULT_VOICES.get(str(engine), {})
    return Voice(engine, defaults.get(party, party))


def _is_hosted(engine: EngineChoice) -> bool:
    return isinstance(engine, ModelSettings) or not is_local(engine)

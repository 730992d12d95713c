"""Decides which synthesiser and which of its voices speaks a turn."""

from dataclasses import dataclass

from mmtau.audio.engines import SYNTHESIZERS, check_synthesizer, is_local, takes_language
from mmtau.audio.languages import speech_locale
from mmtau.audio.settings import EngineChoice, SpeechSettings
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.tts import kokoro, piper
from mmtau.audio.workers import hosted
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.llm import ModelSettings
from mmtau.records import Party
from mmtau.wording import language_name

_DEFAULT_ENGINE = SpeechSettings().tts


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

    def speaks(self, language: str) -> bool:
        """Whether it has the language. Any voice may try English, and a hosted one any language."""
        if language == ENGLISH or self.is_hosted:
            return True
        if self.engine == "piper":
            return piper.is_made_for(self.name, language)
        if self.engine == "kokoro":
            return kokoro.is_made_for(self.name, language)
        return self.engine not in SYNTHESIZERS and takes_language(str(self.engine), "synthesize")

    def check_language(self, language: str) -> None:
        """Raises InputError, with what to use instead, if the voice lacks the language."""
        if self.speaks(language):
            return
        locale, name = speech_locale(language), language_name(language)
        if self.engine not in SYNTHESIZERS:
            raise InputError(
                f"{self.engine} can't speak {name}: give its `synthesize` a keyword parameter "
                "`language`"
            )
        what = self.engine if self.engine == "pyttsx3" else f"the voice {self.name}"
        voices = " or ".join(dict.fromkeys(locale.voices[locale.synthesizer].values()))
        raise InputError(f"{what} can't speak {name}; use {locale.synthesizer}'s {voices}")


def voice_of_party(
    settings: SpeechSettings, party: Party, persona_voice: str | None, language: str = ENGLISH
) -> Voice:
    """Returns the settings' voice, or else the persona's, or else the language's default."""
    engine, _ = _engine_and_voice(settings.tts)
    chosen = settings.agent_voice if party == "agent" else callers_voice(settings)
    # A persona's Piper voice is ignored by other engines, which wouldn't know the name.
    if not chosen and persona_voice and (engine == "piper" or not piper.is_voice(persona_voice)):
        personas = _voice(engine, party, persona_voice, language)
        # A persona serves in every language, and its voice only in its own.
        if personas.speaks(language):
            return personas
    return _voice(engine, party, chosen, language)


def agents_english_voice(settings: SpeechSettings, language: str) -> Voice:
    """The voice for an agent's English replies to a caller who speaks this language."""
    voice = voice_of_party(settings, "agent", None, language)
    if language == ENGLISH or voice.engine not in SYNTHESIZERS:
        return voice
    return _voice(_engine_and_voice(settings.tts)[0], "agent", None, ENGLISH)


def voice_of_speaker(settings: SpeechSettings, speaker: Speaker, language: str = ENGLISH) -> Voice:
    """Returns the speaker's voice. What the speaker leaves out comes from the settings."""
    if speaker.tts:
        engine, named = _engine_and_voice(speaker.tts)
        if named and speaker.voice:
            raise InputError(f"both tts ({speaker.tts}) and voice name a voice; give only one")
    else:
        engine, named = _engine_and_voice(settings.tts)[0], callers_voice(settings)
    return _voice(engine, "caller", speaker.voice or named, language)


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


def _voice(engine: EngineChoice, party: Party, chosen: str | None, language: str) -> Voice:
    locale = speech_locale(language)
    if engine == _DEFAULT_ENGINE and not piper.is_voice(chosen or ""):
        engine = locale.synthesizer
    if chosen and chosen != "default":
        return Voice(engine, chosen)
    defaults = hosted.VOICES if _is_hosted(engine) else locale.voices.get(str(engine), {})
    return Voice(engine, defaults.get(party, party))


def _is_hosted(engine: EngineChoice) -> bool:
    return isinstance(engine, ModelSettings) or not is_local(engine)

"""Checks that a run's speech engines, voices and speakers have its callers' languages."""

from collections.abc import Mapping, Sequence

from mmtau.audio.recognizer_setup import Recognizers, engine_name
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speakers.habits import english_only
from mmtau.audio.speakers.speaker import Speaker
from mmtau.audio.tts.voices import voice_of_party, voice_of_speaker
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.personas.persona import Persona
from mmtau.records import ConditionSetup
from mmtau.wording import language_name, listed


def check_chosen_synthesizer(settings: SpeechSettings, language: str) -> None:
    """Raises InputError if the user asked for Piper, and another engine would speak instead."""
    used = voice_of_party(settings, "caller", None, language).engine
    if "tts" in settings.model_fields_set and settings.tts == "piper" != used:
        name = language_name(language)
        raise InputError(
            f"piper has no default voice for {name}; leave out --tts, use --tts {used}, or name "
            f"one of Piper's voices for {name} with --caller-voice"
        )


def check_habits(speaker: Speaker, language: str) -> None:
    """Raises InputError if the speaker has habits that would put English words in their mouth."""
    if language != ENGLISH and (habits := english_only(speaker.habits)):
        raise InputError(
            f"of the habits, only pauses works in {language_name(language)}; remove "
            f"{listed(habits)}"
        )


def with_engines(
    setup: ConditionSetup,
    settings: SpeechSettings,
    speaker_sets: Mapping[str, Sequence[Speaker]],
    personas: Mapping[str, Persona],
    recognizers: Recognizers,
) -> ConditionSetup:
    """Adds the engines that speak and hear a condition's callers, which depend on the language."""
    condition, language = setup.condition, setup.condition.language
    if condition.modality != "voice":
        return setup
    if speakers := speaker_sets[condition.speakers]:
        voices = [voice_of_speaker(settings, speaker, language) for speaker in speakers]
    else:
        voices = [voice_of_party(settings, "caller", personas[condition.persona].voice, language)]
    synthesizers = sorted({engine_name(voice.engine) for voice in voices})
    recognizer = engine_name(recognizers[condition.asr].engine_for(language))
    engines = {
        "synthesizer": ", ".join(synthesizers),
        "recognizer": recognizer.replace(":openai/whisper-", ":"),
    }
    return setup.model_copy(update=engines)

"""Loads a run's sets of speakers, and checks every voice that the run needs."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from mmtau.audio.engines import with_address
from mmtau.audio.hub import UnreachableError
from mmtau.audio.recognizer_setup import engine_name
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speakers.speaker import STUDIO, Speaker, load_speakers
from mmtau.audio.tts.voices import Voice, callers_voice, voice_of_party, voice_of_speaker
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.settings import describe_unknown_name
from mmtau.personas.persona import Persona
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.preset_names import specs_by_name
from mmtau.runner.planning.speech_languages import check_chosen_synthesizer, check_habits
from mmtau.wording import listed

SpeakerSets = dict[str, tuple[Speaker, ...]]
"""The speakers of each set, by the set's name. `studio` has none."""


def load_speaker_sets(config: Config) -> SpeakerSets:
    """Reads the sets that the config names."""
    sets: SpeakerSets = {}
    for name, spec in specs_by_name("speaker set", config.speakers).items():
        sets[name] = load_speaker_set(spec, config.api_base)
        if name == STUDIO and sets[name]:
            raise InputError(f"{spec}: '{STUDIO}' is the name of the default set; rename the file")
    return sets


def load_speaker_set(spec: str, api_base: str | None) -> tuple[Speaker, ...]:
    """Reads one set. Hosted engines without an address of their own get `api_base`."""
    return tuple(_with_address(speaker, api_base) for speaker in load_speakers(spec))


def only_speaker(speakers: tuple[Speaker, ...], name: str) -> tuple[Speaker]:
    """Narrows a set to the speaker with this name."""
    if not speakers:
        raise InputError("--speaker needs the set that it is in, such as --speakers mixed")
    for speaker in speakers:
        if speaker.name.casefold() == name.casefold():
            return (speaker,)
    raise InputError(describe_unknown_name("speaker", name, [each.name for each in speakers]))


def all_speakers(sets: SpeakerSets) -> list[Speaker]:
    return [speaker for speakers in sets.values() for speaker in speakers]


def check_voices(
    settings: SpeechSettings,
    sets: SpeakerSets,
    personas: Iterable[Persona],
    language: str = ENGLISH,
) -> None:
    """Raises InputError if a voice is missing, or lacks the language. No model is downloaded."""
    check_speakers(settings, sets, language)
    voices = [voice_of_party(settings, "agent", None, language)]
    if STUDIO in sets:
        check_chosen_synthesizer(settings, language)
        voices += [voice_of_party(settings, "caller", each.voice, language) for each in personas]
    checked: list[Voice] = []
    for voice in voices:
        # An ordinary run can be priced without a network.
        with suppress(UnreachableError):
            _check_once(voice, checked, language)


def check_speakers(settings: SpeechSettings, sets: SpeakerSets, language: str = ENGLISH) -> None:
    """Raises InputError, with the speaker's name, if a speaker can't speak the language."""
    checked: list[Voice] = []
    for name, speakers in sets.items():
        for speaker in speakers:
            try:
                _check_once(voice_of_speaker(settings, speaker, language), checked, language)
                check_habits(speaker, language)
            except InputError as error:
                advice = "" if language == ENGLISH else f". Or use --speakers {STUDIO}"
                raise InputError(
                    f"the speaker '{speaker.name}' of {name}: {error}{advice}"
                ) from error


def overruled_voice_warnings(settings: SpeechSettings, sets: SpeakerSets) -> tuple[str, ...]:
    """Warns of each set whose speakers don't all use the engine or the voice in the settings."""
    chosen = voice_of_party(settings, "caller", None)
    warnings = []
    for name, speakers in sets.items():
        voices = [voice_of_speaker(settings, speaker) for speaker in speakers]
        if callers_voice(settings):
            overruled = f"the callers' voice {chosen.name}"
            count = sum(_label(voice) != _label(chosen) for voice in voices)
        elif "tts" in settings.model_fields_set:
            overruled = f"--tts {engine_name(chosen.engine)}"
            count = sum(engine_name(voice.engine) != engine_name(chosen.engine) for voice in voices)
        else:
            continue
        if count:
            warnings.append(
                f"In the speaker set {name}, {overruled} isn't used for {count} of {len(voices)} "
                "speakers, who have voices of their own."
            )
    return tuple(warnings)


def persona_sound_warnings(
    settings: SpeechSettings,
    sets: SpeakerSets,
    personas: Mapping[str, Persona],
    languages: Iterable[str] = (ENGLISH,),
) -> tuple[str, ...]:
    """Warns if the run compares personas that don't sound alike.

    A `caller_voice`, or a set of speakers, gives every persona the same voice and pace.
    """
    if STUDIO not in sets or callers_voice(settings):
        return ()
    voices_by_language = [
        {
            voice_of_party(settings, "caller", each.voice, language).name
            for each in personas.values()
        }
        for language in languages
    ]
    voices = max(voices_by_language, key=len)
    paces = {each.rate for each in personas.values()}
    differing = [name for name, used in (("voice", voices), ("pace", paces)) if len(used) > 1]
    if not differing:
        return ()
    return (
        f"The personas differ in {listed(differing)} as well as in manner, so a difference between "
        "them by voice may come from how they sound. To give them one sound, start a run with "
        "--caller-voice default.",
    )


def _label(voice: Voice) -> tuple[str, str]:
    return engine_name(voice.engine), voice.name


def _check_once(voice: Voice, checked: list[Voice], language: str) -> None:
    if voice not in checked:
        voice.check_language(language)
        voice.check()
        checked.append(voice)


def _with_address(speaker: Speaker, api_base: str | None) -> Speaker:
    if speaker.tts is None:
        return speaker
    return speaker.model_copy(update={"tts": with_address(speaker.tts, api_base)})

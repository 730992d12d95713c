"""`mmtau speak` and `mmtau transcribe`: try a channel, or a recogniser on your own recordings."""

from pathlib import Path
from typing import Annotated

import typer

from mmtau.cli.options import ASR, ASR_HINTS, TTS, ApiBase, option

Language = Annotated[str, option("CODE", "The language that is spoken, such as es.")]

SPEAK_SECTIONS = {
    "Common options": "--lines --out --channel --snr",
    "Who speaks": "--language --tts --voice --speakers --speaker",
}


def speak(
    lines: Annotated[Path, option("FILE", "Text, one utterance a line.")],
    out: Annotated[Path, option("DIR", "The folder for the WAV files.")],
    channel: Annotated[
        str, option("NAME", "What the speech goes through: a preset or a file.")
    ] = "phone",
    snr: Annotated[
        float | None, option("DB", "A signal-to-noise ratio to replace the channel's own.")
    ] = None,
    tts: Annotated[str | None, TTS] = None,
    voice: Annotated[str | None, option("NAME", "One of the synthesiser's voices.")] = None,
    speakers: Annotated[
        str, option("NAME", "A set of speakers, or a file. They take turns at the lines.")
    ] = "studio",
    speaker: Annotated[str | None, option("NAME", "One of the set, to speak every line.")] = None,
    seed: Annotated[int, option("N", "Decides the noise, and who speaks how.")] = 0,
    language: Language = "en",
    api_base: ApiBase = None,
) -> None:
    """Hear a channel: speak lines of text through it.

    Each line makes a WAV file, named by its number.
    """
    from mmtau.audio.batch import speak_lines
    from mmtau.audio.effects.channel import load_channel
    from mmtau.audio.settings import SpeechSettings
    from mmtau.audio.tts.voices import voice_of_party
    from mmtau.inputs.settings import validate
    from mmtau.runner.planning.speaker_sets import (
        check_speakers,
        load_speaker_set,
        only_speaker,
        overruled_voice_warnings,
    )
    from mmtau.runner.planning.speech_languages import check_chosen_synthesizer
    from mmtau.runner.progress import tell

    def show(number: int, file: Path | None) -> None:
        if file:
            print(file, flush=True)
        else:
            tell(f"Line {number} has nothing to speak, and was skipped.")

    engine = {} if tts is None else {"tts": _engine(tts, api_base)}
    settings = validate(SpeechSettings, {**engine, "caller_voice": voice})
    chosen = load_speaker_set(speakers, api_base)
    if speaker:
        chosen = only_speaker(chosen, speaker)
    language = _code_of(language)
    check_speakers(settings, {speakers: chosen}, language)
    if not chosen:
        check_chosen_synthesizer(settings, language)
        voice_of_party(settings, "caller", None, language).check_language(language)
    for warning in overruled_voice_warnings(settings, {speakers: chosen}):
        tell(f"warning: {warning}")
    speak_lines(lines, out, load_channel(channel, snr), settings, seed, show, chosen, language)


def transcribe(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="WAV, FLAC, MP3, Ogg, M4A or WebM.")
    ],
    asr: Annotated[str, ASR] = "whisper",
    asr_hints: Annotated[str | None, ASR_HINTS] = None,
    language: Language = "en",
    api_base: ApiBase = None,
) -> None:
    """Try a recogniser: print what is said in audio files.

    It prints one line a file. Nothing is cached.
    """
    from mmtau.audio.batch import transcribe_files
    from mmtau.audio.engines import with_address
    from mmtau.audio.recognizer_setup import set_up_recognizers
    from mmtau.audio.settings import SpeechSettings
    from mmtau.inputs.settings import validate
    from mmtau.wording import printable

    settings = validate(SpeechSettings, {"asr": _engine(asr, api_base), "cache": False})
    recognizers = set_up_recognizers({None: with_address(settings.asr, None)}, asr_hints)
    language = _code_of(language)
    recognizers[None].check_language(language)

    def show(text: str) -> None:
        print(printable(text), flush=True)

    transcribe_files(files, settings, show, recognizers, language)


def _code_of(language: str) -> str:
    from mmtau.runner.planning.config.language_setting import language_code, require_locale

    code = language_code(language)
    require_locale(code)
    return code


def _engine(name: str, api_base: str | None) -> object:
    """A speech engine's setting: its name, or a dict with its name and server if it has one."""
    return {"model": name, "api_base": api_base} if api_base else name

"""`mmtau speak` and `mmtau transcribe`: try a channel, or a recogniser on your own recordings."""

import sys
from pathlib import Path
from typing import Annotated

import typer

ApiBase = Annotated[
    str | None, typer.Option(metavar="URL", help="The server of a hosted speech model.")
]


def speak(
    lines: Annotated[Path, typer.Option(metavar="FILE", help="Text, one utterance a line.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the WAV files.")],
    channel: Annotated[str, typer.Option(metavar="NAME", help="A preset or a file.")] = "phone",
    snr: Annotated[
        float | None, typer.Option(metavar="DB", help="Replaces the channel's noise level.")
    ] = None,
    tts: Annotated[
        str, typer.Option(metavar="ENGINE", help="piper, pyttsx3, a litellm model or file.py:name.")
    ] = "piper",
    voice: Annotated[str | None, typer.Option(metavar="NAME", help="The engine's voice.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the noise.")] = 0,
    api_base: ApiBase = None,
) -> None:
    """Speak each line of a file through a channel, into a WAV file named by the line's number."""
    from mmtau.audio.batch import speak_lines
    from mmtau.audio.channel import load_channel
    from mmtau.audio.settings import SpeechSettings
    from mmtau.inputs.settings import validate

    def show(number: int, file: Path | None) -> None:
        if file:
            print(file, flush=True)
        else:
            print(f"Line {number} has nothing to speak, and was skipped.", file=sys.stderr)

    settings = validate(SpeechSettings, {"tts": _engine(tts, api_base), "caller_voice": voice})
    speak_lines(lines, out, load_channel(channel, snr), settings, seed, show)


def transcribe(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="WAV, FLAC, MP3 or Ogg.")],
    asr: Annotated[
        str,
        typer.Option(
            metavar="ENGINE",
            help="whisper or openai-whisper (add :MODEL to choose), a litellm model, file.py:name.",
        ),
    ] = "whisper",
    api_base: ApiBase = None,
) -> None:
    """Print what is said in each file, one line a file. Nothing is cached."""
    from mmtau.audio.batch import transcribe_files
    from mmtau.audio.settings import SpeechSettings
    from mmtau.inputs.settings import validate

    settings = validate(SpeechSettings, {"asr": _engine(asr, api_base), "cache": False})
    transcribe_files(files, settings, lambda heard: print(heard, flush=True))


def _engine(name: str, api_base: str | None) -> object:
    return {"model": name, "api_base": api_base} if api_base else name

"""Kokoro, a synthesiser with one model and many voices."""

import json
import os
import re
import textwrap
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mmtau.audio import hub
from mmtau.audio.languages import speech_locale
from mmtau.audio.sound import Samples, amplitude
from mmtau.audio.tts.onnx_session import open_session
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.inputs.paths import user_path
from mmtau.inputs.settings import describe_unknown_name

FOLDER_VARIABLE = "MMTAU_KOKORO_VOICES"
"""The environment variable that names a folder of voices, to use in place of the hub's."""

_REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
_SAMPLE_RATE = 24_000
# Matches a name such as hf_alpha: a letter for the language, f or m, and a name.
_VOICE_NAME = re.compile(r"[a-z][fm]_[a-z0-9]+")
# A voice is a table of style vectors, with a row for each number of phonemes in a sentence.
_STYLE_ROWS, _STYLE_SIZE = 510, 256
_VOICE_BYTES = _STYLE_ROWS * _STYLE_SIZE * 4
_SILENCE_DB = -45
_EDGE_SAMPLES = _SAMPLE_RATE // 20
_FRAME_SAMPLES = _SAMPLE_RATE // 50
# Relative to the loudest frame: a word's vowel is above the first, and its end below the second.
_VOWEL_DB, _WORD_END_DB = -10, -25
_PAUSE_LEVEL = 1e-4  # Digital silence would mark the end of a sentence.


def is_voice(name: str) -> bool:
    """Whether the name looks like the name of a Kokoro voice."""
    return name.endswith(".bin") or _VOICE_NAME.fullmatch(name) is not None


def is_made_for(voice: str, language: str) -> bool:
    """Whether the voice is one of the language's. A file with a name of its own is taken to be."""
    name = Path(voice).stem
    return not _VOICE_NAME.fullmatch(name) or name[0] in speech_locale(language).kokoro_phonemizers


def fetch(voice: str) -> list[Path]:
    """Returns the files of the voice and of the model, and downloads them if necessary."""
    return [fetch_voice(voice), *_fetch_model()]


def fetch_voice(voice: str) -> Path:
    """Returns the voice's file, of half a megabyte, and downloads it if necessary."""
    if voice.endswith(".bin"):
        file = user_path(voice)
    elif not is_voice(voice):
        raise InputError(f"'{voice}' is not a Kokoro voice like af_heart or a .bin file")
    elif folder := os.environ.get(FOLDER_VARIABLE):
        file = _find_in_folder(voice, user_path(folder))
    else:
        file = _download_voice(voice)
    if not file.is_file():
        raise InputError(f"{file}: no such file")
    if file.stat().st_size != _VOICE_BYTES:
        raise InputError(f"{file} is not a Kokoro voice, which has {_VOICE_BYTES:,} bytes")
    return file


def _find_in_folder(voice: str, folder: Path) -> Path:
    names = sorted(file.stem for file in folder.glob("*.bin"))
    if not names:
        raise InputError(f"{FOLDER_VARIABLE} should be a folder of .bin files, not {folder}")
    if voice not in names:
        raise InputError(f"{folder}: {describe_unknown_name('Kokoro voice', voice, names)}")
    return folder / f"{voice}.bin"


def _download_voice(voice: str) -> Path:
    try:
        return hub.fetch(_REPOSITORY, [f"voices/{voice}.bin"])[0]
    except InputError as error:
        advice = f"If you have {voice}.bin, set {FOLDER_VARIABLE} to its folder"
        raise type(error)(f"{str(error).rstrip('.')}. {advice}") from error


def _fetch_model() -> list[Path]:
    return hub.fetch(_REPOSITORY, ["tokenizer.json", "onnx/model.onnx"])


@cache
def _load_model(device: str) -> tuple[Any, Any, dict[str, int]]:
    """Loads what all voices share: the model, the phonemiser, and the token of each phoneme."""
    from piper.phonemize_espeak import EspeakPhonemizer

    tokenizer, weights = _fetch_model()
    tokens = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    return open_session(weights, device), EspeakPhonemizer(), tokens


class Kokoro:
    """Speaks in one Kokoro voice, in any language, whichever the voice was made for."""

    def __init__(self, voice: str, device: str) -> None:
        file = fetch_voice(voice)
        self._styles = np.fromfile(file, "<f4").reshape(_STYLE_ROWS, 1, _STYLE_SIZE)
        self._session, self._phonemizer, self._tokens = _load_model(device)
        self._letter = file.stem[0] if file.stem[1:3] in ("f_", "m_") else ""

    def synthesize(
        self, text: str, voice: str, rate: float, *, language: str = ENGLISH
    ) -> tuple[Samples, int]:
        """Speaks one sentence in the loaded voice. Returns the samples and their sample rate."""
        sounds = [np.zeros(0, np.float32)]
        answers = speech_locale(language).kokoro_answers
        while answers and (opening := answers.split(text)):
            answer, text = opening
            with_more = self._phonemes(f"{answer}. {answers.said_before}", language)
            sounds.append(_first_word(self._speak(with_more, rate)))
            if text:
                pause = round(answers.pauses[answer.lower()] * _SAMPLE_RATE)
                sounds.append(np.full(pause, _PAUSE_LEVEL, np.float32))
        # The model takes a limited number of phonemes, so a long text is cut between words.
        parts = textwrap.wrap(self._phonemes(text, language), _STYLE_ROWS - 1)
        sounds += [self._speak(part, rate) for part in parts]
        return np.concatenate(sounds), _SAMPLE_RATE

    def _phonemes(self, text: str, language: str) -> str:
        """The text's phonemes and punctuation, or nothing if it has nothing to pronounce."""
        phonemes = self._phonemize(text, language)
        for name in speech_locale(language).english_names(text):
            as_spelled = self._phonemize(name, language)
            whole_word = rf"(?<!\w){re.escape(as_spelled)}(?!\w)"
            phonemes = re.sub(whole_word, self._phonemize(name, ENGLISH), phonemes)
        known = "".join(phoneme for phoneme in phonemes if phoneme in self._tokens)
        return known if any(map(str.isalpha, known)) else ""

    def _phonemize(self, text: str, language: str) -> str:
        locale = speech_locale(language)
        usual_dialect = next(iter(locale.kokoro_phonemizers.values()))
        dialect = locale.kokoro_phonemizers.get(self._letter, usual_dialect)
        phonemes = " ".join(map("".join, self._phonemizer.phonemize(dialect, text)))
        for written, nearest in locale.kokoro_phonemes.items():
            phonemes = phonemes.replace(written, nearest)
        return phonemes

    def _speak(self, phonemes: str, rate: float) -> Samples:
        tokens = [self._tokens[phoneme] for phoneme in phonemes]
        inputs = {
            "input_ids": np.array([[0, *tokens, 0]], np.int64),
            "style": self._styles[len(tokens)],
            "speed": np.array([rate], np.float32),
        }
        return _without_silent_ends(self._session.run(None, inputs)[0].reshape(-1))


def _first_word(samples: Samples) -> Samples:
    """The sound up to the first gap after its first vowel."""
    frames = samples[: len(samples) - len(samples) % _FRAME_SAMPLES].reshape(-1, _FRAME_SAMPLES)
    levels = frames.std(axis=1) / frames.std(axis=1).max()
    vowel = np.argmax(levels > amplitude(_VOWEL_DB))
    gap = vowel + np.argmax(levels[vowel:] < amplitude(_WORD_END_DB))
    return frames[: gap + 1].ravel()


def _without_silent_ends(samples: Samples) -> Samples:
    """Cuts the long silences that Kokoro puts around a sentence, since mmtau adds its own."""
    magnitudes = np.abs(samples)
    audible = np.flatnonzero(magnitudes >= magnitudes.max() * amplitude(_SILENCE_DB))
    if not len(audible):
        return samples
    return samples[max(0, audible[0] - _EDGE_SAMPLES) : audible[-1] + _EDGE_SAMPLES]

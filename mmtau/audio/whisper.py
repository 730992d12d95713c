"""Whisper on CTranslate2, the default recogniser.

Whisper pads every clip to 30 seconds, which is where most of its time goes. Here a clip is first
read in a window only a little longer than itself, and again in a long one if that is in doubt.
"""

import math
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mmtau.audio.checkpoints import fetch
from mmtau.audio.conversion import converted
from mmtau.audio.sound import FRAME, RATE, Samples
from mmtau.inputs.text import read_json, read_text

_FULL_WINDOW = 30
_MARGIN = 2
_BRIEF = 5
"""Seconds. Most doubted clips are a word or two, and half the full window mostly does for them."""
_FEATURES_A_SECOND = 100
_SURE = -0.7
"""A mean log probability. Clean sentences score about -0.2, and those that break off below -1."""
_REPETITIVE = 2.4
"""OpenAI's limit on how well a text may compress."""
_ECHO_WORDS = 4
_NO_SPEECH = 0.6
_INVENTED = -2.0

# Whisper writes these to annotate, as in "[music]". OpenAI's decoder bars the same.
_SYMBOLS = '"#()*+/:;<=>@[\\]^_`{|}~「」『』♩♪♫♬♭♮♯'
_RUNS = "<< >> <<< >>> -- --- -( -[ (' (\" (( )) ((( ))) [[ ]] {{ }} ♪♪ ♪♪♪"
_HALF_NOTES = ("âĻ", "ĠâĻ")  # How the vocabulary spells the bytes that begin ♪ and its kin.


@dataclass(frozen=True)
class _Reading:
    text: str
    is_speech: bool
    is_sure: bool


class Whisper:
    def __init__(self, model: str, device: str) -> None:
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor
        from tokenizers.decoders import ByteLevel

        folder = converted(fetch(model))
        precision = "int8" if device == "cpu" else "auto"
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type=precision, intra_threads=1
        )
        self._features = FeatureExtractor(self._model.n_mels)
        self._spell = ByteLevel().decode
        language = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._prompt = ["<|startoftranscript|>", *language, "<|notimestamps|>"]
        self._barred = self._barred_tokens(_vocabulary(folder))

    def transcribe(self, samples: Samples) -> str:
        return " ".join(filter(None, map(self._transcribe_piece, split_at_pauses(samples))))

    def _transcribe_piece(self, samples: Samples) -> str:
        if len(samples) < FRAME or not samples.any():
            return ""
        features = self._features(samples)
        window = min(math.ceil(len(samples) / RATE + _MARGIN), _FULL_WINDOW)
        reading = self._read(features, window)
        if window < _FULL_WINDOW and not (reading.is_speech and reading.is_sure):
            window = _FULL_WINDOW // 2 if len(samples) < _BRIEF * RATE else _FULL_WINDOW
            reading = self._read(features, window)
        # A loop is the window's doing, and must never be charged to the line.
        if window < _FULL_WINDOW and reading.is_speech and repeats(reading.text):
            reading = self._read(features, _FULL_WINDOW)
        return reading.text if reading.is_speech else ""

    def _read(self, features: Samples, window: int) -> _Reading:
        from ctranslate2 import StorageView

        # Zeros, as in OpenAI's decoder. Padding with silence makes short windows loop.
        padded = np.zeros((1, len(features), window * _FEATURES_A_SECOND), np.float32)
        padded[0, :, : features.shape[1]] = features
        # Ten tokens a second is three times what even spelling takes.
        limit = min(16 + 10 * features.shape[1] // _FEATURES_A_SECOND, 224)
        [result] = self._model.generate(
            StorageView.from_array(padded),
            [self._prompt],
            beam_size=1,
            max_length=2 * limit,  # Half of it is reserved for the prompt.
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._barred,
        )
        tokens = result.sequences[0]
        text = self._spell(tokens).strip()
        is_sure = 0 < len(tokens) < limit and not repeats(text) and result.scores[0] >= _SURE
        return _Reading(text, is_speech(result.no_speech_prob, result.scores[0]), is_sure)

    def _barred_tokens(self, vocabulary: list[str]) -> list[int]:
        annotations = {*_SYMBOLS, *_RUNS.split()}
        barred = {" -", " '", *annotations, *(f" {mark}" for mark in annotations)}
        end = vocabulary.index("<|endoftext|>")
        return [
            index
            for index, token in enumerate(vocabulary)
            if index > end or token in _HALF_NOTES or self._spell([token]) in barred
        ]


def is_speech(no_speech: float, log_probability: float) -> bool:
    """Whisper finds words even in noise, but its own probabilities give that away."""
    return no_speech <= _NO_SPEECH and log_probability > _INVENTED


def repeats(text: str) -> bool:
    """Whether it loops, or ends in words that it already had, as when a short window restarts."""
    words = re.findall(r"\w+", text.casefold())
    size = min(_ECHO_WORDS, len(words) // 2)
    earlier = (words[start : start + size] for start in range(len(words) - 2 * size + 1))
    echoes = size > 0 and words[-size:] in earlier
    return echoes or len(text) > _REPETITIVE * len(zlib.compress(text.encode()))


def split_at_pauses(samples: Samples) -> list[Samples]:
    """Pieces that fit the full window, each cut at the quietest moment of its second half."""
    longest = (_FULL_WINDOW - _MARGIN) * RATE
    pause = 10  # Frames.
    pieces = []
    while len(samples) > longest:
        # A last piece of a second or less would be read without any context.
        late = samples[longest // 2 : longest - 2 * RATE]
        powers = np.convolve(np.square(late).reshape(-1, FRAME).sum(1), np.ones(pause), "valid")
        cut = longest // 2 + (int(powers.argmin()) + pause // 2) * FRAME
        pieces.append(samples[:cut])
        samples = samples[cut:]
    return [*pieces, samples]


def _vocabulary(folder: Path) -> list[str]:
    if (folder / "vocabulary.json").exists():
        return list(read_json(folder / "vocabulary.json"))
    return read_text(folder / "vocabulary.txt").removesuffix("\n").split("\n")

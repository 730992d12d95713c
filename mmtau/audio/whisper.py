"""Whisper on CTranslate2, the default recogniser."""

import math
import zlib
from dataclasses import dataclass

import numpy as np

from mmtau.audio.checkpoints import fetch
from mmtau.audio.conversion import converted
from mmtau.audio.sound import FRAME, RATE, Samples, fit
from mmtau.inputs.text import read_json, read_text

FULL_WINDOW = 30
MIN_WINDOW = 15
MARGIN = 3
NO_SPEECH = 0.6

# Whisper writes these only to annotate, as in "[music]". OpenAI's decoder bars them too.
_ANNOTATIONS = {
    *'"#()*+/:;<=>@[\\]^_`{|}~「」『』',
    *"<< >> <<< >>> -- --- -( -[ (' (\" (( )) ((( ))) [[ ]] {{ }} ♪ ♪♪ ♪♪♪".split(),
}


@dataclass(frozen=True)
class _Reading:
    text: str
    confidence: float
    no_speech: float
    loops: bool


class Whisper:
    def __init__(self, model: str, device: str) -> None:
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor
        from tokenizers.decoders import ByteLevel

        checkpoint = fetch(model)
        folder = converted(checkpoint)
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="int8" if device == "cpu" else "auto", intra_threads=1
        )
        self._features = FeatureExtractor(self._model.n_mels)
        self._spelling = ByteLevel()
        language = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._prompt = ["<|startoftranscript|>", *language, "<|notimestamps|>"]
        listed = folder / "vocabulary.json"
        tokens = (
            read_json(listed)
            if listed.exists()
            else read_text(listed.with_suffix(".txt")).split("\n")
        )
        end = tokens.index("<|endoftext|>")
        texts = [self._spelling.decode([token]) for token in tokens[:end]]
        self._suppressed = [
            *(
                i
                for i, t in enumerate(texts)
                if t.removeprefix(" ") in _ANNOTATIONS or t in (" -", " '")
            ),
            *range(end + 1, len(tokens) - (not tokens[-1])),
        ]

    def transcribe(self, samples: Samples) -> str:
        return " ".join(filter(None, map(self._transcribe_piece, split_at_pauses(samples))))

    def _transcribe_piece(self, samples: Samples) -> str:
        window = min(max(math.ceil(len(samples) / RATE + MARGIN), MIN_WINDOW), FULL_WINDOW)
        reading = self._read(samples, window)
        if reading.loops and window < FULL_WINDOW:
            reading = self._read(samples, FULL_WINDOW)
        return "" if reading.no_speech > NO_SPEECH else reading.text

    def _read(self, samples: Samples, window: int) -> _Reading:
        from ctranslate2 import StorageView

        features = self._features(fit(samples, window * RATE))[None, :, : window * 100]
        limit = min(16 + round(10 * len(samples) / RATE), 224)
        [result] = self._model.generate(
            StorageView.from_array(np.ascontiguousarray(features, np.float32)),
            [self._prompt],
            beam_size=1,
            max_length=2 * limit,
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._suppressed,
        )
        text = self._spelling.decode(result.sequences[0]).strip()
        raw = text.encode()
        loops = len(result.sequences[0]) >= limit or len(raw) > 2.4 * len(zlib.compress(raw))
        return _Reading(text, result.scores[0], result.no_speech_prob, loops)


def split_at_pauses(samples: Samples) -> list[Samples]:
    """Pieces that fit Whisper's window, cut at the quietest moment in the second half of each."""
    longest = (FULL_WINDOW - 1) * RATE
    pieces = []
    while len(samples) > longest:
        powers = np.square(samples[longest // 2 : longest]).reshape(-1, FRAME).mean(axis=1)
        cut = longest // 2 + FRAME * (5 + int(np.convolve(powers, np.ones(10), "valid").argmin()))
        pieces.append(samples[:cut])
        samples = samples[cut:]
    return [*pieces, samples]

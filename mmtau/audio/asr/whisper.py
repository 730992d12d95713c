"""Whisper on CTranslate2, the default recogniser.

Every clip is padded to the 30 seconds that Whisper was trained on. A shorter window is several
times faster, but cuts brief replies short.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mmtau.audio.asr.checkpoints import fetch
from mmtau.audio.asr.conversion import ctranslate2_folder
from mmtau.audio.asr.hints import hint_tokens
from mmtau.audio.asr.tokenizer import Tokenizer
from mmtau.audio.asr.voice_detection import (
    has_voice,
    is_hallucination,
    repeats_itself,
    voice_stands_out,
)
from mmtau.audio.sound import FRAME, RATE, Samples, frame_powers

_WINDOW_SECONDS = 30
_FEATURES_A_SECOND = 100
# The lengths, in samples, of the pieces that a long clip is cut into.
_SHORTEST_PIECE = 5 * RATE
_LONGEST_PIECE = 15 * RATE
_PAUSE_FRAMES = 10  # A cut is made in the quietest stretch of this many 20 ms frames.
_CONFIDENT_LOG_PROBABILITY = -0.7
"""Below this mean log probability, a clip is decoded again. Clean sentences score about -0.2."""
_BEAMS = 5
_FEWEST_CHARACTERS_A_SECOND = 5
"""Normal speech has about 14. Far fewer suggests that Whisper skipped a repeated sentence."""
# A clip with a repeated sentence is cut in two only if it has this many samples and words.
_SHORTEST_TO_HALVE = 2 * RATE
_FEWEST_RECURRING_WORDS = 6


@dataclass(frozen=True)
class _Transcript:
    text: str
    log_probability: float
    is_finished: bool
    """False if decoding reached the token limit, which happens only when Whisper loops."""


class Whisper:
    """Recognises English speech, on one thread. docs/audio.md lists the steps."""

    def __init__(self, model: str, device: str) -> None:
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor

        checkpoint = fetch(model)
        folder = ctranslate2_folder(checkpoint)
        precision = "int8" if device == "cpu" else "auto"
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type=precision, intra_threads=1
        )
        self._features = FeatureExtractor(self._model.n_mels)
        self._tokenizer = Tokenizer(checkpoint.vocabulary())

    def transcribe(self, samples: Samples, *, hints: Sequence[str] = (), draft: str = "") -> str:
        """Returns the words in a clip of any length. Silence, noise and babble give none.

        `hints` are words to expect. `draft` is a guess at the words, and never changes the result.
        """
        earlier = hint_tokens(hints, self._tokenizer.encode)
        if len(samples) <= _WINDOW_SECONDS * RATE:
            text = self._transcribe_piece(samples, earlier)
            is_sparse = len(text) < _FEWEST_CHARACTERS_A_SECOND * len(samples) / RATE
            if len(samples) <= _LONGEST_PIECE or not is_sparse:
                return text
        return self._transcribe_pieces(split_at_pauses(samples), earlier)

    def _transcribe_pieces(self, pieces: list[Samples], earlier: list[int]) -> str:
        texts = [self._transcribe_piece(piece, earlier) for piece in pieces]
        return " ".join(text for text in texts if text)

    def _transcribe_piece(self, samples: Samples, earlier: list[int]) -> str:
        """Transcribes a clip that fits in Whisper's window."""
        if not has_voice(samples):
            return ""
        encoded = self._encode(samples)
        # The limit stops loops. Ten tokens a second is three times what even spelling needs.
        max_tokens = min(16 + 10 * len(samples) // RATE, 224)
        if earlier and not voice_stands_out(samples):
            # Hints make Whisper confident of words in babble, so listen without them first.
            plain = self._decode(encoded, [], max_tokens, beams=1)
            if is_hallucination(plain.text, plain.log_probability, samples):
                return ""
        greedy = self._decode(encoded, earlier, max_tokens, beams=1)
        if is_hallucination(greedy.text, greedy.log_probability, samples):
            return ""
        # Whisper miscounts a repeated sentence, so cut the clip and transcribe each part.
        recurs = greedy.is_finished and _has_recurring_sentence(greedy.text)
        if recurs and len(samples) >= _SHORTEST_TO_HALVE:
            cut = _quietest_moment(samples, len(samples) // 4, len(samples) * 3 // 4)
            return self._transcribe_pieces([samples[:cut], samples[cut:]], earlier)
        if greedy.log_probability >= _CONFIDENT_LOG_PROBABILITY and not repeats_itself(greedy.text):
            return greedy.text
        # A beam search recovers digits that greedy decoding skips, and usually ends a loop.
        return self._decode(encoded, earlier, max_tokens, beams=_BEAMS).text

    def _encode(self, samples: Samples) -> Any:
        from ctranslate2 import StorageView

        width = _WINDOW_SECONDS * _FEATURES_A_SECOND
        # As OpenAI's decoder does, drop the extractor's extra last frame and pad with zeros.
        features = self._features(samples)[:, :-1]
        padded = np.zeros((1, len(features), width), np.float32)
        padded[0, :, : features.shape[1]] = features
        return self._model.encode(StorageView.from_array(padded))

    def _decode(self, encoded: Any, earlier: list[int], max_tokens: int, beams: int) -> _Transcript:
        prompt = self._tokenizer.prompt(earlier)
        max_tokens = min(max_tokens, 448 - len(prompt))
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=beams,
            max_length=max_tokens + max(max_tokens, len(prompt)),  # Half is kept for the prompt.
            return_scores=True,
            suppress_tokens=self._tokenizer.suppressed,
        )
        tokens = result.sequences_ids[0][:max_tokens]
        return _Transcript(
            self._tokenizer.decode(tokens).strip(), result.scores[0], len(tokens) < max_tokens
        )


def split_at_pauses(samples: Samples) -> list[Samples]:
    """Cuts a long clip into pieces of 5 to 15 seconds, each at the quietest possible moment."""
    pieces = []
    while len(samples) > _LONGEST_PIECE:
        latest = min(_LONGEST_PIECE, len(samples) - _SHORTEST_PIECE)
        cut = _quietest_moment(samples, _SHORTEST_PIECE, latest)
        pieces.append(samples[:cut])
        samples = samples[cut:]
    return [*pieces, samples]


def _quietest_moment(samples: Samples, start: int, end: int) -> int:
    """The index of the middle of the quietest fifth of a second between two indices."""
    powers = frame_powers(samples[start:end], _PAUSE_FRAMES)
    return start + (int(powers.argmin()) + _PAUSE_FRAMES // 2) * FRAME


def _has_recurring_sentence(text: str) -> bool:
    """Whether a sentence is repeated. Repeated digits and spelled letters don't count."""
    words = re.findall(r"[^\W\d]{2,}", text)  # Two or more letters.
    return len(words) >= _FEWEST_RECURRING_WORDS and repeats_itself(text)

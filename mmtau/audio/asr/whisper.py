"""Whisper, the default recogniser: the rules around the model that make a transcript reliable."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from mmtau.audio.asr.checkpoints import fetch
from mmtau.audio.asr.draft import Draft
from mmtau.audio.asr.hints import hint_tokens
from mmtau.audio.asr.language_choice import choose_language, english_alone
from mmtau.audio.asr.models import load_model
from mmtau.audio.asr.search import Hypothesis
from mmtau.audio.asr.tokenizer import Tokenizer
from mmtau.audio.asr.voice_detection import (
    has_voice,
    is_hallucination,
    repeats_itself,
    voice_stands_out,
)
from mmtau.audio.languages import Languages
from mmtau.audio.sound import FRAME, RATE, Samples, frame_powers
from mmtau.fields.locales import ENGLISH

_WINDOW_SECONDS = 30
_MAX_TOKENS = 448  # The prompt and the transcript together. A transcript may take half.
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
class _Request:
    """What is known of a clip before it is heard."""

    hints: list[int]
    draft: Draft
    languages: Languages


class Whisper:
    """Recognises speech, on one thread. docs/audio.md lists the steps."""

    def __init__(self, model: str, device: str) -> None:
        from faster_whisper.feature_extractor import FeatureExtractor

        checkpoint = fetch(model)
        self._tokenizer = Tokenizer(checkpoint.vocabulary())
        self._model = load_model(checkpoint, self._tokenizer, device)
        self._features = FeatureExtractor(self._model.mel_bands)

    def transcribe(
        self,
        samples: Samples,
        *,
        hints: Sequence[str] = (),
        draft: str = "",
        languages: Languages = (ENGLISH,),
    ) -> str:
        """Returns the words in a clip of any length. Silence, noise and babble give none.

        `hints` are words to expect. `draft` is a guess at the words. A good one saves time, and
        none changes the result.
        """
        if not self._tokenizer.languages:
            languages = english_alone(languages)
        request = _Request(
            hint_tokens(hints, self._tokenizer.encode),
            Draft(draft, self._tokenizer, *languages[:1]),
            languages,
        )
        if len(samples) <= _WINDOW_SECONDS * RATE:
            text = self._transcribe_piece(samples, request)
            if len(samples) <= _LONGEST_PIECE or not _is_sparse(text, samples):
                return text
        pieces = split_at_pauses(samples)
        return _join(self._transcribe_piece(piece, request) for piece in pieces)

    def _transcribe_piece(
        self, samples: Samples, request: _Request, *, may_repeat: bool = False
    ) -> str:
        """Transcribes a clip that fits in Whisper's window.

        `may_repeat` says that it was cut from a clip with a repeated sentence.
        """
        if not has_voice(samples):
            return ""
        # As OpenAI's decoder does, drop the extractor's extra last frame.
        clip = self._model.encode(self._features(samples)[:, :-1])
        detect = partial(self._model.languages, clip)
        language = choose_language(request.languages, len(samples) / RATE, detect)
        prompt, draft = self._tokenizer.prompt(request.hints, language), request.draft
        # The limit stops loops. Ten tokens a second is three times what even spelling needs.
        max_tokens = min(
            16 + 10 * len(samples) // RATE, _MAX_TOKENS // 2, _MAX_TOKENS - len(prompt)
        )
        if request.hints and not voice_stands_out(samples):
            # Hints make Whisper confident of words in babble, so listen without them first.
            plain = self._model.greedy(
                clip, self._tokenizer.prompt((), language), max_tokens, draft
            )
            if is_hallucination(self._text(plain), plain.mean_log_probability, samples):
                return ""
        greedy = self._model.greedy(clip, prompt, max_tokens, draft)
        text = self._text(greedy)
        if is_hallucination(text, greedy.mean_log_probability, samples):
            return ""
        # Whisper miscounts a repeated sentence, so cut the clip and transcribe each part.
        recurs = len(greedy.tokens) < max_tokens and _has_recurring_sentence(text)
        skips_repeats = may_repeat and _is_sparse(text, samples)
        if (recurs or skips_repeats) and len(samples) >= _SHORTEST_TO_HALVE:
            cut = _quietest_moment(samples, len(samples) // 4, len(samples) * 3 // 4)
            parts = samples[:cut], samples[cut:]
            return _join(self._transcribe_piece(part, request, may_repeat=True) for part in parts)
        if greedy.mean_log_probability >= _CONFIDENT_LOG_PROBABILITY and not repeats_itself(text):
            return text
        # A beam search recovers digits that greedy decoding skips, and usually ends a loop.
        return self._text(self._model.beam(clip, prompt, max_tokens, _BEAMS))

    def _text(self, hypothesis: Hypothesis) -> str:
        return self._tokenizer.decode(hypothesis.tokens).strip()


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


def _join(texts: Iterable[str]) -> str:
    return " ".join(text for text in texts if text)


def _is_sparse(text: str, samples: Samples) -> bool:
    return len(text) < _FEWEST_CHARACTERS_A_SECOND * len(samples) / RATE


def _has_recurring_sentence(text: str) -> bool:
    """Whether a sentence is repeated. Repeated digits and spelled letters don't count."""
    words = re.findall(r"[^\W\d]{2,}", text)  # Two or more letters.
    return len(words) >= _FEWEST_RECURRING_WORDS and repeats_itself(text)

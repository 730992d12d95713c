"""Splits a turn into sentences for the synthesiser, and joins their audio again."""

import re
import textwrap
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import repeat

import numpy as np

from mmtau.audio.sound import RATE, Samples, decode
from mmtau.fields import spoken_form
from mmtau.fields.locales import ENGLISH

_PAUSE = np.zeros(RATE // 5, np.float32)
# An assumption. It has to be longer than Piper's silence at a comma, which is up to 0.55 s.
_HESITATION_SECONDS = 0.7
# Space after . ! or ?, unless the full stop ends an initial or a title such as "Dr.".
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)\s+")
# Longer sentences are cut, because a synthesiser's memory use grows with the square of the length.
_MAX_SENTENCE_CHARACTERS = 400


def spoken_sentences(text: str, language: str = ENGLISH) -> list[str]:
    """Returns the sentences of the text's spoken form. A very long one is cut between words."""
    pieces = []
    for sentence in _SENTENCE_END.split(spoken_form(text, language=language)):
        pieces += textwrap.wrap(sentence, _MAX_SENTENCE_CHARACTERS)
    return pieces


def hesitations_in(sentences: Sequence[str]) -> set[int]:
    """Returns the indexes of the sentences that break off with "..." before the turn goes on."""
    return {index for index, sentence in enumerate(sentences[:-1]) if sentence.endswith("...")}


def join_sentences(
    recordings: Iterable[bytes],
    hesitations: Container[int] = (),
    hesitation_seconds: Iterator[float] | None = None,
) -> Samples:
    """Joins the sentences' FLAC audio, with a pause of 0.2 s before, between and after them.

    A longer silence follows the sentences whose indexes are in `hesitations`.
    """
    hesitation_seconds = hesitation_seconds or repeat(_HESITATION_SECONDS)
    pieces: list[Samples] = [_PAUSE]
    for index, audio in enumerate(recordings):
        silence = _PAUSE
        if index in hesitations:
            silence = np.zeros(round(next(hesitation_seconds) * RATE), np.float32)
        pieces += [decode(audio), silence]
    return np.concatenate(pieces)

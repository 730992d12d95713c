"""Estimates which words of a text had been played when its clip was cut off.

Synthesisers give no times for words. So the clip is split at the silences between its sentences,
and each sentence's audible time is shared out by the lengths of its spoken words. Where that is
uncertain, a word counts as not played.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np
from numpy.typing import NDArray

from mmtau.audio.sentences import spoken_sentences
from mmtau.audio.sound import Samples
from mmtau.audio.streaming.frames import FRAME_MS, audible_frames, to_frames
from mmtau.fields.locales import ENGLISH

# `join_sentences` puts digital silence between sentences. A pause at a comma has a faint hiss.
_DIGITAL_SILENCE = 2e-5
_SHORTEST_SENTENCE_GAP_FRAMES = 4
# The estimate of a word's end is put later by this, times the square root of its distance in
# frames from the nearer end of its sentence, since errors add up like a random walk.
_MARGIN = 1.3


class PlayedWords:
    """A text and its synthesised clip, which must not have been through a channel."""

    def __init__(self, text: str, clip: Samples, language: str = ENGLISH) -> None:
        self._text, self._clip, self._language = text, clip, language
        self._words = list(re.finditer(r"\S+", text))

    def split(self, played_ms: float) -> tuple[str, str]:
        """Returns the whole words in the clip's first `played_ms`, and the rest of the text."""
        count = bisect_right(self.ends_ms, played_ms)
        cut = self._words[count - 1].end() if count else 0
        return self._text[:cut].strip(), self._text[cut:].strip()

    @cached_property
    def ends_ms(self) -> list[int]:
        """For each word of the text, as `str.split` gives them, when it has surely been played."""
        sentences = [each.split() for each in spoken_sentences(self._text, self._language)]
        audible = audible_frames(self._clip)
        if not sentences or not audible.any():
            return [len(audible) * FRAME_MS] * len(self._words)
        spoken = [word for sentence in sentences for word in sentence]
        parts = _frames_of_sentences(self._clip, audible)
        if len(parts) != len(sentences):
            sentences, parts = [spoken], [np.flatnonzero(audible)]
        spoken_ends: list[int] = []
        for sentence, frames in zip(sentences, parts, strict=True):
            spoken_ends += _word_ends_ms(sentence, frames)
        written = [word[0] for word in self._words]
        return [spoken_ends[index] for index in _last_spoken_words(written, spoken)]


def _frames_of_sentences(clip: Samples, audible: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """The indexes of the audible frames, in one array for each sentence."""
    is_silent = np.abs(to_frames(clip)).max(axis=1) < _DIGITAL_SILENCE
    gaps = []
    for silent, run in groupby(range(len(is_silent)), key=is_silent.__getitem__):
        frames = list(run)
        if silent and len(frames) >= _SHORTEST_SENTENCE_GAP_FRAMES:
            gaps.append(frames[0])
    indexes = np.flatnonzero(audible)
    return [part for part in np.split(indexes, np.searchsorted(indexes, gaps)) if len(part)]


def _word_ends_ms(words: Sequence[str], frames: NDArray[np.intp]) -> list[int]:
    """Shares a sentence's audible frames out among its spoken words."""
    totals = list(accumulate(map(_length, words)))
    ends = []
    for total in totals:
        estimate = len(frames) * total / totals[-1]
        margin = _MARGIN * math.sqrt(min(estimate, len(frames) - estimate))
        count = min(math.ceil(estimate + margin), len(frames))
        ends.append((int(frames[count - 1]) + 1) * FRAME_MS)
    return ends


def _length(word: str) -> int:
    """Roughly how long a spoken word takes, in units of one letter of an ordinary word."""
    letters = sum(map(str.isalnum, word))
    if word.isupper() and word not in ("I", "A"):
        letters = 3 * letters + 4 * word.count("W")  # It is spelled out.
    is_drawn_out = word[-1] in ",;:.!?"
    return 1 + letters + 3 * is_drawn_out


def _last_spoken_words(written: Sequence[str], spoken: Sequence[str]) -> list[int]:
    """For each written word, the index of the spoken word with which it is complete.

    Words that are spoken differently, such as "$54.04" or "May 5, 2024", are complete only when
    the whole run of them is.
    """
    written, spoken = [_plain(word) for word in written], [_plain(word) for word in spoken]
    blocks = SequenceMatcher(None, written, spoken, autojunk=False).get_matching_blocks()
    last: list[int] = []
    for block, following in zip(blocks, [*blocks[1:], blocks[-1]], strict=True):
        if _is_ambiguous(block, following, spoken):
            continue
        last += [max(block.b - 1, 0)] * (block.a - len(last))
        last += range(block.b, block.b + block.size)
    if last:
        last[-1] = len(spoken) - 1
    return last


def _is_ambiguous(block: Match, following: Match, spoken: Sequence[str]) -> bool:
    """Whether a lone matching word may lie within the spoken form of a value."""
    if block.size != 1:
        return False
    unmatched = spoken[block.b + 1 : following.b]
    occurs_again = spoken[block.b] in unmatched  # The "and" of "$54.04 and $3".
    is_continued = bool(unmatched) and following.a == block.a + 1  # "$5 million" gets "dollars".
    return occurs_again or is_continued


def _plain(word: str) -> str:
    return re.sub(r"\W", "", word).casefold()

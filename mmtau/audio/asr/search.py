"""Chooses a transcript's tokens from the decoder's scores: greedily, or by beam search."""

from dataclasses import dataclass

import numpy as np

from mmtau.audio.asr.draft import Draft
from mmtau.audio.asr.onnx_network import Decoder
from mmtau.audio.asr.tokenizer import Tokenizer
from mmtau.audio.sound import Samples

_SLOT_BLOCK = 32  # A beam search grows the decoder's cache by this many slots at a time.


@dataclass(frozen=True)
class Hypothesis:
    """A transcript's tokens, without the end token."""

    tokens: list[int]
    mean_log_probability: float
    """The log probability of the whole transcript, divided by the number of `tokens`."""


@dataclass(frozen=True)
class _Beam:
    tokens: list[int]
    log_probability: float


def language_probabilities(decoder: Decoder, tokenizer: Tokenizer) -> dict[str, float]:
    """The probability of each of Whisper's languages, by its code."""
    [logits] = decoder.score([tokenizer.start], 0, np.tri(1, dtype=np.bool_))
    scores = logits[list(tokenizer.languages.values())].astype(np.float64)
    odds = np.exp(scores - scores.max())
    return dict(zip(tokenizer.languages, (odds / odds.sum()).tolist(), strict=True))


def greedy_search(
    decoder: Decoder, tokenizer: Tokenizer, prompt: list[int], max_tokens: int, draft: Draft
) -> Hypothesis:
    """Takes the likeliest token at each step.

    Each pass of the decoder also scores some tokens from the draft. Those scores are used only for
    as long as the draft agrees with the tokens that are chosen, so it can't change the result.
    """
    # The number of slots affects rounding, so it must not depend on the draft.
    visible = np.tri(len(prompt) + max_tokens, dtype=np.bool_)
    tokens: list[int] = []
    total = 0.0
    cached = 0  # The number of slots that hold the prompt and chosen tokens.
    while len(tokens) < max_tokens:
        uncached = [*prompt, *tokens][cached:]
        guesses = draft.guess(tokens)[: max_tokens - len(tokens) - 1]
        fed = uncached + guesses
        rows = decoder.score(fed, cached, visible[cached : cached + len(fed)], len(uncached) - 1)
        for logits, guess in zip(rows, [*guesses, None], strict=True):
            scores = _log_probabilities(logits, tokenizer, is_first=not tokens)
            token = int(scores.argmax())
            total += float(scores[token])
            if token == tokenizer.end:
                return Hypothesis(tokens, total / len(tokens))
            tokens.append(token)
            if token != guess:
                break
        cached = len(prompt) + len(tokens) - 1
    return Hypothesis(tokens, total / len(tokens))


def beam_search(
    decoder: Decoder, tokenizer: Tokenizer, prompt: list[int], max_tokens: int, width: int
) -> Hypothesis:
    """Extends the `width` likeliest beginnings at each step, until that many have ended."""
    visible = np.tri(len(prompt), dtype=np.bool_)
    rows = decoder.score(prompt, 0, visible, skip=len(prompt) - 1)
    visible, used = visible[-1:], len(prompt)
    beams, ended = [_Beam([], 0.0)], []
    for _ in range(max_tokens):
        beams, parents, just_ended = _extend(beams, rows, tokenizer, width)
        ended += just_ended
        if len(ended) >= width:
            break
        # Each beam sees the slots that its parent saw, and a new one for its last token.
        if used + width > visible.shape[1]:
            visible = np.pad(visible, [(0, 0), (0, _SLOT_BLOCK)])
        visible = visible[parents]
        visible[:, used : used + width] = np.eye(width)
        rows = decoder.score([beam.tokens[-1] for beam in beams], used, visible)
        used += width
    best = max(ended or beams, key=lambda beam: beam.log_probability / len(beam.tokens))
    return Hypothesis(best.tokens, best.log_probability / len(best.tokens))


def _extend(
    beams: list[_Beam], rows: Samples, tokenizer: Tokenizer, width: int
) -> tuple[list[_Beam], list[int], list[_Beam]]:
    """Returns the likeliest beams with one more token, their parents' indices, and any that end."""
    candidates = []
    for parent, (beam, logits) in enumerate(zip(beams, rows, strict=True)):
        scores = _log_probabilities(logits, tokenizer, is_first=not beam.tokens)
        for token in np.argpartition(scores, -width - 1)[-width - 1 :].tolist():
            candidates.append((beam.log_probability + float(scores[token]), parent, token))
    extended: list[_Beam] = []
    parents, ended = [], []
    for total, parent, token in sorted(candidates, reverse=True):
        if token == tokenizer.end:
            ended.append(_Beam(beams[parent].tokens, total))
            continue
        extended.append(_Beam([*beams[parent].tokens, token], total))
        parents.append(parent)
        if len(extended) == width:
            break
    return extended, parents, ended


def _log_probabilities(logits: Samples, tokenizer: Tokenizer, *, is_first: bool) -> Samples:
    """Turns logits into the log probabilities of the tokens that Whisper may write."""
    scores = logits.copy()
    scores[tokenizer.suppressed] = -np.inf
    if is_first:
        scores[tokenizer.suppressed_at_start] = -np.inf
    scores -= scores.max()
    scores -= np.log(np.exp(scores).sum())
    return scores

"""Works out which stretches of a call's audio to silence.

A recogniser gives no times for single words, so a turn is silenced as a whole. So are the pauses
beside it, in which the voice detector may have missed a quiet digit.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from mmtau.fields.locales.en.vocabulary import FUNCTION_WORDS
from mmtau.fields.text.tokenizer import tokens_without_edges
from mmtau.ingest.calls.redacting.labels import kinds_requested
from mmtau.ingest.calls.redacting.passages import Passage
from mmtau.records import Turn

MARGIN_MS = 300
TRANSCRIPT_MARGIN_MS = 1_000
"""The margin if the times are a transcript's, which may be in whole seconds."""

_END_OF_ANY_CALL_MS = 10**9
# A transcript's maker may have masked a value that the audio still has.
_MASK = re.compile(r"[*#•xX]{3,}|[\[<{][^\]>}]{1,40}[\]>}]|REDACTED")


def silences(
    turns: Sequence[Turn], passages: Sequence[Passage], redacted: Collection[int], margin_ms: int
) -> tuple[tuple[int, int], ...]:
    """The start and end of each silence. `redacted` has the indices of the turns with values."""
    silenced = {*redacted, *_doubtful(turns, passages, redacted)}
    timed = {index: _span(turn) for index, turn in enumerate(turns) if turn.start_ms is not None}
    kept = [span for index, span in timed.items() if index not in silenced]
    spans = []
    for index, (start, end) in timed.items():
        if index in silenced:
            before = max((last for first, last in kept if first < start), default=0)
            spans.append((min(start - margin_ms, before), max(end + margin_ms, _next(kept, end))))
        elif kinds_requested(turns[index].said):  # The answer may have gone unnoticed.
            spans.append((end, _next(kept, end)))
    return tuple((max(0, start), end) for start, end in spans if start < end)


def _doubtful(
    turns: Sequence[Turn], passages: Sequence[Passage], redacted: Collection[int]
) -> Iterator[int]:
    """The turns that may have a value which their words don't show."""
    for index, turn in enumerate(turns):
        if not turn.said or _MASK.search(turn.said):
            yield index
    for passage in passages:
        indices = [piece.turn for piece in passage.pieces]
        if passage.requested and not any(index in redacted for index in indices):
            words = {token.text for token in tokens_without_edges(passage.text)}
            if not words <= FUNCTION_WORDS:
                yield from indices


def _next(kept: Sequence[tuple[int, int]], after_ms: int) -> int:
    """The start of the first kept sound that isn't over by then."""
    return min((first for first, last in kept if last > after_ms), default=_END_OF_ANY_CALL_MS)


def _span(turn: Turn) -> tuple[int, int]:
    return turn.start_ms or 0, turn.end_ms or 0

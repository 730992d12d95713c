"""Reads a transcript's times. A call is timed only if they show when its speech began and ended."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise, product

from dateutil import parser

from mmtau.ingest.calls.transcripts.transcript import Message

Span = tuple[int, int]

CLOCK = r"(?:\d{1,2}:)?\d{1,3}:\d\d(?:[.,]\d+)?"
_NUMBERS = {
    ".": re.compile(r"(?P<whole>\d{1,3}(,\d{3})+|\d{1,15})(\.(?P<part>\d*))? ?(?P<unit>ms|s|)"),
    ",": re.compile(r"(?P<whole>\d{1,3}(\.\d{3})+|\d{1,15})(,(?P<part>\d*))? ?(?P<unit>ms|s|)"),
}
"""The pattern of a number, by its decimal mark."""
_EXPONENT = re.compile(r"\d([.,]\d+)?[Ee][-+]?\d\d?")
_MILLISECONDS = {"s": 1000, "ms": 1}
# Wide enough for any speaker, and too narrow for times that are off by a factor of 60 or 1,000.
_WORDS_PER_SECOND = (0.2, 10)
_LATEST_START_MS = 3_600_000
"""A first time that is later than this is a time of day, and not a position in a recording."""
_FEWEST_GAPS = 4
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)


class UnusableTimesError(Exception):
    """The message says why the times can't be used. The words still can."""


def spans_of(messages: Sequence[Message]) -> list[Span] | None:
    """The start and end of each message in milliseconds, or None if the file has no times."""
    if not any(message.start or message.end for message in messages):
        return None
    if not all(message.start and (message.end or message.duration) for message in messages):
        raise UnusableTimesError("not every turn has both a start and an end")
    # Exports differ in their unit and decimal mark, and only one reading fits the words.
    readings = {_read(messages, unit, mark) for unit, mark in product(_MILLISECONDS, _NUMBERS)}
    fitting = [spans for spans in readings if spans and _fits_the_words(spans, messages)]
    if len(fitting) != 1:
        raise UnusableTimesError("its times can't be read as the starts and ends of its speech")
    spans = fitting[0]
    if _has_no_silences(spans, messages):
        raise UnusableTimesError("each turn ends just as the next begins, which hides the silences")
    first = min(start for start, _ in spans)
    origin = first if first > _LATEST_START_MS else 0
    return [(start - origin, end - origin) for start, end in spans]


def milliseconds(text: str, unit: str = "s", mark: str = ".") -> int | None:
    """Reads `1:02.5`, `62.5`, `62500 ms` or a date with a time. `unit` is that of a bare number."""
    text = text.strip()
    if re.fullmatch(CLOCK, text):
        parts = reversed(text.replace(",", ".").split(":"))
        seconds: float = sum(float(part) * 60**place for place, part in enumerate(parts))
        return round(1000 * seconds)
    if number := _NUMBERS[mark].fullmatch(text):
        whole = re.sub(r"\D", "", number["whole"])
        amount = float(f"{whole}.{number['part'] or 0}")
        return round(amount * _MILLISECONDS[number["unit"] or unit])
    if _EXPONENT.fullmatch(text):
        return round(float(text.replace(",", ".")) * _MILLISECONDS[unit])
    return _moment(text)


def _moment(text: str) -> int | None:
    if not re.search(r"\d:\d\d", text) or len(text) > 50:
        return None
    try:
        moment: datetime = parser.parse(text, default=_ANY_DAY, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return round(moment.timestamp() * 1000)


def _read(messages: Sequence[Message], unit: str, mark: str) -> tuple[Span, ...] | None:
    spans = []
    for message in messages:
        start = milliseconds(message.start, unit, mark)
        end = milliseconds(message.end or message.duration, unit, mark)
        if start is None or end is None:
            return None
        spans.append((start, end if message.end else start + end))
    return tuple(spans)


def _fits_the_words(spans: Sequence[Span], messages: Sequence[Message]) -> bool:
    if any(end < start for start, end in spans):
        return False
    seconds = sum(end - start for start, end in spans) / 1000
    # By characters, since some languages have no spaces.
    words = sum(len(message.text) for message in messages) / 5
    slowest, fastest = _WORDS_PER_SECOND
    return slowest * seconds <= words <= fastest * seconds


def _has_no_silences(spans: Sequence[Span], messages: Sequence[Message]) -> bool:
    """Whether each end was filled in from the next start, which would make every answer instant."""
    gaps = []
    for (first, (_, end)), (second, (start, _)) in pairwise(zip(messages, spans, strict=True)):
        if first.speaker != second.speaker:
            gaps.append(start - end)
    return len(gaps) >= _FEWEST_GAPS and all(0 <= gap <= 1 for gap in gaps)

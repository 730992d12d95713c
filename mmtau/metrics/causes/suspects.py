"""Lists the turns of a failed call whose repair might rescue it."""

import string

from mmtau.metrics.causes.call_record import CallRecord
from mmtau.metrics.causes.diagnosis import likely_mishearing
from mmtau.records import Assessment, Turn


def suspect_turns(assessment: Assessment) -> list[int]:
    """The turns that didn't arrive as they were said, the most suspect first.

    A turn with no word errors is included if it was written differently, such as "two" as "2",
    since an agent may understand only one of the two.
    """
    record = CallRecord(assessment)
    likely = likely_mishearing(record)
    likeliest = likely.mishearing.turn if likely and likely.mishearing else None

    def suspicion(turn: int) -> tuple[bool, bool, bool, int]:
        has_errors = record.word_errors(turn) > 0
        return turn == likeliest, record.meaning_changed(turn), has_errors, turn

    # The last turn had no listener who could act on it.
    changed = [index for index, turn in enumerate(record.turns[:-1]) if _was_changed(turn)]
    return sorted(changed, key=suspicion, reverse=True)


def _was_changed(turn: Turn) -> bool:
    return _words(turn.voiced) != _words(turn.heard)


def _words(text: str) -> list[str]:
    return [word.strip(string.punctuation) for word in text.casefold().split()]

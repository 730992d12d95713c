"""Lists the turns of a failed call whose repair might rescue it."""

import string

from mmtau.metrics.causes.call_record import CallRecord
from mmtau.metrics.causes.diagnosis import likely_mishearing
from mmtau.records import Assessment, Conversation, Turn


def suspect_turns(assessment: Assessment) -> list[int]:
    """The turns that didn't arrive as they were said, the most suspect first.

    A turn with no word errors is included if it was written differently, such as "two" as "2",
    since an agent may understand only one of the two. Turns that differ only in capitals and
    punctuation are suspects if there are no others.
    """
    record = CallRecord(assessment)
    likely = likely_mishearing(record)
    likeliest = likely.mishearing.turn if likely and likely.mishearing else None

    def suspicion(turn: int) -> tuple[bool, bool, bool, int]:
        has_errors = record.word_errors(turn) > 0
        return turn == likeliest, record.meaning_changed(turn), has_errors, turn

    changed = changed_turns(assessment.conversation)
    reworded = [index for index in changed if _has_other_words(record.turns[index])]
    return sorted(reworded or changed, key=suspicion, reverse=True)


def changed_turns(conversation: Conversation) -> list[int]:
    """The turns that reached a listener with any difference at all, in order."""
    turns = conversation.turns
    if conversation.ending.is_finished:
        # Nobody could act on the last turn. In a call that broke off, it may be what broke it.
        turns = turns[:-1]
    return [index for index, turn in enumerate(turns) if turn.voiced != turn.heard]


def _has_other_words(turn: Turn) -> bool:
    return _words(turn.voiced) != _words(turn.heard)


def _words(text: str) -> list[str]:
    return [word.strip(string.punctuation + "¿¡") for word in text.casefold().split()]

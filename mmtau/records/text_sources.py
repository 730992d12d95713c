"""Infers `said_source` and `heard_source` for turns that were stored without them.

These fields say whether a text is the speaker's own words, a speech recogniser's transcript, or
unknown. Format 1, the stored format of the first release, didn't have them.
"""

from collections.abc import Collection, Sequence

from mmtau.records.conditions import Condition
from mmtau.records.turns import TextSource, Turn

HEARING_UNKNOWN = "the agent listened to the audio itself, so what it heard is unknown"
WORDS_TRANSCRIBED = "the agent answered in audio alone, so its words are the recogniser's"


def with_inferred_sources(
    turns: Sequence[Turn], condition: Condition, warnings: Collection[str]
) -> list[Turn]:
    """Returns the turns with their sources filled in.

    Format 1 and its exports marked an unreliable text only with the two warnings above, so the
    sources are inferred from those warnings, the condition and the turns themselves.
    """
    marked = []
    for index, turn in enumerate(turns):
        update = {"heard_source": _heard_source(turn, condition, warnings)}
        is_greeting = index == 0
        if WORDS_TRANSCRIBED in warnings and turn.speaker == "agent" and not is_greeting:
            update["said_source"] = "recognizer"
        marked.append(turn.model_copy(update=update))
    return marked


def _heard_source(turn: Turn, condition: Condition, warnings: Collection[str]) -> TextSource:
    is_callers_speech = turn.speaker == "caller" and bool(turn.said)
    if is_callers_speech and HEARING_UNKNOWN in warnings:
        return "unknown"
    if turn.heard != turn.said or turn.latency.asr is not None:
        return "recognizer"
    if is_callers_speech and condition.modality == "voice" and condition.channel != "perfect":
        return "recognizer"
    return "speaker"

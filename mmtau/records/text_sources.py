"""Works out where each text came from, for turns that were stored without their sources."""

from collections.abc import Collection, Sequence

from mmtau.records.conditions import Condition
from mmtau.records.turns import TextSource, Turn

HEARING_UNKNOWN = "the agent listened to the audio itself, so what it heard is unknown"
WORDS_TRANSCRIBED = "the agent answered in audio alone, so its words are the recogniser's"


def with_inferred_sources(
    turns: Sequence[Turn], condition: Condition, warnings: Collection[str]
) -> list[Turn]:
    """Format 1, and its exports, had only the two warnings above to mark a doubtful text."""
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

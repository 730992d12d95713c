"""A turn: the tool calls that one party made, and then its message to the other."""

from typing import Literal

from pydantic import BaseModel

from mmtau.records.tool_calls import ToolCall

Speaker = Literal["agent", "caller"]

TurnKind = Literal["speech", "backchannel", "aside", "keys"]
"""A backchannel is an "uh-huh", an aside is said to someone else, and keys are keypad presses."""

TextSource = Literal["speaker", "recognizer", "unknown"]
"""Where a text comes from: the speaker's own words, speech recognition, or nowhere reliable."""


class Latency(BaseModel, frozen=True):
    """Seconds of work on one turn. A stage that didn't run, or came from the cache, is None."""

    reply: float | None = None
    tts: float | None = None
    asr: float | None = None


class Turn(BaseModel, frozen=True):
    """One party's tool calls and message. Turns are derived from a conversation's events."""

    speaker: Speaker
    said: str
    """Empty only where a party used tools and then didn't speak."""
    heard: str
    """Empty where the recogniser understood nothing. With an unknown source, it repeats `said`."""
    tool_calls: tuple[ToolCall, ...] = ()
    audio: str | None = None
    """A path relative to the run's folder."""
    audio_seconds: float | None = None
    latency: Latency = Latency()
    kind: TurnKind = "speech"
    start_ms: int | None = None
    """Since the start of the call. Calls that take strict turns have no times."""
    end_ms: int | None = None
    interrupted: bool = False
    """Whether its audio was stopped before the end."""
    said_source: TextSource = "speaker"
    heard_source: TextSource = "speaker"

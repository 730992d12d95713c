"""The events that a conversation consists of."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mmtau.records.tool_calls import Effect, FieldValue, ToolRequest
from mmtau.records.turns import Party, TextSource


class BaseEvent(BaseModel, frozen=True):
    seq: int
    """The event's position in its conversation, from 0. Other events refer to it by this number."""
    at_ms: int | None = None
    """Milliseconds since the start of the call, where known."""


class SpeechStarted(BaseEvent, frozen=True):
    """A party made its first audible sound. In text, it began a message."""

    type: Literal["speech_started"] = "speech_started"
    speaker: Party
    kind: Literal["speech", "backchannel", "aside"] = "speech"
    is_prompt: bool = False
    """Whether the party spoke only because the other was silent: "Hello?"."""
    reply_seconds: float | None = None
    """How long the party took to come up with the words."""
    tts_seconds: float | None = None


class SpeechEnded(BaseEvent, frozen=True):
    """A party made its last audible sound. `text` is only what had been played by then."""

    type: Literal["speech_ended"] = "speech_ended"
    speech: int
    """The `seq` of the `SpeechStarted`."""
    text: str
    spoken: str | None = None
    """What was said aloud, if the speaker's habits made it differ from `text`."""
    source: TextSource = "speaker"
    audio: str | None = None
    audio_seconds: float | None = None


class TranscriptReceived(BaseEvent, frozen=True):
    """The listener received a transcript. Without this event, it got the exact words spoken.

    A speech has several transcripts if the listener took a pause in it for the end.
    """

    type: Literal["transcript_received"] = "transcript_received"
    speech: int
    text: str
    source: TextSource = "recognizer"
    asr_seconds: float | None = None


class PlaybackCleared(BaseEvent, frozen=True):
    """The rest of some speech was dropped, because its speaker was interrupted."""

    type: Literal["playback_cleared"] = "playback_cleared"
    speech: int
    unplayed: str = ""
    """The text that was dropped."""


class ToolCalled(BaseEvent, frozen=True):
    """A party asked for a tool.

    The call belongs to that party's next turn. If the other party takes a turn or uses a tool
    first, it belongs to a turn with no words, so that the turns keep the order of events.
    """

    type: Literal["tool_called"] = "tool_called"
    speaker: Party
    request: ToolRequest
    aside: str = ""
    effect: Effect = "read"
    critical: tuple[FieldValue, ...] = ()
    reported: bool = Field(default=False, exclude_if=lambda reported: not reported)


class ToolReturned(BaseEvent, frozen=True):
    """A tool gave its result."""

    type: Literal["tool_returned"] = "tool_returned"
    call: int
    """The `seq` of the `ToolCalled`."""
    result: str
    error: bool = False
    identifies: bool = False


class KeysPressed(BaseEvent, frozen=True):
    """A party typed on the phone's keypad."""

    type: Literal["keys_pressed"] = "keys_pressed"
    speaker: Party
    keys: str
    duration_ms: int = 0


class CallerThought(BaseEvent, frozen=True):
    """A call to a deployed agent was silent because mmtau was working on the caller's reply."""

    type: Literal["caller_thought"] = "caller_thought"
    duration_ms: int


class HungUp(BaseEvent, frozen=True):
    """A party ended the call."""

    type: Literal["hung_up"] = "hung_up"
    speaker: Party | None
    """None at the end of a recording, which doesn't show who hung up."""


Event = Annotated[
    SpeechStarted
    | SpeechEnded
    | TranscriptReceived
    | PlaybackCleared
    | ToolCalled
    | ToolReturned
    | KeysPressed
    | CallerThought
    | HungUp,
    Field(discriminator="type"),
]

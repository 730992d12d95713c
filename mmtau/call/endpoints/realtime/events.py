"""The server's events that mmtau acts on, with only the fields that it reads.

An *item* is one entry of the conversation, such as a message or a tool call. A *response* is one
run of the model, which adds items.
"""

import base64
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
)

# Not pydantic's `Base64Bytes`, which skips whatever isn't base64.
_Audio = Annotated[bytes, AfterValidator(lambda text: base64.b64decode(text, validate=True))]


class AudioShare(BaseModel):
    audio_tokens: NonNegativeInt | None = None


class InputDetails(AudioShare):
    cached_tokens: NonNegativeInt | None = None
    cached_tokens_details: AudioShare | None = None


class ReportedUsage(BaseModel):
    """What a response or a transcription is billed for."""

    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    input_token_details: InputDetails | None = None
    output_token_details: AudioShare | None = None
    seconds: NonNegativeFloat | None = None


class ErrorDetails(BaseModel):
    type: str | None = None
    code: str | int | None = None
    message: str | None = None
    param: str | None = None
    event_id: str | None = None
    """The client's event that caused the error."""


class StatusDetails(BaseModel):
    reason: str | None = None
    error: ErrorDetails | None = None


class OutputItem(BaseModel):
    """A finished item. Only a tool call has these fields."""

    call_id: str | None = None
    name: str | None = None
    arguments: str | None = None


class ResponseResult(BaseModel):
    status: str = "completed"
    output: list[OutputItem] | None = None
    status_details: StatusDetails | None = None
    usage: ReportedUsage | None = None

    @property
    def reason(self) -> str | None:
        """Why it was cancelled or is incomplete, such as `max_output_tokens`."""
        return self.status_details.reason if self.status_details else None


class Event(BaseModel):
    """An event of the server's."""


class SessionCreated(Event):
    pass


class SessionUpdated(Event):
    session: dict[str, Any] = {}
    """The settings that are in effect."""


class CallerStarted(Event):
    """The server's turn detection heard the caller start to speak."""


class CallerStopped(Event):
    """The server's turn detection ended the caller's turn."""

    item_id: str = ""


class CallerTranscribed(Event):
    """A separate recogniser's version of a caller's turn. The model never reads it."""

    item_id: str
    transcript: str
    usage: ReportedUsage | None = None


class ResponseCreated(Event):
    pass


class AudioDelta(Event):
    item_id: str
    delta: _Audio


class WordsDelta(Event):
    """More of a message's text, or of the words in its audio."""

    item_id: str
    delta: str


class WordsDone(Event):
    """The whole of that text."""

    item_id: str
    text: str = Field(validation_alias=AliasChoices("text", "transcript"))


class FunctionCalled(Event):
    """The model has stopped writing a tool call, perhaps because it was interrupted."""

    call_id: str
    name: str
    arguments: str


class ResponseDone(Event):
    response: ResponseResult


class Error(Event):
    error: ErrorDetails


EVENTS: dict[str, type[Event]] = {
    "session.created": SessionCreated,
    "session.updated": SessionUpdated,
    "input_audio_buffer.speech_started": CallerStarted,
    "input_audio_buffer.speech_stopped": CallerStopped,
    "conversation.item.input_audio_transcription.completed": CallerTranscribed,
    "response.created": ResponseCreated,
    "response.output_audio.delta": AudioDelta,
    "response.output_audio_transcript.delta": WordsDelta,
    "response.output_audio_transcript.done": WordsDone,
    "response.output_text.delta": WordsDelta,
    "response.output_text.done": WordsDone,
    "response.function_call_arguments.done": FunctionCalled,
    "response.done": ResponseDone,
    "error": Error,
}
"""By their `type`. The protocol has many more, which are ignored."""

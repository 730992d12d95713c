"""The JSON messages of a Twilio Media Stream, from Twilio's side."""

import base64
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from pydantic import JsonValue
from pydantic_core import from_json

from mmtau.audio.streaming.frames import FRAME_MS
from mmtau.call.context import ParticipantError

_MEDIA_FORMAT: JsonValue = {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1}
_MAX_MARK_CHARACTERS = 1000


def new_sid(prefix: str) -> str:
    """A random id in Twilio's form, such as `CA` and 32 hex digits for a call."""
    return prefix + secrets.token_hex(16)


@dataclass(frozen=True)
class Media:
    """The bot sent audio to be played."""

    mu_law: bytes


@dataclass(frozen=True)
class Mark:
    """The bot wants this name back once the audio before it has been played."""

    name: str


@dataclass(frozen=True)
class Clear:
    """The bot wants its unplayed audio dropped."""


class StreamMessages:
    """Writes one stream's messages to the bot, which are numbered, and reads the bot's."""

    def __init__(self, account_sid: str, call_sid: str) -> None:
        self._call = {"accountSid": account_sid, "callSid": call_sid}
        self._stream_sid = new_sid("MZ")
        self._sequence_numbers = count(1)
        self._frames_sent = 0

    def connected(self) -> str:
        return json.dumps({"event": "connected", "protocol": "Call", "version": "1.0.0"})

    def start(self, parameters: Mapping[str, str]) -> str:
        return self._numbered(
            "start",
            streamSid=self._stream_sid,
            tracks=["inbound"],
            customParameters=dict(parameters),
            mediaFormat=_MEDIA_FORMAT,
            **self._call,
        )

    def media(self, mu_law_frame: bytes) -> str:
        start_ms = self._frames_sent * FRAME_MS
        self._frames_sent += 1
        return self._numbered(
            "media",
            track="inbound",
            chunk=str(self._frames_sent),
            timestamp=str(start_ms),
            payload=base64.b64encode(mu_law_frame).decode(),
        )

    def dtmf(self, key: str) -> str:
        return self._numbered("dtmf", track="inbound_track", digit=key)

    def mark(self, name: str) -> str:
        return self._numbered("mark", name=name)

    def stop(self) -> str:
        return self._numbered("stop", **self._call)

    def read(self, frame: str | bytes) -> Media | Mark | Clear | None:
        """Reads a frame of the bot's, or raises `ParticipantError`. None is an unknown event.

        Errors never quote the frame, since it could hold a token.
        """
        message = _json_object(frame)
        event = message.get("event")
        if event not in ("media", "mark", "clear"):
            return None
        if message.get("streamSid") != self._stream_sid:
            raise _bad_frame(f"`{event}` lacks the streamSid that `start` gave")
        if event == "media":
            return Media(_audio_in(message))
        if event == "mark":
            return Mark(_name_in(message))
        return Clear()

    def _numbered(self, event: str, **fields: JsonValue) -> str:
        number = str(next(self._sequence_numbers))
        header = {"event": event, "sequenceNumber": number, "streamSid": self._stream_sid}
        return json.dumps({**header, event: fields})


def _json_object(frame: str | bytes) -> dict[str, Any]:
    if isinstance(frame, bytes):
        raise _bad_frame("it is binary, and Twilio takes only JSON text")
    try:
        message = from_json(frame)
    except ValueError:
        raise _bad_frame("it is not JSON") from None
    if not isinstance(message, dict):
        raise _bad_frame("it is not a JSON object")
    return message


def _audio_in(message: dict[str, Any]) -> bytes:
    payload = _text_at(message, "media", "payload")
    try:
        # Many base64 encoders break their output into lines.
        audio = base64.b64decode("".join(payload.split()), validate=True)
    except ValueError:
        raise _bad_frame("media.payload is not base64") from None
    if audio[:4] == b"RIFF" and audio[8:12] == b"WAVE":
        raise _bad_frame("media.payload is a WAV file, and not μ-law without a header")
    return audio


def _name_in(message: dict[str, Any]) -> str:
    name = _text_at(message, "mark", "name")
    if len(name) > _MAX_MARK_CHARACTERS:
        raise _bad_frame(f"mark.name is longer than {_MAX_MARK_CHARACTERS:,} characters")
    return name


def _text_at(message: dict[str, Any], event: str, key: str) -> str:
    fields = message.get(event)
    text = fields.get(key) if isinstance(fields, dict) else None
    if not isinstance(text, str):
        raise _bad_frame(f"{event}.{key} is missing, or is not text")
    return text


def _bad_frame(fault: str) -> ParticipantError:
    return ParticipantError(f"it sent a bad frame: {fault}")

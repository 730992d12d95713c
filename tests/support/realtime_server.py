"""A scripted server on loopback that speaks OpenAI's Realtime protocol, and keeps to its rules.

    with RealtimeServer([calls("find_account", number=7), "Hello, Ada."]) as server:
        run_with(api_base=server.url)

A script is a list of answers, one for each response of a session, whose last one repeats. It can
also be a function from the `Session` to an answer. An answer is text, an item (`says`, `calls`), a
list of items, an `Answer`, or a fault: `HANG`, `CUT`, `Raw`.

Every message, in both directions, is checked against the openai SDK's types. A message that the
service would refuse gets an `error` event, and fails the test when the server is left. Turn
detection goes by loudness, and counts the audio received, so it doesn't depend on the wall clock.
"""

import asyncio
import base64
import itertools
import json
import typing
from dataclasses import dataclass, field

import numpy as np
from aiohttp import WSMsgType, web
from openai.types.realtime import RealtimeClientEvent, RealtimeServerEvent
from pydantic import BaseModel

from mmtau.runner.planning.config import ParticipantSettings
from tests.support.model_server import CUT, HANG, ModelServer

USAGE = {
    "input_tokens": 1000,
    "output_tokens": 100,
    "input_token_details": {"text_tokens": 1000, "audio_tokens": 0, "cached_tokens": 0},
    "output_token_details": {"text_tokens": 100, "audio_tokens": 0},
}
"""What each response reports, unless its answer says otherwise."""

_DELTA_MS = 100
_LOUD = 0.01
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Says:
    text: str
    ms: int
    """The length of its audio, which is one unbroken tone."""


@dataclass(frozen=True)
class Calls:
    name: str
    arguments: str


@dataclass(frozen=True)
class Raw:
    """A frame that is sent in place of a response, unchecked."""

    frame: str | bytes


@dataclass(frozen=True)
class Answer:
    items: list = field(default_factory=list)
    status: str = "completed"
    details: dict | None = None
    usage: dict | None = field(default_factory=USAGE.copy)
    stays_open: bool = False
    """Whether the response goes on after its items, until something cancels it."""
    crosses_caller: bool = False
    """Whether the server hears the caller start just before it gets the request."""


def says(text, ms=None):
    return Says(text, ms or 100 * len(text.split()))


def calls(name, raw=None, /, **arguments):
    return Calls(name, json.dumps(arguments) if raw is None else raw)


def fails(type, code=None, message="scripted failure"):
    details = {"type": "failed", "error": {"type": type, "code": code, "message": message}}
    return Answer(status="failed", details=details, usage=None)


def stops(reason, *items):
    return Answer(list(items), "incomplete", {"type": "incomplete", "reason": reason})


def _classes_by_type(union):
    classes = typing.get_args(typing.get_args(union)[0])
    return {typing.get_args(each.model_fields["type"].annotation)[0]: each for each in classes}


_CLIENT_EVENTS = _classes_by_type(RealtimeClientEvent)
_SERVER_EVENTS = _classes_by_type(RealtimeServerEvent)


def _check(event, classes):
    """Raises ValueError unless the event is exactly of one of the SDK's types."""
    if event.get("type") not in classes:
        raise ValueError(f"Invalid value: {event.get('type')!r}")
    _refuse_unknown_fields(classes[event["type"]].model_validate(event, strict=True))


def _refuse_unknown_fields(value):
    # The SDK's types keep fields that they don't know. The service refuses them.
    if isinstance(value, BaseModel):
        if value.model_extra:
            raise ValueError(f"Unknown parameter: {next(iter(value.model_extra))!r}")
        value = [getattr(value, name) for name in value.model_fields_set]
    if isinstance(value, list):
        for each in value:
            _refuse_unknown_fields(each)


class Session:
    """One connection, with the conversation as the server knows it."""

    def __init__(self, server, request, socket):
        self._server, self._request, self._socket = server, request, socket
        self.headers, self.query = request.headers, request.query
        self.settings = {"type": "realtime"}
        self.received = []
        """The client's events, but for its audio."""
        self.items = []
        self.audio_sent_ms = {}
        self.truncations = []
        """The item's text and `audio_end_ms`, for each truncation that was accepted."""
        self.responses = 0
        self.handled = self.sent = 0
        """How many of the client's events it is done with, and how many it has sent."""
        self.heard_ms = self.loud_ms = 0
        self._open = None
        self._caller_item = None
        self._quiet_ms = 0
        self._turns = 0

    @property
    def dialogue(self):
        """The items so far, as (role or type, text)."""
        return [(item.get("role", item["type"]), _text_of(item)) for item in self.items]

    async def serve(self):
        await self.send("session.created", session=self.settings)
        async for message in self._socket:
            event = json.loads(message.data) if message.type is WSMsgType.TEXT else {}
            try:
                _check(event, _CLIENT_EVENTS)
                if event["type"] != "input_audio_buffer.append":
                    self.received.append(event)
                await getattr(self, "_on_" + event["type"].replace(".", "_"))(event)
            except ValueError as error:
                self._server.refusals.append(str(error))
                await self._error(event, "invalid_value", str(error))
            self.handled += 1

    async def send(self, type, /, **fields):
        event = {"type": type, "event_id": _new_id("event"), **fields}
        try:
            _check(event, _SERVER_EVENTS)
        except ValueError as error:
            raise AssertionError(f"the server's own event is wrong: {error}") from error
        self.sent += 1
        await self._socket.send_json(event)

    async def _error(self, event, code, message):
        error = {"type": "invalid_request_error", "code": code, "message": message}
        await self.send("error", error=error | {"event_id": event.get("event_id")})

    async def _on_session_update(self, event):
        if len(event["session"].get("output_modalities", ["audio"])) != 1:
            raise ValueError("Text and audio can't both be asked for")
        self.settings = self.settings | event["session"] | self._server.fixed_settings
        await self.send("session.updated", session=self.settings)

    async def _on_conversation_item_create(self, event):
        item = {"id": _new_id("item")} | event["item"]
        if item["type"] == "function_call_output":
            same_call = [
                each["type"] for each in self.items if each.get("call_id") == item["call_id"]
            ]
            if same_call != ["function_call"]:
                raise ValueError(f"No tool call {item['call_id']} awaits an output")
        self.items.append(item)
        await self.send("conversation.item.added", item=item)

    async def _on_conversation_item_truncate(self, event):
        item_id, end_ms = event["item_id"], event["audio_end_ms"]
        sent_ms = self.audio_sent_ms.get(item_id)
        if sent_ms is None or event["content_index"] != 0:
            raise ValueError("Only the audio of an assistant message can be truncated")
        if not 0 <= end_ms <= sent_ms:
            raise ValueError(f"Audio content of {sent_ms}ms is already shorter than {end_ms}ms")
        self.audio_sent_ms[item_id] = end_ms
        [item] = [each for each in self.items if each["id"] == item_id]
        self.truncations.append((_text_of(item), end_ms))
        await self.send(
            "conversation.item.truncated", item_id=item_id, content_index=0, audio_end_ms=end_ms
        )

    async def _on_conversation_item_delete(self, event):
        if event["item_id"] not in [item["id"] for item in self.items]:
            raise ValueError(f"No item {event['item_id']}")
        self.items = [item for item in self.items if item["id"] != event["item_id"]]
        await self.send("conversation.item.deleted", item_id=event["item_id"])

    async def _on_response_create(self, event):
        if self._open:
            await self._error(event, "conversation_already_has_active_response", "One is active")
        else:
            await self._respond()

    async def _on_response_cancel(self, event):
        if self._open:
            await self._cancel("client_cancelled")
        else:
            await self._error(event, "response_cancel_not_active", "None is active")

    async def _on_input_audio_buffer_append(self, event):
        samples, rate = _decode(
            base64.b64decode(event["audio"], validate=True), self._format("input")
        )
        ms = 1000 * len(samples) / rate
        self.heard_ms += ms
        detection = self.settings["audio"]["input"]["turn_detection"]
        if len(samples) and np.sqrt(np.mean(np.square(samples))) > _LOUD:
            self.loud_ms += ms
            self._quiet_ms = 0
            if not self._caller_item:
                await self._caller_starts(detection)
        elif self._caller_item:
            self._quiet_ms += ms
            if self._quiet_ms >= detection.get("silence_duration_ms", 500):
                await self._caller_stops()

    async def _caller_starts(self, detection):
        self._caller_item = _new_id("item")
        await self.send(
            "input_audio_buffer.speech_started",
            item_id=self._caller_item,
            audio_start_ms=round(self.heard_ms),
        )
        if self._open and detection.get("interrupt_response", True):
            _, items, _ = self._open
            if items and items[-1]["id"] in self.audio_sent_ms:
                await self._send_audio(items[-1], _DELTA_MS)  # It was already on its way.
            await self._cancel("turn_detected")

    async def _caller_stops(self):
        item_id, self._caller_item = self._caller_item, None
        await self.send(
            "input_audio_buffer.speech_stopped", item_id=item_id, audio_end_ms=round(self.heard_ms)
        )
        await self.send("input_audio_buffer.committed", item_id=item_id)
        content = [{"type": "input_audio"}]
        self.items.append({"id": item_id, "type": "message", "role": "user", "content": content})
        if not self._open:
            await self._respond()
        transcripts = self._server.transcripts
        if self.settings["audio"]["input"].get("transcription") and transcripts:
            await self.send(
                "conversation.item.input_audio_transcription.completed",
                item_id=item_id,
                content_index=0,
                transcript=transcripts[min(self._turns, len(transcripts) - 1)],
                usage={"type": "duration", "seconds": 2.0},
            )
        self._turns += 1

    async def _respond(self):
        answer = self._next_answer()
        if answer is CUT:
            self._request.transport.abort()
        elif isinstance(answer, Raw):
            self.sent += 1
            is_text = isinstance(answer.frame, str)
            await (self._socket.send_str if is_text else self._socket.send_bytes)(answer.frame)
        elif answer is not HANG:
            if answer.crosses_caller:
                await self._caller_starts({})
            self._open = (_new_id("resp"), [], answer)
            await self.send("response.created", response={"id": self._open[0]})
            for item in answer.items:
                await (self._call(item) if isinstance(item, Calls) else self._say(item))
            if not answer.stays_open:
                await self._finish(answer.status, answer.details)

    def _next_answer(self):
        script, index = self._server.answers, self.responses
        self.responses += 1
        answer = script(self) if callable(script) else script[min(index, len(script) - 1)]
        if isinstance(answer, str):
            answer = says(answer) if answer else []
        if isinstance(answer, Says | Calls):
            answer = [answer]
        return Answer(answer) if isinstance(answer, list) else answer

    async def _call(self, call):
        fields = {"call_id": _new_id("call"), "name": call.name, "arguments": call.arguments}
        item = await self._add_output({"type": "function_call", **fields})
        await self.send("response.function_call_arguments.done", **self._place(item), **fields)

    async def _say(self, speech):
        item = await self._add_output({"type": "message", "role": "assistant", "content": []})
        place = self._place(item) | {"content_index": 0}
        is_audio = self.settings.get("output_modalities", ["audio"]) == ["audio"]
        kind, key = ("output_audio", "transcript") if is_audio else ("output_text", "text")
        words = "response.output_audio_transcript" if is_audio else "response.output_text"
        item["content"] = [{"type": kind, key: speech.text}]
        for index, word in enumerate(speech.text.split(" ")):
            await self.send(f"{words}.delta", **place, delta=f" {word}" if index else word)
        if is_audio:
            self.audio_sent_ms[item["id"]] = 0
            for start_ms in range(0, speech.ms, _DELTA_MS):
                await self._send_audio(item, min(_DELTA_MS, speech.ms - start_ms))
        if not self._open[2].stays_open:
            if is_audio:
                await self.send("response.output_audio.done", **place)
            await self.send(f"{words}.done", **place, **{key: speech.text})

    async def _send_audio(self, item, ms):
        self.audio_sent_ms[item["id"]] += ms
        delta = base64.b64encode(_tone(ms, self._format("output"))).decode()
        await self.send(
            "response.output_audio.delta", **self._place(item), content_index=0, delta=delta
        )

    async def _add_output(self, fields):
        response_id, items, _ = self._open
        item = {"id": _new_id("item"), **fields}
        await self.send(
            "response.output_item.added",
            response_id=response_id,
            output_index=len(items),
            item=item,
        )
        items.append(item)
        self.items.append(item)
        return item

    def _place(self, item):
        response_id, items, _ = self._open
        return {
            "response_id": response_id,
            "item_id": item["id"],
            "output_index": items.index(item),
        }

    async def _cancel(self, reason):
        await self._finish("cancelled", {"type": "cancelled", "reason": reason})

    async def _finish(self, status, details):
        (response_id, items, answer), self._open = self._open, None
        response = {"id": response_id, "status": status, "status_details": details}
        await self.send(
            "response.done", response=response | {"output": items, "usage": answer.usage}
        )

    def _format(self, direction):
        audio = self.settings.get("audio", {}).get(direction, {})
        return audio.get("format", {}).get("type", "audio/pcm")


class RealtimeServer(ModelServer):
    """`chat` scripts its chat completions, and `transcripts` its input transcription.

    `rejections` are HTTP answers, given to the first attempts to connect.
    """

    def __init__(self, answers=("OK",), *, chat=("OK",), transcripts=("Hello.",), rejections=()):
        super().__init__(chat)
        self.answers, self.transcripts = answers, transcripts
        self.rejections = list(rejections)
        self.fixed_settings = {}
        """Settings of a session that it keeps to, whatever it is asked."""
        self.sessions = []
        self.refusals = []
        """Why each message was refused. A test that expects some must take them out."""

    def __exit__(self, error_type, *_):
        super().__exit__()
        assert error_type or not self.refusals, self.refusals

    def agent_settings(self, **others):
        return ParticipantSettings(model="realtime:gpt-realtime", api_base=self.url, **others)

    def _add_routes(self, router):
        router.add_get(f"{self.base_path}/realtime", self._serve_socket)
        super()._add_routes(router)

    async def _serve_socket(self, request):
        if self.rejections:
            rejection = self.rejections.pop(0)
            return web.json_response(
                rejection.body, status=rejection.status, headers=rejection.headers
            )
        if "model" not in request.query or "OpenAI-Beta" in request.headers:
            self.refusals.append("the address needs a model, and no beta header")
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sessions.append(session := Session(self, request, socket))
        try:
            await session.serve()
        except (ConnectionError, asyncio.CancelledError):
            pass  # The client has hung up.
        except Exception as error:
            self.refusals.append(f"the server failed: {error!r}")
            raise
        return socket


def _new_id(kind):
    return f"{kind}_{next(_numbers)}"


def _text_of(item):
    if item["type"] != "message":
        return item.get("name") or item["output"]
    return "".join(part.get("text") or part.get("transcript", "") for part in item["content"])


def _tone(ms, audio_format):
    if audio_format == "audio/pcmu":
        return (b"\xb0" * 10 + b"\x30" * 10) * (ms * 8 // 20)  # A square wave of 400 Hz.
    wave = np.sin(2 * np.pi * 400 * np.arange(24 * ms) / 24_000)
    return (wave * 4000).astype("<i2").tobytes()


def _decode(audio, audio_format):
    """The samples' sizes, from 0 to 1, and their rate."""
    if audio_format == "audio/pcmu":
        code = (~np.frombuffer(audio, np.uint8) & 0x7F).astype(int)
        return ((((code & 15) * 8 + 132) << (code >> 4)) - 132) / 32768, 8000
    return np.abs(np.frombuffer(audio, "<i2") / 32768), 24_000

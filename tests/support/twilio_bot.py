"""A scripted phone bot that holds its caller to Twilio's rules, and whose delays are known.

    with TwilioBot(reply_after_ms=800, sending="burst") as bot:
        ...  # Call `bot.webhook` or `bot.stream`.
    bot.calls[0].keys

It runs in a thread of its own. Leaving the block fails if the caller broke one of Twilio's rules.
It shares no code with mmtau's side of the protocol. It takes any loud frame for the caller's voice,
so call it on a quiet channel.
"""

import asyncio
import base64
import hmac
import io
import json
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from xml.sax.saxutils import quoteattr

import numpy as np
import soundfile
from aiohttp import WSMsgType, web

RATE = 8000
FRAME_BYTES = 160
FRAME_SECONDS = 0.02
SILENCE = b"\xff" * FRAME_BYTES
WAYS_OF_SENDING = ("real time", "burst", "with silence")

_RAW = {"format": "RAW", "subtype": "ULAW"}
_EVERY_BYTE = io.BytesIO(bytes(range(256)))
_LEVELS = soundfile.read(_EVERY_BYTE, samplerate=RATE, channels=1, **_RAW)[0]
_LOUD = 0.005


def mu_law(samples):
    """Encodes samples at 8 kHz."""
    encoded = io.BytesIO()
    soundfile.write(encoded, np.clip(samples, -1, 1), RATE, **_RAW)
    return encoded.getvalue()


def samples_of(audio):
    return _LEVELS[np.frombuffer(audio, np.uint8)]


def hum(seconds):
    """A steady tone in μ-law, which stands for speech."""
    return mu_law(0.3 * np.sin(2 * np.pi * 300 * np.arange(round(seconds * RATE)) / RATE))


_GREETING, _REPLY = hum(0.6), hum(1.0)


@dataclass
class TwilioBot:
    greeting: bytes = _GREETING
    reply: bytes | Callable = _REPLY
    """μ-law audio, or an async function of the `BotCall` that returns it."""
    reply_after_ms: int = 800
    """From the caller's last sound to the first of the reply."""
    yield_after_ms: int | None = 400
    """From the start of the caller's speech until the bot stops. With None, it never does."""
    sending: str = "real time"
    """One of `WAYS_OF_SENDING`. A burst ends with a mark, and is stopped with `clear`."""
    auth_token: str | None = None
    """If set, a request without a right signature gets 403."""
    parameters: dict = field(default_factory=dict)
    """The TwiML's custom parameters."""
    answer: Callable | None = None
    """Replaces the webhook's answer: an async function of the request, which returns a response."""
    behave: Callable | None = None
    """Replaces the conversation: an async function of the `BotCall`. The bot hangs up after it."""
    paths: list = field(default_factory=list)
    """The path of every request that came."""
    forms: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    broken_rules: list = field(default_factory=list)

    def __enter__(self):
        assert self.sending in WAYS_OF_SENDING
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._listen())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert self.broken_rules == []

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _listen(self):
        @web.middleware
        async def note_path(request, handler):
            self.paths.append(request.path)
            return await handler(request)

        app = web.Application(middlewares=[note_path])
        app.add_routes([web.post("/twiml", self._webhook), web.get("/stream", self._stream)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.webhook = f"http://127.0.0.1:{port}/twiml"
        self.stream = f"ws://127.0.0.1:{port}/stream"

    def twiml(self):
        parameters = "".join(
            f"<Parameter name={quoteattr(name)} value={quoteattr(value)}/>"
            for name, value in self.parameters.items()
        )
        stream = f"<Stream url={quoteattr(self.stream)}>{parameters}</Stream>"
        return f"<Response><Connect>{stream}</Connect></Response>"

    def _check_signature(self, request, scheme, form):
        if self.auth_token is None:
            return
        signed = f"{scheme}://{request.host}{request.raw_path}"
        for name in sorted(form):
            signed += name + form[name]
        digest = hmac.digest(self.auth_token.encode(), signed.encode(), "sha1")
        if request.headers.get("X-Twilio-Signature") != base64.b64encode(digest).decode():
            raise web.HTTPForbidden

    async def _webhook(self, request):
        form = dict(await request.post())
        self._check_signature(request, "http", form)
        self.forms.append(form)
        self.broken_rules += _faults_of_form(form)
        if self.answer:
            return await self.answer(request)
        return web.Response(text=self.twiml(), content_type="text/xml")

    async def _stream(self, request):
        self._check_signature(request, "ws", {})
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        call = BotCall(self, socket, request)
        self.calls.append(call)
        await call.run()
        return socket


def _faults_of_form(form):
    patterns = {
        "CallSid": "CA[0-9a-f]{32}",
        "AccountSid": "AC[0-9a-f]{32}",
        "From": r"\+\d{8,15}",
        "To": r"\+\d{8,15}",
        "CallStatus": "ringing",
        "Direction": "inbound",
        "ApiVersion": "2010-04-01",
    }
    return [
        f"the webhook's {name} is {form.get(name)!r}"
        for name, pattern in patterns.items()
        if not re.fullmatch(pattern, form.get(name, ""))
    ]


class BotCall:
    """One call, as the bot sees it."""

    def __init__(self, bot, socket, request):
        self.bot, self.socket, self.request = bot, socket, request
        self.start = {}
        """The `start` object of the stream."""
        self.events = []
        """The names of the events that came, with a run of `media` as one."""
        self.audio = bytearray()
        self.arrivals = []
        """When each frame of `audio` came, by `time.monotonic`."""
        self.keys = ""
        self.marks = []
        """The names of the marks that have come back."""
        self.turns = 0
        """How many of the caller's turns it has begun to answer."""
        self._sequence = count(1)
        self._changed = asyncio.Condition()
        self._unsent = bytearray()
        self._awaited_mark = None
        self._voice_began = self._voice_ended = None

    @property
    def parameters(self):
        return self.start["customParameters"]

    async def run(self):
        reading = asyncio.create_task(self._read())
        behaving = asyncio.create_task(self._behave())
        await asyncio.wait([reading, behaving], return_when=asyncio.FIRST_COMPLETED)
        behaving.cancel()
        reading.cancel()
        for outcome in await asyncio.gather(reading, behaving, return_exceptions=True):
            if isinstance(outcome, Exception):
                self.bot.broken_rules.append(repr(outcome))
        await self.socket.close()

    async def until(self, condition):
        """Waits until the caller's messages have made the condition true."""
        async with self._changed:
            await self._changed.wait_for(condition)

    async def send(self, event, **fields):
        await self.socket.send_json({"event": event, "streamSid": self.start["streamSid"]} | fields)

    async def send_audio(self, audio):
        await self.send("media", media={"payload": base64.b64encode(audio).decode()})

    async def play(self, audio, mark):
        """Sends audio at once, and waits until it has been played."""
        await self.send_audio(audio)
        await self.send("mark", mark={"name": mark})
        await self.until(lambda: mark in self.marks)

    def drop(self):
        """Cuts the connection, with no closing handshake."""
        self.request.transport.abort()

    async def _behave(self):
        await self.until(lambda: self.start)
        with suppress(ConnectionError):  # The caller has hung up.
            await (self.bot.behave or BotCall.converse)(self)

    async def converse(self):
        """Greets, then answers each turn and yields to each interruption after its set delay."""
        await self._say(self.bot.greeting)
        await asyncio.gather(self._send_in_real_time(), self._answer_turns(), self._yield())

    async def _answer_turns(self):
        bot = self.bot
        while True:
            await self.until(lambda: self._voice_ended)
            ended = self._voice_ended
            await asyncio.sleep(ended + bot.reply_after_ms / 1000 - time.monotonic())
            if self._voice_ended != ended:
                continue
            self._voice_began = self._voice_ended = None
            if not self._is_speaking:
                self.turns += 1
                await self._say(await bot.reply(self) if callable(bot.reply) else bot.reply)

    async def _yield(self):
        """Stops the bot if the caller, having spoken over it, is still speaking after the delay."""
        while self.bot.yield_after_ms is not None:
            await self.until(lambda: self._is_speaking and self._voice_began)
            began = self._voice_began
            await asyncio.sleep(began + self.bot.yield_after_ms / 1000 - time.monotonic())
            if self._voice_began != began:
                continue
            if time.monotonic() - self._voice_ended > 0.15:
                self._voice_began = None
            elif self._is_speaking:
                self._unsent.clear()
                self._awaited_mark = None
                if self.bot.sending == "burst":
                    await self.send("clear")

    @property
    def _is_speaking(self):
        return bool(self._unsent) or self._awaited_mark not in (None, *self.marks)

    async def _say(self, audio):
        if not audio:
            return
        if self.bot.sending != "burst":
            self._unsent += audio
            return
        self._awaited_mark = f"reply {self.turns}"
        await self.send_audio(audio)
        await self.send("mark", mark={"name": self._awaited_mark})

    async def _send_in_real_time(self):
        if self.bot.sending == "burst":
            return
        started = time.monotonic()
        for number in count():
            await asyncio.sleep(started + number * FRAME_SECONDS - time.monotonic())
            frame = bytes(self._unsent[:FRAME_BYTES])
            del self._unsent[:FRAME_BYTES]
            if frame:
                await self.send_audio(frame)
            elif self.bot.sending == "with silence":
                await self.send_audio(SILENCE)

    async def _read(self):
        async for frame in self.socket:
            if frame.type is WSMsgType.ERROR:
                return
            assert frame.type is WSMsgType.TEXT, "every frame is text"
            self._take(json.loads(frame.data))
            async with self._changed:
                self._changed.notify_all()

    def _take(self, message):
        event = message["event"]
        assert "stop" not in self.events, f"{event} came after stop"
        assert (event == "connected") == (self.events == []), "connected comes first, and once"
        assert (event == "start") == (self.events == ["connected"]), "start comes second, and once"
        if event != "media" or self.events[-1] != "media":
            self.events.append(event)
        if event == "connected":
            assert message == {"event": "connected", "protocol": "Call", "version": "1.0.0"}
            return
        assert message.keys() == {"event", "sequenceNumber", "streamSid", event}, message
        assert message["sequenceNumber"] == str(next(self._sequence)), message
        getattr(self, f"_take_{event}")(message[event])
        assert message["streamSid"] == self.start["streamSid"], message

    def _take_start(self, start):
        for name, prefix in {"streamSid": "MZ", "accountSid": "AC", "callSid": "CA"}.items():
            assert re.fullmatch(prefix + "[0-9a-f]{32}", start[name]), start
        assert start["tracks"] == ["inbound"]
        mu_law_format = {"encoding": "audio/x-mulaw", "sampleRate": RATE, "channels": 1}
        assert start["mediaFormat"] == mu_law_format
        for name, value in start["customParameters"].items():
            assert len(name + value) < 500, f"the parameter {name} is too long"
        self.start = start

    def _take_media(self, media):
        frames = len(self.arrivals)
        audio = base64.b64decode(media.pop("payload"), validate=True)
        assert media == {
            "track": "inbound",
            "chunk": f"{frames + 1}",
            "timestamp": f"{frames * 20}",
        }
        assert len(audio) == FRAME_BYTES
        now = time.monotonic()
        self.audio += audio
        self.arrivals.append(now)
        if np.sqrt(np.mean(samples_of(audio) ** 2)) > _LOUD:
            self._voice_began, self._voice_ended = self._voice_began or now, now

    def _take_dtmf(self, dtmf):
        assert dtmf["track"] == "inbound_track"
        assert re.fullmatch(r"[0-9*#]", dtmf["digit"])
        self.keys += dtmf["digit"]

    def _take_mark(self, mark):
        self.marks.append(mark["name"])

    def _take_stop(self, stop):
        assert stop == {name: self.start[name] for name in ("accountSid", "callSid")}

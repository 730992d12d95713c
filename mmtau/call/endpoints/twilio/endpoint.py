"""Plays Twilio's part in one call to a bot."""

import asyncio
from dataclasses import dataclass, field, replace
from functools import partial

from mmtau.call.endpoints.twilio.announcement import queue_announcement
from mmtau.call.endpoints.twilio.messages import Clear, Mark, Media, StreamMessages, new_sid
from mmtau.call.endpoints.twilio.settings import TwilioParams
from mmtau.call.endpoints.twilio.tool_access import BotsToolServer, ToolAccess
from mmtau.call.endpoints.twilio.twiml import Stream
from mmtau.call.endpoints.twilio.webhook import Webhook, error_for_status, signature_headers
from mmtau.call.live.call import LiveCall
from mmtau.call.live.endpoint import LiveEndpoint
from mmtau.call.live.socket import Socket, SocketRefused, shown
from mmtau.call.participants.remote.http_client import masked
from mmtau.redaction import could_be_said

_RECORDING_SKIPPED = "the TwiML's <Play> was skipped, so the caller didn't hear it"
_TOOLS_UNREACHABLE = "the bot may be unable to reach mmtau's tools or report its own; see tool_host"


@dataclass(frozen=True)
class Bot:
    """What all of a run's calls to one bot share."""

    address: Webhook | Stream
    params: TwilioParams = field(repr=False)
    tool_server: BotsToolServer
    auth_token: str | None = field(repr=False)
    tokens_in_address: list[str] = field(repr=False)


class TwilioEndpoint(LiveEndpoint):
    """The agent's end of a call over Twilio's Media Streams."""

    def __init__(self, bot: Bot, call: LiveCall) -> None:
        super().__init__(call)
        self._bot = bot
        self._call_sid = new_sid("CA")
        self._messages = StreamMessages(bot.params.account_sid, self._call_sid)
        self._tools = ToolAccess(bot.tool_server, bot.params.tool_url, call.session)
        self._socket: Socket | None = None

    async def connect(self) -> None:
        stream = await self._find_stream()
        self._warn_about(stream)
        secrets = self._bot.tokens_in_address + stream.secrets
        tool_parameters = await self.call.clock.offload(self._tools.open(secrets))
        self.call.answered_by = f"a Twilio stream at {shown(str(stream.url))}"
        start_stream = partial(self._start_stream, stream, tool_parameters)
        # The check is of the stream, so it goes there at once.
        if stream.announcement and not self.call.is_check:
            await queue_announcement(self.call, stream.announcement)
            self.call.agent.mark(partial(self.call.clock.soon, start_stream))
        else:
            await start_stream()

    def send_audio(self, audio: bytes) -> None:
        if self._socket:
            self._socket.send(self._messages.media(audio))

    def send_key(self, key: str) -> None:
        if self._socket:
            self._socket.send(self._messages.dtmf(key))

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket is None:
            return
        socket.send(self._messages.stop())
        if self.call.hung_up_by and not self.call.is_check:
            # Many bots finish an action, or report it, only when their socket closes.
            await self.call.close_sockets()
            await asyncio.sleep(self._bot.params.wrap_up_seconds)
        await self.call.clock.offload(self._tools.close())

    async def _start_stream(self, stream: Stream, tool_parameters: dict[str, str]) -> None:
        self._socket = await self._open_socket(stream)
        self._socket.send(self._messages.connected())
        self._socket.send(self._messages.start(stream.parameters | tool_parameters))

    async def _find_stream(self) -> Stream:
        stream = self._bot.address
        if isinstance(stream, Webhook):
            stream = await self.call.clock.offload(stream.announce(self._incoming_call()))
        return replace(stream, parameters=stream.parameters | self._bot.params.parameters)

    def _incoming_call(self) -> dict[str, str]:
        """The form with which Twilio tells a webhook that its number is ringing."""
        params = self._bot.params
        callers_number = params.callers_number(self.call.session.spec.task.fact("phone"))
        return {
            "CallSid": self._call_sid,
            "AccountSid": params.account_sid,
            "From": callers_number,
            "Caller": callers_number,
            "To": params.to_number,
            "Called": params.to_number,
            "CallStatus": "ringing",
            "Direction": "inbound",
            "ApiVersion": "2010-04-01",
        }

    def _warn_about(self, stream: Stream) -> None:
        warnings = self.call.session.agent_context.warnings
        if stream.skips_a_recording:
            warnings.append(_RECORDING_SKIPPED)
        if self._bot.params.may_be_unreachable_from(stream.url.host):
            warnings.append(_TOOLS_UNREACHABLE)

    async def _open_socket(self, stream: Stream) -> Socket:
        try:
            return await self.call.open_socket(
                str(stream.url),
                self._on_message,
                signature_headers(self._bot.auth_token, stream.url, {}),
                partial(self._on_close, stream),
                self._bot.params.answer_seconds,
            )
        except SocketRefused as refusal:
            raise error_for_status("stream", refusal.status) from None

    def _on_message(self, frame: str | bytes) -> None:
        match self._messages.read(frame):
            case Media(mu_law):
                self.call.agent.add(mu_law)
            case Mark(name):
                self.call.agent.mark(partial(self._return_mark, name))
            case Clear():
                self.call.agent.clear()

    def _return_mark(self, name: str) -> None:
        if self._socket:
            self._socket.send(self._messages.mark(name))

    def _on_close(self, stream: Stream, code: int | None, reason: str) -> None:
        """A bot's reason for closing may quote anything that it was given."""
        given = [*stream.parameters.values(), *stream.url.params.values()]
        secrets = [value for value in given if not could_be_said(value)]
        secrets += [self._tools.token, *stream.secrets]
        self.call.on_close(code, masked(reason.encode(), secrets).decode())

"""The agent's end of a call with a realtime model.

The server decides when the caller has started and finished. mmtau does what a team's own client
would: it plays the audio, stops it when the caller cuts in, tells the server how much was played,
and runs the tools.
"""

import asyncio
import base64
from contextlib import suppress
from functools import partial
from typing import Any

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.realtime import events, messages
from mmtau.call.endpoints.realtime.connection import Connection
from mmtau.call.endpoints.realtime.failures import (
    ServiceError,
    final_error,
    reported_error,
    service_error,
)
from mmtau.call.endpoints.realtime.model import RealtimeModel
from mmtau.call.endpoints.realtime.notes import Notes, needs_transcripts
from mmtau.call.endpoints.realtime.responses import Response, ResponseTracker
from mmtau.call.live.call import LiveCall
from mmtau.call.live.endpoint import LiveEndpoint
from mmtau.call.participants.prompting import agent_system_prompt, prompt
from mmtau.llm.failures.failure import FailureKind
from mmtau.records import GREETING, ToolRequest, Usage

_OWN_REQUEST = "mmtau_response"
"""The `event_id` of mmtau's requests for a response, which an error about one repeats."""
_LAST_USAGE_SECONDS = 3
_STALL_MS = 10_000
"""An assumption. It is shorter than the time after which a caller gives up on a silent agent."""


class RealtimeEndpoint(LiveEndpoint):
    """One call's session with the model."""

    _connection: Connection | None = None
    _tracker: ResponseTracker
    _notes: Notes

    def __init__(self, model: RealtimeModel, call: LiveCall) -> None:
        if model.session_settings.audio.audio_format == "pcm":
            self.encoding, self.rate = "pcm16", 24_000
        super().__init__(call)
        self._model = model
        self._context = call.session.agent_context
        self._is_caller_speaking = False
        self._is_interrupted = False
        """Whether the caller has cut into the response that is under way."""
        self._truncated: set[str] = set()
        self._tool_batches_running = 0
        self._owes_response = False
        """Whether tools have given results that the model hasn't been asked to act on."""
        self._has_asked = False
        """Whether mmtau has asked for a response that hasn't begun yet."""
        self._last_progress_ms = 0

    async def connect(self) -> None:
        call, model, context = self.call, self._model, self._context
        transcribes = needs_transcripts(call)
        prices = await asyncio.to_thread(lambda: model.prices)
        self._transcription_prices = model.transcription_prices(is_needed=transcribes)
        self._tracker = ResponseTracker(context, prices, has_audio=True)

        instructions = agent_system_prompt(context, model.own_prompt)
        session = model.session_settings.for_voice(
            instructions,
            context.tools,
            needs_transcription=transcribes,
            language=context.language,
        )
        attempt = partial(model.connect, session)
        self._connection = await model.with_retries(attempt, checking=call.is_check)
        self._notes = Notes(call, self._connection)
        call.answered_by = f"the realtime model {model.name}"

        # The greeting is the one that every conversation in text begins with.
        greet = prompt("agent_greets", greeting=GREETING)
        response = {"instructions": f"{instructions}\n\n{greet}", "tool_choice": "none"}
        self._ask_for_response(response=response)
        call.clock.soon(self._follow_events)

    def send_audio(self, audio: bytes) -> None:
        self._send({"type": "input_audio_buffer.append", "audio": base64.b64encode(audio).decode()})
        is_waiting = self._has_asked or self._tracker.current
        if is_waiting and self.call.clock.now_ms - self._last_progress_ms > _STALL_MS:
            stall = service_error(f"it sent nothing for {_STALL_MS // 1000} s, with a response due")
            raise final_error(stall, self._model.settings, checking=False)

    async def close(self) -> None:
        if self._connection is None:
            return
        self._notes.finish()
        try:
            if self._tracker.current:
                await self._collect_last_usage(self._connection)
        finally:
            self._tracker.abandon()
            await self._connection.close()

    def _send(self, event: dict[str, Any]) -> None:
        assert self._connection is not None
        self._connection.send(event)

    async def _follow_events(self) -> None:
        """Runs until the call ends. A live call can't wait for a retry, so any failure ends it."""
        assert self._connection is not None
        try:
            while True:
                self._handle(await self._connection.next_event())
        except ServiceError as error:
            raise final_error(error, self._model.settings, checking=self.call.is_check) from None

    def _handle(self, event: events.Event) -> None:
        self._last_progress_ms = self.call.clock.now_ms
        if response := self._tracker.follow(event):
            self._on_response_done(response)
        match event:
            case events.AudioDelta():
                self._on_audio(event)
            case events.CallerStarted():
                self._on_caller_started()
            case events.CallerStopped():
                self._on_caller_stopped(event)
            case events.CallerTranscribed():
                self._on_transcript(event)
            case events.ResponseCreated():
                self._on_response_created()
            case events.Error():
                self._on_error(event.error)

    def _on_audio(self, event: events.AudioDelta) -> None:
        if self._is_interrupted or event.item_id in self._truncated:  # It was already on its way.
            self._truncate(event.item_id, self.call.agent.played_ms(event.item_id))
        else:
            self.call.agent.add(event.delta, event.item_id)

    def _on_caller_started(self) -> None:
        self._is_caller_speaking = True
        if not self._model.session_settings.yields_to_caller:
            return
        self._is_interrupted = self._tracker.current is not None
        # Audio comes faster than it plays, so these items may be of responses that are long done.
        for item_id, played_ms in self.call.agent.clear().items():
            self._truncate(item_id, played_ms)

    def _on_caller_stopped(self, event: events.CallerStopped) -> None:
        self._is_caller_speaking = False
        self._notes.add_words(event.item_id, "caller", "")
        if self._tracker.current is None:
            self._owes_response = False  # The server now starts one, which sees the tools' results.

    def _truncate(self, item_id: str, played_ms: int) -> None:
        if item_id not in self._truncated:
            self._truncated.add(item_id)
            self._send(messages.truncate(item_id, played_ms))
            self._notes.add_words(item_id, "agent", "")

    def _on_transcript(self, event: events.CallerTranscribed) -> None:
        """Only the profiler reads a transcript. It isn't what the model heard."""
        if self._transcription_prices:
            cost = self._transcription_prices.of_transcription(event.usage)
            self._context.usage += Usage(cost=cost)
        self._notes.add_transcript(event.item_id, event.transcript)

    def _on_response_created(self) -> None:
        # mmtau's request may have crossed the news that the caller has started to speak.
        yields = self._model.session_settings.yields_to_caller
        self._is_interrupted = self._has_asked and self._is_caller_speaking and yields
        self._has_asked = False
        if self._is_interrupted:
            self._send({"type": "response.cancel"})

    def _on_response_done(self, response: Response) -> None:
        self._is_interrupted = False
        if response.is_filtered and not (response.text or response.tool_calls):
            raise service_error("the response was blocked", FailureKind.FILTERED)
        # The transcript of an unfinished response can have words that its audio never got to.
        for item_id, words in response.words.items():
            if response.status == "completed" and item_id not in self._truncated:
                self.call.agent.set_words(item_id, words.strip())
                self._notes.add_words(item_id, "agent", words)
        if requests := response.requests:
            self._tool_batches_running += 1
            self.call.clock.soon(partial(self._use_tools, requests))
        self._ask_if_owed()

    async def _use_tools(self, requests: list[ToolRequest]) -> None:
        calls = await self.call.run_tools(requests)
        for request, call in zip(requests, calls, strict=True):
            self._send(messages.add(messages.tool_result(request.id, call.result)))
        self._notes.send_if_new()
        self._tool_batches_running -= 1
        self._owes_response = True
        self._ask_if_owed()

    def _ask_if_owed(self) -> None:
        is_busy = self._tracker.current or self._tool_batches_running or self._has_asked
        if self._owes_response and not (is_busy or self._is_caller_speaking):
            self._ask_for_response(event_id=_OWN_REQUEST)

    def _ask_for_response(self, **fields: Any) -> None:
        self._owes_response, self._has_asked = False, True
        self._last_progress_ms = self.call.clock.now_ms
        self._send({"type": "response.create", **fields})

    def _on_error(self, error: events.ErrorDetails) -> None:
        """Two errors only mean that messages crossed. Any other ends the call."""
        if error.code == "conversation_already_has_active_response":
            if error.event_id == _OWN_REQUEST:
                self._owes_response, self._has_asked = True, False
                self._ask_if_owed()
        elif error.code != "response_cancel_not_active":
            raise reported_error(error)

    async def _collect_last_usage(self, connection: Connection) -> None:
        """Stops the response that the call ended in, since its tokens are reported at its end."""
        connection.send({"type": "response.cancel"})
        with suppress(TimeoutError, ServiceError, ParticipantError):
            async with asyncio.timeout(_LAST_USAGE_SECONDS):
                while self._tracker.current:
                    self._tracker.follow(await connection.next_event())

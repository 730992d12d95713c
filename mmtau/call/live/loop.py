"""Runs one live call. It is the duplex loop, on the wall clock and in a thread of its own."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from mmtau.audio.sound import Samples
from mmtau.call.context import ConversationOver, ParticipantError
from mmtau.call.duplex.loop import DuplexLoop, Line
from mmtau.call.endpoints.protocol import Endpoint
from mmtau.call.live.call import LiveCall
from mmtau.call.live.caller import LiveCaller
from mmtau.call.live.frame_thread import in_frame_thread
from mmtau.call.spec import ConversationSpec, Transcript
from mmtau.errors import InputError, OutageError
from mmtau.inputs.plugins import describe_failure
from mmtau.records import WORDS_TRANSCRIBED, Ending
from mmtau.records.events import TranscriptReceived

# An agent that hangs up after the caller has thought for this long may have lost patience.
_PATIENCE_MS = 3000
_CONNECT_SECONDS = 600  # Only a backstop. An endpoint may have to wait for a rate limit.
_SPEED_UP = "lower --concurrency, or use a faster --caller or --asr"


class LiveLoop(DuplexLoop):
    """One call between the simulated caller and a deployed agent."""

    _call: LiveCall
    _caller: LiveCaller

    def __init__(
        self, spec: ConversationSpec, make_endpoint: Callable[[LiveCall], Endpoint]
    ) -> None:
        super().__init__(spec, make_endpoint, LiveCall)

    async def run(self) -> Transcript:
        ending, detail = await self.session.run(self._converse)
        try:
            await self._call.words.hear_again()
        except OutageError as error:
            if ending.is_finished:  # Otherwise the agent has failed, whatever it said.
                ending, detail = Ending.INFRASTRUCTURE_ERROR, str(error)
        return self.transcript(ending, detail)

    def transcript(self, ending: Ending, detail: str) -> Transcript:
        return replace(super().transcript(ending, detail), lag=self._call.clock.lag)

    def _make_caller(self) -> LiveCaller:
        return LiveCaller(self._call)

    async def _hold(self, line: Line) -> None:
        call, session = self._call, self.session
        try:
            with session.tools.enabled("agent"):
                await in_frame_thread(super()._hold(line))
        except (InputError, OutageError, ParticipantError):
            raise
        except Exception as error:
            if type(self._endpoint).__module__.startswith("mmtau."):
                raise
            # A fault in a user's endpoint isn't the agent's, and may affect only this call.
            raise OutageError(f"the endpoint failed: {describe_failure(error)}") from error
        finally:
            callers_ms = call.caller.talk_ms + self._caller.thinking_ms
            session.add_agent_time((call.clock.now_ms - callers_ms) / 1000)
            self._record_hearing_as_unknown()
            if call.words.uses_recognizer:
                session.warnings.append(WORDS_TRANSCRIBED)
        if call.hung_up_by == "agent" and not session.stop_mark:
            self._check_hang_up()

    async def _connect(self) -> None:
        clock = self._call.clock
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                await clock.until(self._endpoint.connect())
        except TimeoutError as error:
            raise OutageError("the agent took too long to answer the call") from error
        clock.start()

    async def _deliver(self, from_caller: Samples) -> None:
        """Sends a frame as it starts. At its end, that would add 20 ms to the agent's times."""
        self._endpoint.hear(from_caller)
        await self._call.clock.finish_frame()

    async def _finish(self) -> None:
        call = self._call
        self._caller.stop_thinking()
        call.caller.stop()
        call.agent.stop(by_itself=call.hung_up_by == "agent")
        await call.clock.cancel_jobs()
        try:
            await self._endpoint.close()
        finally:
            await call.close_sockets()

    def _check_limits(self) -> None:
        """The caller's thinking doesn't use up the agent's time, but has the same limit itself."""
        call, limits = self._call, self.session.spec.limits
        self.session.tools.raise_if_over()
        speech = call.agent.current
        if speech and speech.end_ms - speech.start_ms > limits.max_speech_seconds * 1000:
            detail = f"the agent talked for {limits.max_speech_seconds:g} s without a break"
            raise ConversationOver(Ending.TIMEOUT, detail)
        if self._caller.thinking_ms >= limits.max_call_seconds * 1000:
            detail = f"caller: it thought for {limits.max_call_seconds:g} s in all; {_SPEED_UP}"
            raise ConversationOver(Ending.USER_ERROR, detail)
        self._check_length(call.clock.now_ms - self._caller.thinking_ms)

    def _check_hang_up(self) -> None:
        """Raises the right ending for an agent that hung up too early to be graded."""
        if (waited_ms := self._caller.kept_waiting_ms) >= _PATIENCE_MS:
            raise ConversationOver(
                Ending.USER_ERROR,
                f"caller: the agent hung up after waiting {waited_ms / 1000:.0f} s for it to "
                f"think; {_SPEED_UP}",
            )
        turns = self._call.recorder.log().turns
        if not any(turn.speaker == "caller" and turn.said for turn in turns):
            raise ParticipantError("it hung up before the caller had said anything")

    def _record_hearing_as_unknown(self) -> None:
        """The agent's own recogniser is out of sight, so it can't be taken to be perfect."""
        recorder = self._call.recorder
        for speech, words in recorder.sounds_of("caller").items():
            recorder.add(TranscriptReceived, speech=speech, text=words, source="unknown")

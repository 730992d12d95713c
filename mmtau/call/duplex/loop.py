"""Runs one full-duplex call: audio flows both ways in 20 ms frames, through the channel."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mmtau.audio.sound import Samples
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.call.context import ConversationOver
from mmtau.call.duplex.call import Call, VirtualCall, Voice
from mmtau.call.duplex.caller import CallerSide
from mmtau.call.duplex.clock import Clock
from mmtau.call.duplex.player import Playback
from mmtau.call.duplex.recording import StereoRecording
from mmtau.call.endpoints.protocol import Endpoint
from mmtau.call.spec import ConversationSpec, Transcript
from mmtau.records import Ending


@dataclass(frozen=True)
class Line:
    """The two directions of a call, and their recording."""

    to_agent: "_Direction"
    to_caller: "_Direction"
    recording: StereoRecording


class DuplexLoop:
    """One call between the simulated caller and an endpoint, which is the agent's end."""

    _call: Call
    _caller: CallerSide

    def __init__(
        self,
        spec: ConversationSpec,
        make_endpoint: Callable[[Any], Endpoint],
        make_call: Callable[[ConversationSpec], Call] = VirtualCall,
    ) -> None:
        self._call = make_call(spec)
        self.session = self._call.session
        self._endpoint = make_endpoint(self._call)
        self._recording_path: str | None = None

    async def run(self) -> Transcript:
        """Runs the call and the participants' cleanup, and returns the transcript."""
        return self.transcript(*await self.session.run(self._converse))

    def transcript(self, ending: Ending, detail: str) -> Transcript:
        """Returns a transcript of the call so far, with the given ending."""
        events = self._call.recorder.log()
        gave_up = ending is Ending.TIMEOUT and self._call.hung_up_by == "caller"
        if gave_up and events.turns and events.turns[-1].went_unheard:
            detail = "the agent never heard the caller, who hung up"
        return replace(
            self.session.transcript(events.turns, ending, detail),
            timed_events=events,
            recording=self._recording_path,
            delays=self._endpoint.delays,
        )

    async def _converse(self) -> Ending:
        call = self._call
        self._caller = self._make_caller()
        line = Line(
            _Direction(call.clock, call.caller, await call.speech.open_channel("caller")),
            _Direction(call.clock, call.agent, await call.speech.open_channel("agent")),
            StereoRecording(),
        )
        try:
            await self._hold(line)
        finally:
            if audio := line.recording.finish():
                self._recording_path = call.speech.add_recording(audio)
        return Ending.USER_STOP if call.hung_up_by == "caller" else Ending.AGENT_STOP

    def _make_caller(self) -> CallerSide:
        return CallerSide(self._call)

    async def _hold(self, line: Line) -> None:
        try:
            await self._connect()
            await self._exchange_frames(line)
        finally:
            await self._finish()

    async def _connect(self) -> None:
        await self._endpoint.connect()

    async def _exchange_frames(self, line: Line) -> None:
        call, endpoint, caller = self._call, self._endpoint, self._caller
        while True:
            await call.clock.run_due_jobs()
            if call.hung_up_by:
                return
            self._check_limits()
            from_caller = await line.to_agent.carry(caller.speak)
            from_agent = await line.to_caller.carry(endpoint.speak)
            line.recording.add(from_caller, from_agent)
            await self._deliver(from_caller)
            caller.hear(from_agent)

    async def _deliver(self, from_caller: Samples) -> None:
        """Lets a frame's time pass, and gives the caller's sound in it to the endpoint."""
        await self._call.clock.finish_frame()
        self._endpoint.hear(from_caller)

    async def _finish(self) -> None:
        self._call.caller.stop()
        self._call.agent.stop()
        await self._endpoint.close()

    def _check_limits(self) -> None:
        self._check_length(self._call.clock.now_ms)

    def _check_length(self, length_ms: int) -> None:
        """Ends a call that is too long. That fails the agent, unless the caller filled the time."""
        call, limit = self._call, self.session.spec.limits.max_call_seconds
        if length_ms < limit * 1000:
            return
        detail = f"the call reached its limit of {limit:g} s"
        if call.caller.talk_ms > length_ms / 2 >= call.agent.talk_ms:
            raise ConversationOver(Ending.USER_ERROR, f"caller: it talked until {detail}")
        raise ConversationOver(Ending.TIMEOUT, detail)


class _Direction:
    """One direction of the line, with its channel's effects if it has any."""

    def __init__(self, clock: Clock, voice: Voice, channel: ChannelStream | None) -> None:
        self._clock, self._voice, self._channel = clock, voice, channel
        self._turn: Playback | None = None

    async def carry(self, speak: Callable[[], Samples]) -> Samples:
        """Takes a party's next frame, and returns it as it arrives at the other end."""
        if self._channel is None:
            return speak()
        playing = self._voice.current
        is_new = playing is not self._turn
        if is_new and isinstance(playing, Playback) and playing.utterance.kind == "speech":
            self._turn = playing
            self._clock.soon(partial(self._start_turn, self._channel, playing.utterance.clip))
            await self._clock.run_due_jobs()
        return self._channel(speak())

    async def _start_turn(self, channel: ChannelStream, clip: Samples) -> None:
        channel.start_planned_turn(await asyncio.to_thread(channel.plan_turn, clip))

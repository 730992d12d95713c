"""Runs one full-duplex call: audio flows both ways in 20 ms frames, through the channel."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from mmtau.audio.sound import Samples
from mmtau.audio.streaming.channel import ChannelStream
from mmtau.call.context import ConversationOver
from mmtau.call.duplex.call import Call
from mmtau.call.duplex.caller import CallerSide
from mmtau.call.duplex.player import Playback, Player
from mmtau.call.duplex.recording import StereoRecording
from mmtau.call.endpoints.protocol import Endpoint
from mmtau.call.spec import ConversationSpec, Transcript
from mmtau.records import Ending


class DuplexLoop:
    """One call between the simulated caller and an endpoint, which is the agent's end."""

    def __init__(self, spec: ConversationSpec, make_endpoint: Callable[[Call], Endpoint]) -> None:
        self._call = Call(spec)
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
        call, recording = self._call, StereoRecording()
        try:
            await self._endpoint.connect()
            await self._exchange_frames(recording)
        finally:
            call.caller.stop()
            call.agent.stop()
            if audio := recording.finish():
                self._recording_path = call.speech.add_recording(audio)
            await self._endpoint.close()
        return Ending.USER_STOP if call.hung_up_by == "caller" else Ending.AGENT_STOP

    async def _exchange_frames(self, recording: StereoRecording) -> None:
        call, endpoint, caller = self._call, self._endpoint, CallerSide(self._call)
        to_agent = _Direction(call.caller, await call.speech.open_channel("caller"))
        to_caller = _Direction(call.agent, await call.speech.open_channel("agent"))
        while True:
            await call.clock.run_due_jobs()
            if call.hung_up_by:
                return
            self._check_length()
            from_caller = await to_agent.carry(caller.speak)
            from_agent = await to_caller.carry(endpoint.speak)
            recording.add(from_caller, from_agent)
            await call.clock.finish_frame()
            endpoint.hear(from_caller)
            caller.hear(from_agent)

    def _check_length(self) -> None:
        """Ends a call that is too long. That fails the agent, unless the caller filled the time."""
        call, limit = self._call, self.session.spec.limits.max_call_seconds
        if call.clock.now_ms < limit * 1000:
            return
        half_ms = call.clock.now_ms / 2
        detail = f"the call reached its limit of {limit:g} s"
        if call.caller.talk_ms > half_ms >= call.agent.talk_ms:
            raise ConversationOver(Ending.USER_ERROR, f"caller: it talked until {detail}")
        raise ConversationOver(Ending.TIMEOUT, detail)


class _Direction:
    """One direction of the line, with its channel's effects if it has any."""

    def __init__(self, player: Player, channel: ChannelStream | None) -> None:
        self._player, self._channel = player, channel
        self._turn: Playback | None = None

    async def carry(self, speak: Callable[[], Samples]) -> Samples:
        """Takes a party's next frame, and returns it as it arrives at the other end."""
        if self._channel is None:
            return speak()
        playing = self._player.current
        if playing and playing is not self._turn and playing.utterance.kind == "speech":
            self._turn = playing
            await asyncio.to_thread(self._channel.start_turn, playing.utterance.clip)
        return self._channel(speak())

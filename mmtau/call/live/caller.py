"""The caller in a live call, where the agent doesn't stand still while mmtau works.

The caller is *thinking* while the line is silent because mmtau is still transcribing the agent, or
writing or synthesising a reply. A person would have answered by then, so that time is recorded, and
what it makes the agent do is not held against it.
"""

from dataclasses import replace

from mmtau.audio.sound import Samples
from mmtau.audio.streaming.frames import FRAME_MS, SILENCE
from mmtau.call.caller_habits.reprompts import has_news
from mmtau.call.context import Interruption
from mmtau.call.duplex.caller import CallerSide, PreparedReply
from mmtau.call.duplex.utterance import Utterance
from mmtau.call.live.call import LiveCall
from mmtau.records.events import CallerThought

ANSWERED_TOO_LATE = "the caller gave a reply that it had thought of before the agent's latest words"

_LATEST_BACKCHANNEL_MS = 400
_LONGEST_POSTPONEMENT_MS = 300


class LiveCaller(CallerSide):
    """A `CallerSide` that records its thinking, and minds what the agent said meanwhile."""

    _call: LiveCall

    def __init__(self, call: LiveCall) -> None:
        super().__init__(call)
        self.thinking_ms = 0
        """How long it has thought in this call."""
        self.kept_waiting_ms = 0
        """How long it has thought since it last took a turn."""
        self._thinking_since_ms: int | None = None
        self._has_dropped_a_reply = False
        self._postponed_ms = 0

    def speak(self) -> Samples:
        """Starts no sound in a late frame, since the agent's reaction is timed from that start."""
        call = self._call
        can_wait = call.caller.is_about_to_start and self._postponed_ms < _LONGEST_POSTPONEMENT_MS
        if can_wait and call.clock.is_behind:
            call.caller.postpone()
            self._postponed_ms += FRAME_MS
            return SILENCE
        self._postponed_ms = 0
        return super().speak()

    def hear(self, frame: Samples) -> None:
        call = self._call
        if self._thinking_since_ms is not None:
            self.thinking_ms += FRAME_MS
            self.kept_waiting_ms += FRAME_MS
        super().hear(frame)
        is_working = self._is_busy or self._hearing.is_transcribing
        if not is_working or call.caller.current or call.agent.current:
            self.stop_thinking()
        elif self._thinking_since_ms is None:
            self._thinking_since_ms = call.clock.now_ms

    def stop_thinking(self) -> None:
        """Records the thinking that has just ended, if there was any."""
        since_ms, self._thinking_since_ms = self._thinking_since_ms, None
        if since_ms is not None and (duration_ms := self._call.clock.now_ms - since_ms) > FRAME_MS:
            self._call.recorder.add(CallerThought, at_ms=since_ms, duration_ms=duration_ms)

    async def _say(self, reply: PreparedReply) -> None:
        """Says the reply, unless the agent has since said something that it doesn't answer."""
        hearing = self._hearing
        seconds = (self._call.clock.now_ms - reply.begun_ms) / 1000
        while hearing.awaits_words:
            await self._call.clock.sleep(FRAME_MS)
        is_stale = has_news(hearing.unanswered, reply.heard, self._language)
        # Only once, or an agent that never runs out of ways to prompt would silence the caller.
        if is_stale and not self._has_dropped_a_reply:
            self._has_dropped_a_reply = True
            if reply.utterance:
                self._session.caller_context.interruption = Interruption("", reply.utterance.text)
            return
        if is_stale:
            self._session.warnings.append(ANSWERED_TOO_LATE)
        elif hearing.unanswered.strip():
            for speech in hearing.untaken:
                self._call.recorder.amend(speech.speech, is_prompt=True)
        hearing.set_aside(reply.heard)
        self._has_dropped_a_reply, self.kept_waiting_ms = False, 0
        utterance = reply.utterance and replace(reply.utterance, reply_seconds=seconds)
        await super()._say(replace(reply, utterance=utterance))

    def _play_in_passing(self, utterance: Utterance, decided_ms: int) -> None:
        """Leaves out a prompt or a backchannel whose moment has passed."""
        if utterance.is_prompt and self._call.agent.last_sound_ms > decided_ms:
            return
        is_late = self._call.clock.now_ms - decided_ms > _LATEST_BACKCHANNEL_MS
        if not (utterance.kind == "backchannel" and is_late):
            super()._play_in_passing(utterance, decided_ms)

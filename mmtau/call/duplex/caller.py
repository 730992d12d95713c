"""The caller's end of a full-duplex call. It decides when to speak; a model or script says what."""

from dataclasses import replace

import numpy as np

from mmtau.audio.sound import Samples
from mmtau.call.context import TRANSFER, ConversationOver, split_stop_mark
from mmtau.call.duplex.call import Call
from mmtau.call.duplex.clock import Job
from mmtau.call.duplex.player import Playback
from mmtau.call.duplex.utterance import Utterance
from mmtau.records import Ending
from mmtau.records.events import TranscriptReceived

# These three are τ-Voice's.
WAIT_MS = 1000
"""The agent's silence after which the caller answers."""
PROMPT_AFTER_MS = 5000
"""The silence after which it prompts an agent that hasn't answered."""
YIELD_AFTER_MS = 1000
"""How long it talks on when the agent cuts in."""

PROMPTS = ("Hello?", "Hello, are you there?", "Are you still there?")
"""If none of these gets an answer, the caller hangs up."""


class CallerSide:
    """A caller that waits for its turn, prompts a silent agent, and in the end hangs up."""

    def __init__(self, call: Call) -> None:
        self._call, self._session = call, call.session
        self._caller = call.session.make_caller()
        self._is_busy = False
        self._replies = 0
        self._prompts = 0
        self._agents_last_speech: Playback | None = None
        self._agents_frames: list[Samples] = []
        self._unanswered: list[str] = []
        """What the caller has heard from the agent since its own last turn."""

    def speak(self) -> Samples:
        """Returns the caller's frame that starts now."""
        return self._call.caller.next_frame()

    def hear(self, frame: Samples) -> None:
        """Takes the agent's frame that has just ended, and decides what to do next."""
        self._follow_agent(frame)
        if self._is_busy:
            return
        if own := self._call.caller.current:
            self._yield_if_talked_over(own)
        elif self._session.stop_mark:
            self._hang_up_when_done()
        elif self._unanswered and self._call.silence_ms >= WAIT_MS:
            self._start(self._reply)
        elif self._call.silence_ms >= PROMPT_AFTER_MS:
            self._start(self._prompt)

    def _start(self, job: Job) -> None:
        """Starts slow work. The caller makes no other decision until it is done."""

        async def work() -> None:
            await job()
            self._is_busy = False

        self._is_busy = True
        self._call.clock.soon(work)

    def _follow_agent(self, frame: Samples) -> None:
        agent = self._call.agent
        has_ended = agent.last is not self._agents_last_speech
        if self._call.speech.is_recognized("agent") and (agent.current or has_ended):
            self._agents_frames.append(frame)
        if agent.last and has_ended:
            speech, frames = agent.last, self._agents_frames
            self._agents_last_speech, self._agents_frames = speech, []
            # Someone who is still talking doesn't take in what was said over them.
            own = self._call.caller.current
            if not (own and own.utterance.kind == "speech"):
                self._call.clock.soon(lambda: self._understand(speech, frames))

    async def _understand(self, speech: Playback, frames: list[Samples]) -> None:
        """Takes in what was played of the agent's speech. With `two_way` it may be misheard."""
        if not speech.said:
            return
        heard = speech.said
        if frames:
            heard = await self._call.speech.transcribe("agent", np.concatenate(frames), speech.said)
            self._call.recorder.add(TranscriptReceived, speech=speech.speech, text=heard)
        self._unanswered.append(heard)
        self._prompts = 0

    def _yield_if_talked_over(self, own: Playback) -> None:
        agents = self._call.agent.current
        if agents is None or agents.start_ms < own.start_ms:
            return
        is_own_turn = not (own.utterance.is_prompt or self._session.stop_mark)
        if is_own_turn and self._call.clock.now_ms - agents.start_ms >= YIELD_AFTER_MS:
            self._session.caller_context.interruption = self._call.caller.stop()

    async def _reply(self) -> None:
        session = self._session
        heard, self._unanswered = " ".join(self._unanswered).strip(), []
        reply = await session.caller_reply(self._caller, heard)
        words, stop_mark = split_stop_mark(reply.text)
        # The number that the turn has in a strict call, so that both get the same habits.
        spoken = self._call.speech.with_habits(words, index=2 * self._replies + 1)
        self._replies += 1
        session.tools.count_steps()
        session.stop_mark = stop_mark or (TRANSFER if session.ends_by_transfer else None)
        if words:
            self._call.caller.play(await self._synthesize(words, spoken))

    async def _prompt(self) -> None:
        if self._prompts == len(PROMPTS):
            self._call.hang_up("caller")
            detail = f"the agent stayed silent, and the caller hung up after {len(PROMPTS)} prompts"
            raise ConversationOver(Ending.TIMEOUT, detail)
        words = PROMPTS[self._prompts]
        self._prompts += 1
        self._call.caller.play(replace(await self._synthesize(words, words), is_prompt=True))

    def _hang_up_when_done(self) -> None:
        """Hangs up, but first lets the agent act on last words such as "Yes, do it"."""
        call, session = self._call, self._session
        spoke_last = call.caller.last_sound_ms > call.agent.last_sound_ms
        waits = not (session.spec.limits.stop_at_once or session.ends_by_transfer)
        awaits_answer = spoke_last and call.silence_ms < PROMPT_AFTER_MS
        if not (waits and (call.agent.current or awaits_answer)):
            call.hang_up("caller")

    async def _synthesize(self, words: str, spoken: str) -> Utterance:
        clip = await self._call.speech.synthesize("caller", spoken)
        return Utterance(words, clip, spoken=None if spoken == words else spoken)

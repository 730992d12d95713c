"""The cascade: an endpoint that gives a text agent ears and a voice.

When the caller's turn ends, it is transcribed, the agent replies, and the reply is played. Each
stage takes its set delay. A *barge-in* is speech of the caller's that is long enough to stop the
agent, whether it is speaking or still preparing its reply.
"""

import asyncio
from functools import partial

from mmtau.audio.sound import Samples
from mmtau.call.context import Agent, Interruption, Remembered
from mmtau.call.duplex.call import VirtualCall
from mmtau.call.duplex.clock import Timer
from mmtau.call.duplex.utterance import Utterance
from mmtau.call.endpoints.cascade.endpointing import Endpointer, Segment
from mmtau.call.endpoints.cascade.hearing import Hearing
from mmtau.call.endpoints.cascade.settings import MEASURED, CascadeSettings
from mmtau.call.session import TimedReply
from mmtau.errors import InputError
from mmtau.records import GREETING, WORDS_TRANSCRIBED, Delays, Party, TextSource

CANNOT_LISTEN = (
    "a duplex call gives the agent a transcript, so it can't listen to the audio itself; "
    "use --turn-taking strict"
)


class Cascade:
    """An `Endpoint` around the session's text agent."""

    _agent: Agent
    _hearing: Hearing | None = None

    def __init__(self, settings: CascadeSettings, call: VirtualCall) -> None:
        self._settings, self._call = settings, call
        self._session, self._clock = call.session, call.clock
        self._endpointer = Endpointer(settings.end_of_turn_ms)
        self._awaiting_transcript = 0
        self._unanswered: list[str] = []
        """The transcripts that the agent hasn't been given yet."""
        self._next_stage: Timer | None = None
        self._prepared: Utterance | None = None
        """The agent's reply, while its delays pass."""
        self._messages: list[tuple[Party, str]] = [("agent", GREETING)]
        """The conversation as the agent knows it."""

    @property
    def delays(self) -> Delays:
        return "measured" if self._settings.reply_delay_ms == MEASURED else "set"

    async def connect(self) -> None:
        self._hearing = await asyncio.to_thread(Hearing, self._call)
        self._session.agent_context.history = (Remembered("agent", GREETING),)
        self._agent = self._session.make_agent()
        clip = await self._call.speech.synthesize("agent", GREETING)
        self._call.agent.play(Utterance(GREETING, clip))

    def speak(self) -> Samples:
        return self._call.agent.next_frame()

    def hear(self, frame: Samples) -> None:
        assert self._hearing is not None
        now_ms = self._clock.now_ms
        segment = self._endpointer.hear(frame, self._hearing.has_voice(frame), now_ms)
        if self._is_barge_in(self._endpointer.voice_ms):
            self._give_way()
        if segment:
            self._awaiting_transcript += 1
            due_ms = now_ms + self._settings.asr_delay_ms
            self._clock.at(due_ms, partial(self._transcribe, segment, due_ms))

    async def close(self) -> None:
        if self._hearing:
            self._hearing.finish()

    def _is_barge_in(self, voice_ms: int) -> bool:
        """Whether the caller has talked for long enough. One key is enough too."""
        has_keys = self._hearing is not None and bool(self._hearing.keys)
        return has_keys or (voice_ms > 0 and voice_ms >= self._settings.barge_in_ms)

    def _give_way(self) -> None:
        """Stops the agent's speech, or drops the reply that it is preparing."""
        if self._next_stage:
            self._next_stage.cancel()
        interruption = self._call.agent.stop()
        if self._prepared:
            interruption = Interruption(played="", unplayed=self._prepared.text)
            self._prepared = None
        if interruption:
            self._session.agent_context.interruption = interruption
            self._messages[-1] = ("agent", interruption.played)

    async def _transcribe(self, segment: Segment, due_ms: int) -> None:
        assert self._hearing is not None
        self._awaiting_transcript -= 1
        # A short sound that the agent has talked through, such as "uh-huh", is no turn.
        agent = self._call.agent
        talked_through = agent.current is not None or agent.last_sound_ms >= segment.end_ms
        is_turn = self._is_barge_in(segment.voice_ms) or not talked_through
        if is_turn and (heard := await self._hearing.transcribe(segment)):
            self._give_way()
            self._unanswered.append(heard)
        if self._owes_a_reply():
            set_delay_ms = self._settings.reply_delay_ms
            due_ms += 0 if isinstance(set_delay_ms, str) else set_delay_ms
            self._next_stage = self._clock.at(due_ms, partial(self._reply, due_ms))

    def _owes_a_reply(self) -> bool:
        """Whether it is time to start on a reply. The agent also goes on if noise cut it off."""
        if self._awaiting_transcript or self._is_barge_in(self._endpointer.voice_ms):
            return False
        if self._next_stage and self._next_stage.is_waiting:
            return False
        return bool(self._unanswered or self._session.agent_context.interruption)

    async def _reply(self, due_ms: int) -> None:
        """Lets the agent use its tools and reply. Its tool calls stand, whatever is played."""
        session, settings = self._session, self._settings
        heard, self._unanswered = " ".join(self._unanswered), []
        if heard:  # Otherwise noise cut the agent off, which is no turn for the profiler.
            self._messages.append(("caller", heard))
            await session.update_note(self._messages)
        batches_before = session.tools.batches["agent"]
        reply = await session.agent_reply(self._agent, heard)
        if session.agent_context.listens:
            raise InputError(f"agent: {CANNOT_LISTEN}")
        session.tools.count_steps()
        self._prepared = await self._voice(reply)
        self._messages.append(("agent", self._prepared.text))
        if self.delays == "measured":
            due_ms += round(reply.seconds * 1000)
        else:
            due_ms += (session.tools.batches["agent"] - batches_before) * settings.tool_delay_ms
        self._next_stage = self._clock.at(due_ms + settings.tts_delay_ms, self._play)

    async def _voice(self, reply: TimedReply) -> Utterance:
        """The reply as speech: the agent's own audio, or else the synthesiser's."""
        speech = self._call.speech
        seconds = reply.seconds if self.delays == "measured" else None
        text = reply.text
        source: TextSource = "speaker"
        if reply.audio:
            clip = await speech.decode_agents_audio(reply.audio)
        else:
            clip = await speech.synthesize("agent", text)
        if reply.audio and not text:
            self._session.warnings.append(WORDS_TRANSCRIBED)
            text, source = await speech.transcribe("agent", clip), "recognizer"
        language = speech.agents_language(text)
        return Utterance(text, clip, source=source, reply_seconds=seconds, language=language)

    async def _play(self) -> None:
        assert self._prepared is not None
        self._call.agent.play(self._prepared)
        self._prepared = None

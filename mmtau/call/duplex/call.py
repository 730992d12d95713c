"""What the two ends of a full-duplex call share."""

from typing import Protocol

from mmtau.call.duplex.clock import Clock, VirtualClock
from mmtau.call.duplex.player import Player
from mmtau.call.duplex.recorder import EventRecorder
from mmtau.call.session import Session
from mmtau.call.spec import ConversationSpec
from mmtau.call.voice_transport import VoiceTransport
from mmtau.records import Party
from mmtau.records.events import HungUp

BETWEEN_WORDS_MS = 100
"""A silence of up to this length is a gap between two words, and not a pause."""


class PlayedSpeech(Protocol):
    """One speech of the agent's, as the caller can know it."""

    speech: int
    """The `seq` of its `SpeechStarted`."""
    start_ms: int
    end_ms: int
    """When its last sound so far ended."""
    was_cleared: bool

    @property
    def words_so_far(self) -> str: ...

    async def words(self) -> str:
        """All the words that were played, once it has ended."""


class Voice(Protocol):
    """The agent's side of the line."""

    talk_ms: int

    @property
    def current(self) -> PlayedSpeech | None: ...

    @property
    def last(self) -> PlayedSpeech | None: ...

    @property
    def last_sound_ms(self) -> int: ...

    def stop(self) -> object: ...


class Call:
    """One call's clock, record, participants, speech engines and two voices."""

    agent: Voice

    def __init__(self, spec: ConversationSpec, clock: Clock) -> None:
        assert isinstance(spec.transport, VoiceTransport)
        self.speech = spec.transport
        self.clock = clock
        self.recorder = EventRecorder(clock)
        self.session = Session(spec, self.recorder)
        self.session.agent_context.duplex = self.session.caller_context.duplex = True
        self.caller = Player("caller", clock, self.recorder)
        self.hung_up_by: Party | None = None

    @property
    def silence_ms(self) -> int:
        """How long neither party has been speaking."""
        if self.caller.current or self.agent.current:
            return 0
        return self.clock.now_ms - max(self.caller.last_sound_ms, self.agent.last_sound_ms)

    def hang_up(self, speaker: Party) -> None:
        """Ends the call before the next frame, unless the other party has just done so."""
        if not self.hung_up_by:
            self.hung_up_by = speaker
            self.recorder.add(HungUp, speaker=speaker)


class VirtualCall(Call):
    """A call on the virtual clock, in which mmtau speaks for the agent too."""

    agent: Player

    def __init__(self, spec: ConversationSpec) -> None:
        super().__init__(spec, VirtualClock())
        self.agent = Player("agent", self.clock, self.recorder)

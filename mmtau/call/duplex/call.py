"""What the two ends of a full-duplex call share."""

from mmtau.call.duplex.clock import VirtualClock
from mmtau.call.duplex.player import Player
from mmtau.call.duplex.recorder import EventRecorder
from mmtau.call.session import Session
from mmtau.call.spec import ConversationSpec
from mmtau.call.voice_transport import VoiceTransport
from mmtau.records import Party
from mmtau.records.events import HungUp


class Call:
    """One call's clock, record, participants, speech engines and two voices."""

    def __init__(self, spec: ConversationSpec) -> None:
        assert isinstance(spec.transport, VoiceTransport)
        self.speech = spec.transport
        self.clock = VirtualClock()
        self.recorder = EventRecorder(self.clock)
        self.session = Session(spec, self.recorder)
        self.session.agent_context.duplex = self.session.caller_context.duplex = True
        self.caller = Player("caller", self.clock, self.recorder)
        self.agent = Player("agent", self.clock, self.recorder)
        self.hung_up_by: Party | None = None

    @property
    def silence_ms(self) -> int:
        """How long neither party has been speaking."""
        if self.caller.current or self.agent.current:
            return 0
        return self.clock.now_ms - max(self.caller.last_sound_ms, self.agent.last_sound_ms)

    def hang_up(self, speaker: Party) -> None:
        """Ends the call before the next frame."""
        self.hung_up_by = speaker
        self.recorder.add(HungUp, speaker=speaker)

"""The base of every endpoint that reaches a deployed agent."""

from mmtau.audio.sound import Samples
from mmtau.audio.streaming.codec import Codec, Encoding
from mmtau.audio.streaming.dtmf import GAP_MS, TONE_MS
from mmtau.audio.streaming.frames import SILENCE
from mmtau.call.live.call import LiveCall
from mmtau.records import Delays


class LiveEndpoint:
    """An `Endpoint` for a platform that streams audio. docs/deployed-agents.md has an example.

    Write `connect` and `send_audio`, and give the audio that arrives to `call.agent.add`. All
    methods run on the call's frame thread, so none may block.
    """

    encoding: Encoding = "mulaw"
    rate: int = 8000
    """The format of the audio, in both directions."""
    delays: Delays = "measured"

    def __init__(self, call: LiveCall) -> None:
        self.call = call
        self.codec = Codec(self.encoding, self.rate)
        call.agent.use(self.codec)

    async def connect(self) -> None:
        """Reaches the agent. The call starts when this returns."""
        raise NotImplementedError

    def send_audio(self, audio: bytes) -> None:
        """Sends the caller's next 20 ms, which may be silence."""
        raise NotImplementedError

    def send_key(self, key: str) -> None:
        """Sends a key press as a message. Unless this is overridden, keys are sent as tones."""

    async def close(self) -> None:
        """Sends any last message, however the call ended. Its sockets are then closed for it."""

    def speak(self) -> Samples:
        return self.call.agent.next_frame()

    def hear(self, frame: Samples) -> None:
        own, now_ms = self.call.caller.current or self.call.caller.last, self.call.clock.now_ms
        sends_keys = type(self).send_key is not LiveEndpoint.send_key
        if sends_keys and own and own.utterance.kind == "keys" and now_ms < own.end_ms:
            index, into_key_ms = divmod(now_ms - own.start_ms, TONE_MS + GAP_MS)
            if into_key_ms == 0:
                self.send_key(own.utterance.text[index])
            frame = SILENCE
        self.send_audio(self.codec.encode(frame))

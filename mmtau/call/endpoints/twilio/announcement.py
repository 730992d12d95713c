"""Makes the audio of what TwiML has Twilio say before the stream is connected."""

from mmtau.audio.streaming.codec import Codec
from mmtau.audio.streaming.frames import FRAME_MS, SILENCE, to_frames
from mmtau.call.endpoints.twilio.twiml import Pause, Say
from mmtau.call.live.call import LiveCall


async def queue_announcement(call: LiveCall, announcement: tuple[Say | Pause, ...]) -> None:
    """Queues it as the agent's audio, in the voice that mmtau gives to agents."""
    codec = Codec()
    for number, verb in enumerate(announcement):
        if isinstance(verb, Pause):
            call.agent.add(codec.encode(SILENCE) * (verb.seconds * 1000 // FRAME_MS))
            continue
        clip = await call.clock.offload(call.speech.synthesize("agent", verb.text))
        item = f"announcement {number}"
        call.agent.add(b"".join(codec.encode(frame) for frame in to_frames(clip)), item)
        call.agent.set_words(item, verb.text)

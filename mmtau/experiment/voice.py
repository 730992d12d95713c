"""One conversation's way through speech."""

import hashlib
from dataclasses import dataclass, field

from mmtau.audio.channel import Channel
from mmtau.audio.speech import Speech
from mmtau.personas.persona import Persona
from mmtau.records import Turn
from mmtau.seeds import derive_seed


@dataclass
class VoiceLine:
    speech: Speech
    channel: Channel
    persona: Persona
    two_way: bool
    seed: int
    recordings: dict[str, bytes] = field(default_factory=dict)
    """By their paths in the run. A path is a hash, so equal audio is stored once."""

    async def carry(self, turn: Turn, index: int) -> Turn:
        from_caller = turn.speaker == "caller"
        sent = await self.speech.transmit(
            turn.said,
            self.channel if from_caller or self.two_way else None,
            seed=derive_seed(self.seed, index),
            speaker=turn.speaker,
            voice=self.persona.voice if from_caller else None,
            rate=self.persona.rate if from_caller else 1.0,
        )
        timings = {"tts": sent.tts_seconds, "asr": sent.asr_seconds}
        return turn.model_copy(
            update={
                "heard": sent.heard,
                "audio": self._keep(sent.audio) if sent.audio else None,
                "audio_seconds": sent.seconds,
                "latency": turn.latency.model_copy(update=timings),
            }
        )

    def _keep(self, audio: bytes) -> str:
        digest = hashlib.sha256(audio).hexdigest()
        path = f"audio/{digest[:2]}/{digest[2:24]}.flac"
        self.recordings[path] = audio
        return path

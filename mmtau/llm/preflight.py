"""The request that checks a model before a run."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass

from mmtau.llm.replies import Message, ToolDescription, audio_part

_QUESTION = "Say OK."


@dataclass(frozen=True)
class CheckRequest:
    """A short request that has the same prompt and tools as the model's real requests.

    If the provider would refuse the real requests, it refuses this one before the run starts.
    """

    opening: Sequence[Message] = ({"role": "system", "content": "Answer briefly."},)
    tools: Sequence[ToolDescription] = ()

    def messages(self, *, with_audio: bool) -> list[Message]:
        """The messages to send: `opening`, followed by a trivial question."""
        content: str | list[Message] = _QUESTION
        if with_audio:
            content = [{"type": "text", "text": _QUESTION}, audio_part(_silence())]
        return [*self.opening, {"role": "user", "content": content}]

    @property
    def size(self) -> int:
        """The approximate length of the request, in characters."""
        return len(str(self.opening)) + sum(len(tool.description) for tool in self.tools)


def _silence() -> bytes:
    """Half a second of silence, as 16-bit mono WAV at 16 kHz."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setnchannels(1)
        sound.setsampwidth(2)
        sound.setframerate(16_000)
        sound.writeframes(bytes(16_000))
    return file.getvalue()

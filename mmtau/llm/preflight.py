"""The request that checks a model before a run."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass

from mmtau.llm.replies import Message, ToolDescription, audio_part

_QUESTION = "Say OK."


@dataclass(frozen=True)
class CheckRequest:
    """A short request that starts like a role's real ones, with the same prompt and tools.

    If the provider would refuse the real requests, it refuses this one before the run starts.
    """

    opening: Sequence[Message] = ({"role": "system", "content": "Answer briefly."},)
    tools: Sequence[ToolDescription] = ()

    def messages(self, *, with_audio: bool) -> list[Message]:
        """The opening, and then a trivial question."""
        content: str | list[Message] = _QUESTION
        if with_audio:
            content = [{"type": "text", "text": _QUESTION}, audio_part(_silence())]
        return [*self.opening, {"role": "user", "content": content}]

    @property
    def size(self) -> int:
        """Roughly how many characters it has."""
        return len(str(self.opening)) + sum(len(tool.description) for tool in self.tools)


def _silence() -> bytes:
    """Half a second of silence, as 16-bit mono WAV at 16 kHz."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    return file.getvalue()

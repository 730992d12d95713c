"""The request that checks a model before a run."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass

from mmtau.llm.replies import Message, Offered, audio_part

_QUESTION = "Say OK."


@dataclass(frozen=True)
class TrialRequest:
    """How a role's real requests begin, so that the check is refused if they would be."""

    opening: Sequence[Message] = ({"role": "system", "content": "Answer briefly."},)
    tools: Sequence[Offered] = ()

    def messages(self, *, with_audio: bool) -> list[Message]:
        spoken = [{"type": "text", "text": _QUESTION}, audio_part(_silence())]
        return [*self.opening, {"role": "user", "content": spoken if with_audio else _QUESTION}]

    @property
    def size(self) -> int:
        """In characters."""
        return len(str(self.opening)) + sum(len(tool.description) for tool in self.tools)


def _silence() -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000))
    return file.getvalue()

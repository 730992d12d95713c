"""Hosted speech models, with the same retries, limits and errors as chat models."""

import asyncio
from typing import Any

from mmtau.llm import library
from mmtau.llm.failures import Failure
from mmtau.llm.model import Model


class SpeechModel(Model):
    """Each call also gives the seconds that its successful attempt took."""

    _answered = False

    async def speak(self, text: str, voice: str, rate: float) -> tuple[bytes, float]:
        """An audio file, in the format that the provider or `params` choose."""
        pace = {} if rate == 1 else {"speed": rate}
        response, seconds = await self._call({"input": text, "voice": voice} | pace)
        return response.content, seconds

    async def transcribe(self, wav: bytes) -> tuple[str, float]:
        request = {"file": ("turn.wav", wav, "audio/wav"), "language": "en"}
        response, seconds = await self._call(request)
        return response.text, seconds

    async def _call(self, request: dict[str, Any]) -> Any:
        # The first use imports litellm, which takes seconds.
        connection = await asyncio.to_thread(lambda: self._connection)
        wished = connection | request | self.settings.params
        # Until it has answered once, a refusal can only be a wrong setting.
        checking = not self._answered
        answer = await self._persist({k: v for k, v in wished.items() if v is not None}, checking)
        if isinstance(answer, Failure):
            raise self._error(answer, checking)
        self._answered = True
        return answer

    async def _send(self, request: dict[str, Any]) -> Any:
        litellm, session = library.load_litellm(), await library.session()
        if "file" in request:
            response = await litellm.atranscription(**request, shared_session=session)
            return None if response.text is None else response
        response = await litellm.aspeech(**request, shared_session=session)
        return response if response.content else None

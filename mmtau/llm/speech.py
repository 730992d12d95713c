"""Hosted speech models, with the same retries, limits and errors as chat models."""

import asyncio
import time
from typing import Any

from mmtau.llm import library, throttle
from mmtau.llm.failures import Failure, Kind, diagnose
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

    async def _attempt(self, request: dict[str, Any]) -> Any:
        settings, litellm = self.settings, library.load_litellm()
        send, answer = (
            (litellm.atranscription, "text") if "file" in request else (litellm.aspeech, "content")
        )
        limit = throttle.throttle_of((settings.model, settings.api_base, settings.api_key_env))
        if settings.max_concurrency:
            limit.cap(settings.max_concurrency)
        async with limit.slot():
            started = time.perf_counter()
            try:
                response = await asyncio.wait_for(send(**request), settings.timeout)
            except TimeoutError:
                return Failure(Kind.PASSING, f"no answer within {settings.timeout:g} s")
            except Exception as error:  # noqa: BLE001 - litellm lets all kinds through.
                failure = diagnose(error)
                if failure.kind is Kind.RATE_LIMIT:
                    limit.narrow()
                return failure
            limit.widen()
        if getattr(response, answer, None) in (None, b""):
            return Failure(Kind.PASSING, "the server sent no reply")
        return response, time.perf_counter() - started

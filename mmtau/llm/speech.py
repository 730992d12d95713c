"""Hosted speech models, with the same retries, limits and errors as chat models."""

import asyncio
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mmtau.errors import InputError
from mmtau.llm import library
from mmtau.llm.failures import Failure
from mmtau.llm.model import Model
from mmtau.records import Usage

ContentT = TypeVar("ContentT", str, bytes)


@dataclass(frozen=True)
class SpeechReply(Generic[ContentT]):
    content: ContentT
    latency: float
    """The seconds that the successful attempt took."""
    token_cost: float | None
    """US dollars by litellm's count, for a model that is billed by the token."""


class SpeechModel(Model):
    """A hosted synthesiser or recogniser, and the price of its requests."""

    _answered = False

    async def speak(self, text: str, voice: str, rate: float) -> SpeechReply[bytes]:
        """An audio file, in the format that the provider or `params` choose."""
        self._refuse_ignored_address()
        pace = {} if rate == 1 else {"speed": rate}
        response, seconds = await self._call({"input": text, "voice": voice} | pace)
        return SpeechReply(response.content, seconds, _litellm_cost(response))

    async def transcribe(self, wav: bytes) -> SpeechReply[str]:
        request = {"file": ("turn.wav", wav, "audio/wav"), "language": "en"}
        response, seconds = await self._call(request)
        return SpeechReply(response.text, seconds, _litellm_cost(response))

    def synthesis_usage(self, reply: SpeechReply[bytes], text: str, seconds: float) -> Usage:
        """One request that turned `text` into that many seconds of audio."""
        listed = library.listing(self.settings)
        if own := self.settings.price:
            return Usage(calls=1, cost=(len(text) * own.input + seconds * own.output) / 1e6)
        if per_character := listed.get("input_cost_per_character"):
            return Usage(calls=1, cost=len(text) * per_character)
        if per_second := listed.get("output_cost_per_second"):
            return Usage(calls=1, cost=seconds * per_second)
        return Usage(calls=1, cost=reply.token_cost)

    def transcription_usage(self, reply: SpeechReply[str], seconds: float) -> Usage:
        """One request that transcribed that many seconds of audio."""
        if own := self.settings.price:
            cost = (seconds * own.input + len(reply.content) * own.output) / 1e6
            return Usage(calls=1, cost=cost)
        if per_second := library.listing(self.settings).get("input_cost_per_second"):
            return Usage(calls=1, cost=seconds * per_second)
        return Usage(calls=1, cost=reply.token_cost)

    def _refuse_ignored_address(self) -> None:
        """litellm drops `api_base` for Gemini's voices, and would send the key to Google."""
        settings = self.settings
        if not settings.api_base:
            return
        named = settings.params.get("custom_llm_provider")
        provider = str(named or settings.model.partition("/")[0])
        on_vertex = provider.startswith("vertex_ai") or "/" not in settings.model
        if provider == "gemini" or (on_vertex and "gemini" in settings.model):
            raise InputError(
                f"{self.role}: litellm ignores api_base for {settings.model}, so the request and "
                "its key would go to Google; remove api_base, or name the gateway's model as "
                "openai/NAME"
            )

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


def _litellm_cost(response: Any) -> float | None:
    # litellm says 0 of many models whose price it doesn't know.
    return getattr(response, "_hidden_params", {}).get("response_cost") or None

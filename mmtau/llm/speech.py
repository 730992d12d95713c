"""Hosted speech models, with the same retries, limits and errors as chat models."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

from mmtau.errors import InputError
from mmtau.llm import litellm_adapter
from mmtau.llm.failures.explanations import error_for
from mmtau.llm.failures.failure import Failure
from mmtau.llm.retries import NO_REPLY, Success, send_with_retries
from mmtau.llm.settings import ModelSettings
from mmtau.records import Usage

ContentT = TypeVar("ContentT", str, bytes)


@dataclass(frozen=True)
class SpeechReply(Generic[ContentT]):
    """The result of one request: an audio file, or a transcript."""

    content: ContentT
    latency: float
    """The seconds that the successful attempt took."""
    token_cost: float | None
    """The cost in US dollars that litellm reports, for a model that is billed by the token."""


class SpeechModel:
    """A hosted synthesiser or recogniser, and the price of its requests."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self.settings = settings
        self.role = role
        self._has_answered = False

    async def speak(self, text: str, voice: str, rate: float) -> SpeechReply[bytes]:
        """Synthesises an audio file, in the format that the provider or `params` choose."""
        self._refuse_ignored_address()
        content: dict[str, Any] = {"input": text, "voice": voice}
        if rate != 1:
            content["speed"] = rate
        response, seconds = await self._request(_send_speech, content)
        return SpeechReply(response.content, seconds, _litellm_cost(response))

    async def transcribe(
        self, wav: bytes, prompt: str = "", language: str | None = "en"
    ) -> SpeechReply[str]:
        """Transcribes speech. `prompt` lists words that the model should expect.

        `language` is an ISO 639-1 code, or None to leave the model to detect it.
        """
        content: dict[str, Any] = {"file": ("turn.wav", wav, "audio/wav"), "language": language}
        if language is None and self.settings.model.startswith("deepgram/"):
            content["detect_language"] = True  # It would assume English.
        if prompt:
            content["prompt"] = prompt
        response, seconds = await self._request(_send_transcription, content)
        return SpeechReply(response.text, seconds, _litellm_cost(response))

    def synthesis_usage(self, reply: SpeechReply[bytes], text: str, seconds: float) -> Usage:
        """The usage of one request that turned `text` into that many seconds of audio."""
        listed = litellm_adapter.model_info(self.settings)
        if price := self.settings.price:
            return Usage(calls=1, cost=(len(text) * price.input + seconds * price.output) / 1e6)
        if per_character := listed.get("input_cost_per_character"):
            return Usage(calls=1, cost=len(text) * per_character)
        if per_second := listed.get("output_cost_per_second"):
            return Usage(calls=1, cost=seconds * per_second)
        return Usage(calls=1, cost=reply.token_cost)

    def transcription_usage(self, reply: SpeechReply[str], seconds: float) -> Usage:
        """The usage of one request that transcribed that many seconds of audio."""
        if price := self.settings.price:
            cost = (seconds * price.input + len(reply.content) * price.output) / 1e6
            return Usage(calls=1, cost=cost)
        if per_second := litellm_adapter.model_info(self.settings).get("input_cost_per_second"):
            return Usage(calls=1, cost=seconds * per_second)
        return Usage(calls=1, cost=reply.token_cost)

    def _refuse_ignored_address(self) -> None:
        """Raises `InputError` if `api_base` is set for a Gemini voice.

        litellm ignores `api_base` for these models, and would send the key to Google instead.
        """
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

    @cached_property
    def _connection(self) -> dict[str, Any]:
        return litellm_adapter.connection_arguments(self.settings, self.role)

    async def _request(
        self, send: Callable[[dict[str, Any]], Awaitable[Any]], content: dict[str, Any]
    ) -> Success:
        # Run in a thread, because the first use imports litellm, which takes seconds.
        connection = await asyncio.to_thread(lambda: self._connection)
        merged = connection | content | self.settings.params
        arguments = {name: value for name, value in merged.items() if value is not None}
        # Until the model has answered once, treat a refusal as a wrong setting.
        checking = not self._has_answered
        outcome = await send_with_retries(
            partial(send, arguments), self.settings, checking=checking
        )
        if isinstance(outcome, Failure):
            raise error_for(outcome, self.settings, self.role, checking=checking)
        self._has_answered = True
        return outcome


def takes_prompt(settings: ModelSettings) -> bool:
    """Whether litellm passes a prompt on to this recogniser. Some providers have none."""
    litellm = litellm_adapter.load_litellm()
    named = settings.params.get("custom_llm_provider")
    try:
        model, provider, *_ = litellm.get_llm_provider(settings.model, named, settings.api_base)
        sent = litellm.utils.get_optional_params_transcription(model, provider, prompt="mmtau")
    except litellm.BadRequestError:
        return False
    return "mmtau" in sent.values()


async def _send_speech(arguments: dict[str, Any]) -> Any:
    session = await litellm_adapter.shared_session()
    response = await litellm_adapter.load_litellm().aspeech(**arguments, shared_session=session)
    return response if response.content else NO_REPLY


async def _send_transcription(arguments: dict[str, Any]) -> Any:
    session = await litellm_adapter.shared_session()
    litellm = litellm_adapter.load_litellm()
    response = await litellm.atranscription(**arguments, shared_session=session)
    return NO_REPLY if response.text is None else response


def _litellm_cost(response: Any) -> float | None:
    # Treat a cost of 0 as unknown, because litellm reports 0 for many models it has no price for.
    return getattr(response, "_hidden_params", {}).get("response_cost") or None

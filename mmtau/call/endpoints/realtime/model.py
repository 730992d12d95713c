"""A realtime model as a run knows it: its settings, address and prices."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from typing import Any, TypeVar

from mmtau.call.endpoints.realtime.address import key_header, socket_url
from mmtau.call.endpoints.realtime.connection import Connection
from mmtau.call.endpoints.realtime.failures import ServiceError, final_error
from mmtau.call.endpoints.realtime.pricing import Prices, Tokens
from mmtau.call.endpoints.realtime.session_settings import SessionSettings
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.llm.retries import wait_before_retry
from mmtau.records import Condition

T = TypeVar("T")

# The speech in one exchange of a typical call. These are assumptions.
_CALLER_SECONDS, _CALLER_TOKENS_A_SECOND = 6, 10
_AGENT_SECONDS, _AGENT_TOKENS_A_SECOND = 12, 20


class RealtimeModel:
    """Opens sessions with one model. `name` is what follows `realtime:`."""

    role = "agent"

    def __init__(self, name: str, settings: ModelSettings, own_prompt: str | None = None) -> None:
        self.name, self.settings, self.own_prompt = name, settings, own_prompt
        self.session_settings = SessionSettings(settings.params, f"{settings.model}: params")
        self._url = socket_url(settings, name)
        self._has_voice = self._needs_transcription = False

    def prepare_for(self, condition: Condition) -> None:
        """Notes what the run will be billed for."""
        if condition.modality == "voice":
            self._has_voice = True
            self._needs_transcription |= condition.injection == "dynamic"

    @cached_property
    def prices(self) -> Prices:
        """The first use takes seconds, to import litellm."""
        return Prices(self.name, self.settings.price)

    def transcription_prices(self, *, is_needed: bool) -> Prices | None:
        """None if the caller's audio isn't transcribed. Dynamic injection needs it to be."""
        transcription = self.session_settings.transcription(is_needed=is_needed)
        return Prices(str(transcription["model"])) if transcription else None

    def price(self, prompt_tokens: int, completion_tokens: int = 0) -> float | None:
        """The cost of these text tokens with nothing cached, or None if it isn't known."""
        return self.prices.of_tokens(
            Tokens(text_input=prompt_tokens, text_output=completion_tokens)
        )

    def typical_audio_cost(
        self, exchanges: float, responses: float, *, needs_transcription: bool
    ) -> float | None:
        """What audio adds to the cost of a call of this length, or None if it isn't known."""
        of_caller = exchanges * _CALLER_SECONDS * _CALLER_TOKENS_A_SECOND
        of_agent = exchanges * _AGENT_SECONDS * _AGENT_TOKENS_A_SECOND
        # Each response reads all the audio so far, which is half of the call's on average.
        read = responses * (of_caller + of_agent) / 2
        cost = self.prices.of_tokens(Tokens(audio_input=read, audio_output=of_agent))
        transcription = self.transcription_prices(is_needed=needs_transcription)
        extra = transcription.of_seconds(exchanges * _CALLER_SECONDS) if transcription else 0
        return None if cost is None or extra is None else cost + extra

    def require_prices(self) -> None:
        """Raises `InputError` if anything that the run would be billed for has no known price."""
        problem = f"--max-cost can't be kept: agent {self.settings.model} has no known price"
        if self.price(1, 1) is None:
            raise InputError(f"{problem}; give its `price` in a config")
        if not self._has_voice:
            return
        if self.prices.of_tokens(Tokens(audio_input=1, audio_output=1)) is None:
            raise InputError(f"{problem} for audio; give its `price` audio_input and audio_output")
        transcription = self.transcription_prices(is_needed=self._needs_transcription)
        if transcription and transcription.of_seconds(1) is None:
            raise InputError(f"{problem} for its transcription; name another model for that")

    async def check(self) -> None:
        """Opens a session before a run, and raises `InputError` if a setting is wrong."""
        session = self.session_settings.for_text("Answer briefly.", ())
        connection = await self.with_retries(partial(self.connect, session), checking=True)
        await connection.close()

    async def connect(self, session: dict[str, Any]) -> Connection:
        """Makes one attempt to open a session with these settings."""
        return await Connection.open(self._url, key_header(self.settings), session)

    async def with_retries(self, attempt: Callable[[], Awaitable[T]], *, checking: bool) -> T:
        """Repeats `attempt` while its `ServiceError` is temporary, as for any model's request."""
        failures = 0
        while True:
            try:
                return await attempt()
            except ServiceError as error:
                failures += 1
                wait = wait_before_retry(error.failure, failures, self.settings, checking=checking)
                if wait is None:
                    raise final_error(error, self.settings, checking=checking) from None
            await asyncio.sleep(wait)

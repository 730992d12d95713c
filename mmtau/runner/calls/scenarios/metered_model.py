"""A model that keeps within `--max-cost` request by request, so that retries count too."""

import asyncio
from collections.abc import Sequence
from typing import Any

from mmtau.errors import InputError
from mmtau.judges.llm.transcript import tokens
from mmtau.llm import Message, Model, ModelSettings, Reply
from mmtau.llm.providers import TOKEN_LIMITS, output_limit
from mmtau.records import Usage

_REPLY_TOKENS = 600
_SCHEMA_TOKENS = 200


class OverBudgetError(Exception):
    """The request wasn't sent, since it could take the cost past the limit."""


class MeteredModel(Model):
    """Adds up what its requests use."""

    def __init__(self, settings: ModelSettings, role: str, max_cost: float | None) -> None:
        super().__init__(settings, role)
        if max_cost and self.price(0) is None:
            raise InputError(
                f"--max-cost can't be kept: {settings.model} has no known price; give --model a "
                "YAML file with its `model` and `price`"
            )
        self.usage = Usage()
        self._max_cost = max_cost
        self._highest_cost: float | None = None
        self._wrong_setting: InputError | None = None
        self._in_flight: list[float] = []
        self._one_finished = asyncio.Condition()

    def estimate(self, messages: Sequence[Message]) -> float | None:
        """A high estimate of a request's cost in dollars, or None if the price isn't known."""
        prompt_tokens = sum(tokens(str(message["content"])) for message in messages)
        has_limit = any(self.settings.params.get(name) for name in TOKEN_LIMITS)
        longest_reply = output_limit(self.settings) if has_limit else None
        return self.price(prompt_tokens + _SCHEMA_TOKENS, longest_reply or _REPLY_TOKENS)

    async def complete(self, messages: Sequence[Message], **options: Any) -> Reply:
        reserved = await self._reserve(self.estimate(messages) or 0)
        try:
            reply = await super().complete(messages, **options)
            cost = reply.usage.cost
            if cost is None and self._max_cost:
                cost = reserved  # The server didn't count its tokens.
            self.usage += reply.usage.model_copy(update={"cost": cost})
            self._highest_cost = max(self._highest_cost or 0, cost or 0)
            return reply
        except InputError as error:
            self._wrong_setting = error
            raise
        finally:
            self._in_flight.remove(reserved)
            async with self._one_finished:
                self._one_finished.notify_all()

    async def _reserve(self, estimate: float) -> float:
        """Waits until the request fits beside those in flight. The first goes alone."""
        async with self._one_finished:
            while True:
                if self._wrong_setting:
                    raise self._wrong_setting
                expected = max(estimate, self._highest_cost or 0)
                total = (self.usage.cost or 0) + sum(self._in_flight) + expected
                is_first = self._highest_cost is None
                fits = self._max_cost is None or total <= self._max_cost
                if fits and not (is_first and self._in_flight):
                    self._in_flight.append(expected)
                    return expected
                if not self._in_flight:
                    raise OverBudgetError
                await self._one_finished.wait()

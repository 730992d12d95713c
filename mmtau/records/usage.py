"""The number of requests, the tokens and the cost of using a model."""

from pydantic import BaseModel

NO_USAGE_REPORTED = "the agent reported no usage, so what it cost is in none of the figures"
"""The warning on a conversation whose agent may have spent money that mmtau can't see."""


class Usage(BaseModel, frozen=True):
    """Requests, tokens and dollars. The cost is None once any request had no known price."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = 0.0
    cached_tokens: int = 0
    """The part of `prompt_tokens` that the provider read from its cache."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
            cached_tokens=self.cached_tokens + other.cached_tokens,
        )

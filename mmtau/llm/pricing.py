"""Computes the cost of a request, from the user's prices or else from litellm's price list."""

from typing import Any

from mmtau.llm import litellm_adapter
from mmtau.llm.settings import ModelSettings
from mmtau.records import Usage

# The prices of a cache read and a cache write, as multiples of the input price. They are used for
# Claude models that litellm doesn't list.
_ANTHROPIC_CACHE_READ = 0.1
_ANTHROPIC_CACHE_WRITE = 1.25


def full_price(settings: ModelSettings, prompt_tokens: int, completion_tokens: int) -> float | None:
    """The cost of these tokens in US dollars with nothing cached, or None if it isn't known."""
    if price := settings.price:
        return (prompt_tokens * price.input + completion_tokens * price.output) / 1e6
    listed = litellm_adapter.model_info(settings)
    input_price = listed.get("input_cost_per_token")
    if not input_price:
        return None
    output_price = listed.get("output_cost_per_token") or 0
    return float(prompt_tokens * input_price + completion_tokens * output_price)


def usage_of(response: Any, settings: ModelSettings) -> Usage:
    """The tokens and the cost of one of litellm's responses."""
    counted = getattr(response, "usage", None)
    prompt = getattr(counted, "prompt_tokens", 0) or 0
    completion = getattr(counted, "completion_tokens", 0) or 0
    details = getattr(counted, "prompt_tokens_details", None)
    cache_reads = min(getattr(details, "cached_tokens", 0) or 0, prompt)
    cache_writes = min(getattr(details, "cache_creation_tokens", 0) or 0, prompt - cache_reads)

    # Treat a cost of 0 as unknown, because litellm reports 0 for many models it has no price for.
    cost = response._hidden_params.get("response_cost") or None
    price = settings.price
    if price and prompt + completion > 0:
        read_factor, write_factor = _cache_factors(settings)
        read_price = _given_or(price.cached_input, price.input * read_factor)
        write_price = _given_or(price.cache_write, price.input * write_factor)
        cost = (
            (prompt - cache_reads - cache_writes) * price.input
            + cache_reads * read_price
            + cache_writes * write_price
            + completion * price.output
        ) / 1e6
    return Usage(
        calls=1,
        prompt_tokens=prompt,
        cached_tokens=cache_reads,
        completion_tokens=completion,
        cost=cost,
    )


def _cache_factors(settings: ModelSettings) -> tuple[float, float]:
    """What a cache read and a cache write cost, as multiples of the input price."""
    listed = litellm_adapter.model_info(settings)
    if input_price := listed.get("input_cost_per_token"):
        read_price = listed.get("cache_read_input_token_cost") or input_price
        write_price = listed.get("cache_creation_input_token_cost") or input_price
        return read_price / input_price, write_price / input_price
    if settings.model.startswith("anthropic/") or "claude" in settings.model.lower():
        return _ANTHROPIC_CACHE_READ, _ANTHROPIC_CACHE_WRITE
    return 1.0, 1.0


def _given_or(given: float | None, default: float) -> float:
    return default if given is None else given

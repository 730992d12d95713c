"""The default parameters that each provider needs, and warnings about a choice of model."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from mmtau.llm import litellm_adapter
from mmtau.llm.replies import Message
from mmtau.llm.settings import ModelSettings

CACHE_POINTS = "cache_control_injection_points"
"""The litellm parameter that says where Anthropic's `cache_control` marks go."""

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
"""The parameters that limit the length of a reply."""

OLLAMA_CONTEXT = 32_768
"""The context size to ask Ollama for, in tokens.

Ollama's default can be 4,096, which is too small for a policy and its tools.
"""

_OLLAMA = ("ollama", "ollama_chat")
_HOSTS_OF_CLAUDE = ("azure_ai", "bedrock", "openrouter", "vertex_ai")
"""The providers other than Anthropic that serve Claude models."""
_GEMINI_3_OR_LATER = re.compile(r"gemini-([3-9]|\d\d\b|[a-z-]+-latest)", re.IGNORECASE)
"""Matches gemini-3 and up, and aliases such as gemini-flash-latest."""
_RETIREMENT_NOTICE = timedelta(days=60)


def default_params(settings: ModelSettings, *, in_conversation: bool) -> dict[str, Any]:
    """The parameters that are sent unless the user's `params` replace them.

    `in_conversation` is True if the next request will repeat these messages, which makes them
    worth caching.
    """
    params: dict[str, Any] = {}
    # Gemini 3 and later keep their default temperature, because a low one can make them loop.
    if not _GEMINI_3_OR_LATER.search(settings.model):
        params["temperature"] = 0
    if litellm_adapter.provider_of(settings) in _OLLAMA:
        params["num_ctx"] = OLLAMA_CONTEXT
    if _caches_only_on_request(settings):
        params[CACHE_POINTS] = [{"location": "message", "role": "system"}]
        # Writing to the cache costs extra, so a question that is asked once isn't cached.
        if in_conversation:
            params[CACHE_POINTS].append({"location": "message", "index": -1})
    return params


def with_cached_prefix(prefix: Sequence[str], rest: str) -> Message:
    """A user's message, marked for caching up to `rest`.

    Each text in `prefix` is a block of its own, because Claude finds an earlier request's shorter
    prefix only if that ends where a block does.
    """
    blocks: list[dict[str, Any]] = [{"type": "text", "text": text} for text in (*prefix, rest)]
    blocks[-2]["cache_control"] = {"type": "ephemeral"}
    return {"role": "user", "content": blocks}


def without_cache_marks(message: Message) -> Message:
    """Turns a message from `with_cached_prefix` into plain text, which every server accepts."""
    content = message.get("content")
    if isinstance(content, list) and any("cache_control" in block for block in content):
        return message | {"content": "".join(block["text"] for block in content)}
    return message


def output_limit(settings: ModelSettings) -> int | None:
    """The most tokens that a reply can have, or None if it isn't known."""
    for name in TOKEN_LIMITS:
        limit = settings.params.get(name)
        if isinstance(limit, int) and limit > 0:
            return limit
    return litellm_adapter.model_info(settings).get("max_output_tokens")


def context_size(settings: ModelSettings) -> int | None:
    """The maximum number of prompt tokens that the model accepts, or None if it isn't known."""
    if litellm_adapter.provider_of(settings) in _OLLAMA:
        size = settings.params.get("num_ctx", OLLAMA_CONTEXT)
        return size if isinstance(size, int) else None
    return litellm_adapter.model_info(settings).get("max_input_tokens")


def setting_warnings(settings: ModelSettings, *, has_tools: bool) -> list[str]:
    """Warnings about settings that work but may distort the results.

    Each is the rest of a sentence that begins with the model's name.
    """
    warnings = []
    if has_tools and litellm_adapter.provider_of(settings) == "ollama":
        name = settings.model.removeprefix("ollama/")
        warnings.append(
            f"only imitates tool calls, by asking for JSON; use ollama_chat/{name} for real ones"
        )
    temperature = settings.params.get("temperature")
    is_low = isinstance(temperature, int | float) and temperature < 1
    if is_low and _GEMINI_3_OR_LATER.search(settings.model):
        warnings.append("may loop at a temperature below 1; leave 'temperature' out of params")
    return warnings


def retirement(settings: ModelSettings, today: date | None = None) -> str | None:
    """A warning if litellm lists the model as retired, or as retiring within 60 days."""
    today = today or date.today()
    try:
        last_day = date.fromisoformat(
            litellm_adapter.model_info(settings).get("deprecation_date") or ""
        )
    except ValueError:
        return None
    if last_day <= today:
        return f"was retired on {last_day}, according to litellm"
    if last_day <= today + _RETIREMENT_NOTICE:
        return f"will be retired on {last_day}, according to litellm"
    return None


def _caches_only_on_request(settings: ModelSettings) -> bool:
    """Whether the provider caches only prompts that are marked for caching, as with Claude."""
    provider = litellm_adapter.provider_of(settings)
    if provider == "anthropic":
        return True
    is_claude = provider in _HOSTS_OF_CLAUDE and "claude" in settings.model.lower()
    return (
        is_claude
        and litellm_adapter.model_info(settings).get("supports_prompt_caching") is not False
    )

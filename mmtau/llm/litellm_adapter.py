"""Loads litellm, builds its connection arguments, and looks up what it knows about a model."""

import asyncio
import logging
import os
import re
import warnings
from collections.abc import AsyncIterator
from functools import cache
from typing import Any

from mmtau.errors import InputError
from mmtau.llm.settings import ModelSettings
from mmtau.redaction import register_secret, register_secrets_in

_NO_KEY = "none"
"""A placeholder API key. Client libraries require a key even if the server doesn't."""

_sessions: dict[asyncio.AbstractEventLoop, tuple[Any, AsyncIterator[Any]]] = {}
"""Each event loop's HTTP session, with the generator that keeps it open."""


@cache
def load_litellm() -> Any:
    """Imports litellm, and stops it from downloading data and from printing."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    if "LITELLM_LOG" not in os.environ:
        logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Pydantic serializer warnings", UserWarning)
    warnings.filterwarnings("ignore", ".* using the `ReadOnly` qualifier", UserWarning)
    return litellm


async def shared_session() -> Any:
    """The HTTP session for all requests in this event loop. It closes when the loop does.

    Without it, litellm would open its own sessions and never close them.
    """
    loop = asyncio.get_running_loop()
    if loop not in _sessions:
        keeper = _keep_session(loop)
        _sessions[loop] = await anext(keeper), keeper
    return _sessions[loop][0]


def read_key(variable: str, role: str) -> str:
    """Reads a key from an environment variable, and registers it for redaction."""
    key = os.environ.get(variable, "").strip()
    if not key:
        raise InputError(f"{role}: api_key_env names {variable}, which isn't set")
    register_secret(key)
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{role}: the key in {variable} has a character that no key can have")
    return key


def connection_arguments(settings: ModelSettings, role: str) -> dict[str, Any]:
    """The litellm arguments for connecting to this model. They turn litellm's own retries off."""
    register_secrets_in(settings.params)
    if settings.api_base and settings.api_base.lower().startswith("ws"):
        raise InputError(f"{role}: its api_base should begin with http:// or https://")
    provider = provider_of(settings)
    if provider is None:
        example = f"openai/{settings.model}" if settings.api_base else "openai/gpt-5.4"
        raise InputError(
            f"{role}: unknown model '{settings.model}'; name its provider first, as in {example}"
        )
    arguments = {"model": settings.model, "timeout": settings.timeout, "max_retries": 0}
    if settings.api_base:
        arguments["api_base"] = settings.api_base
    if settings.api_key_env:
        arguments["api_key"] = read_key(settings.api_key_env, role)
    # Azure gets no placeholder key, because that would prevent its keyless sign-in.
    elif settings.api_base and provider != "azure":
        variables = missing_key_variables(settings)
        if variables and not any(os.environ.get(name) for name in variables):
            arguments["api_key"] = _NO_KEY
    return arguments


def provider_of(settings: ModelSettings) -> str | None:
    """litellm's name for the model's provider, or None if litellm doesn't recognise the model."""
    litellm = load_litellm()
    named = settings.params.get("custom_llm_provider")
    try:
        return str(litellm.get_llm_provider(settings.model, named, settings.api_base)[1])
    except litellm.BadRequestError:
        return None


def uses_responses_api(settings: ModelSettings, request: dict[str, Any]) -> bool:
    """Whether litellm will send this chat request to a Responses API, which has no `seed`."""
    provider = str(provider_of(settings))
    route, _ = load_litellm().main.responses_api_bridge_check(
        model=settings.model.removeprefix(f"{provider}/"),
        custom_llm_provider=provider,
        tools=request.get("tools"),
        reasoning_effort=request.get("reasoning_effort"),
        api_base=settings.api_base,
    )
    return bool(route.get("mode") == "responses")


def missing_key_variables(settings: ModelSettings) -> list[str]:
    """The environment variables that litellm expects the key in, or [] if it found a key."""
    missing = load_litellm().validate_environment(settings.model)["missing_keys"]
    return [name for name in missing if name.endswith("_API_KEY")]


def present_key_variables(settings: ModelSettings) -> list[str]:
    """The variables in the environment that look like this provider's key."""
    provider = str(provider_of(settings)).upper()
    return [name for name in os.environ if name.startswith(provider) and name.endswith("_API_KEY")]


def model_info(settings: ModelSettings) -> dict[str, Any]:
    """The model's entry in litellm's bundled list of prices and sizes; empty if it has none."""
    listed = load_litellm().model_cost
    # Remove the name of the provider's API: "bedrock/converse/NAME" is listed as "bedrock/NAME".
    model = re.sub(r"/(responses|converse|invoke)/", "/", settings.model)
    provider, _, name = model.partition("/")
    if listed.get(model):
        return dict(listed[model])
    # Many models are listed without a provider prefix. Use such an entry only if it belongs to
    # the same provider.
    entry = listed.get(name, {})
    is_same_provider = str(entry.get("litellm_provider")).startswith(provider)
    return dict(entry) if is_same_provider else {}


async def _keep_session(loop: asyncio.AbstractEventLoop) -> AsyncIterator[Any]:
    """Yields a session, and closes it when the event loop ends.

    This is an async generator because asyncio closes async generators when a loop shuts down, and
    offers no other shutdown hook.
    """
    import aiohttp

    connector = aiohttp.TCPConnector(limit=0, ttl_dns_cache=300)
    async with aiohttp.ClientSession(
        connector=connector, cookie_jar=aiohttp.DummyCookieJar()
    ) as session:
        try:
            yield session
        finally:
            del _sessions[loop]

"""The settings of a model in a config: its name, address, key, parameters and price."""

import re
from typing import Annotated

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
)

from mmtau.inputs.settings import Settings, Words
from mmtau.redaction import redact

_NOT_PARAMS = {
    "model": "set 'model' beside params",
    "api_base": "set 'api_base' beside params",
    "base_url": "set 'api_base' beside params",
    "timeout": "set 'timeout' beside params",
    "max_retries": "set 'retries' beside params",
    "num_retries": "set 'retries' beside params",
    "messages": "mmtau writes the messages",
    "tools": "the domain has the tools",
    "stream": "replies are read whole",
}
"""Keys that are refused in `params`, each with what to tell the user."""
_NUMBERS = ("temperature", "top_p", "top_k", "max_tokens", "max_completion_tokens", "seed")
"""Parameters that must be numbers.

They are checked here because a provider would refuse a string, and the run would then continue
without the parameter.
"""


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", url, re.IGNORECASE):
        raise ValueError("should be an address that begins with http:// or https://")
    return url


def _address_or_socket(url: str) -> str:
    return url if re.fullmatch(r"wss?://[^\s/]+\S*", url, re.IGNORECASE) else _address(url)


def _variable_name(name: str) -> str:
    # The value isn't shown, because the usual mistake is to paste the key itself.
    if not re.fullmatch(r"[A-Za-z_]\w*", name) or redact(name) != name:
        raise ValueError("should be the name of an environment variable, not the key itself")
    return name


Address = Annotated[Words, AfterValidator(_address)]
ModelAddress = Annotated[Words, AfterValidator(_address_or_socket)]
"""The address of a model's server. That of a realtime model may begin with ws:// or wss://."""
VariableName = Annotated[Words, AfterValidator(_variable_name)]


class Price(Settings):
    """A model's price, in US dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None
    """The price of tokens read from a cache. Defaults to `input` with the provider's discount."""
    cache_write: NonNegativeFloat | None = None
    """The price of tokens written to a cache. Defaults to `input` with the provider's surcharge."""
    audio_input: NonNegativeFloat | None = None
    """The price of the audio tokens that a realtime model reads. `input` is then that of text."""
    audio_output: NonNegativeFloat | None = None
    cached_audio_input: NonNegativeFloat | None = None

    @model_serializer(mode="wrap")
    def _without_unset(self, serialize: SerializerFunctionWrapHandler) -> dict[str, float]:
        return {name: value for name, value in serialize(self).items() if value is not None}


class ModelSettings(Settings):
    """Which model to use in one role, such as the agent, and how to send it requests."""

    model: Words
    """A litellm name, such as `openai/gpt-5.4`."""
    api_base: ModelAddress | None = None
    api_key_env: VariableName | None = None
    """The environment variable that holds the key, if not the provider's usual one."""
    params: dict[str, JsonValue] = Field(default_factory=dict)
    """Parameters sent with each request.

    They override mmtau's defaults, and null removes a default.
    """
    max_concurrency: PositiveInt | None = None
    timeout: PositiveFloat = 180
    """The time limit for one attempt, in seconds."""
    retries: NonNegativeInt = 10
    """How many times a failed request is retried.

    If one attempt in five fails, ten retries leave only one request in 50 million unanswered.
    """
    price: Price | None = None
    """Replaces the price in litellm's list."""
    listens: bool = False
    """Whether an agent gets the caller's audio, in place of the recogniser's words."""

    @field_validator("params")
    @classmethod
    def _only_model_parameters(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name, value in params.items():
            if name in _NUMBERS and isinstance(value, str):
                raise ValueError(f"'{name}' should be a number such as 0.7 or 4000, not '{value}'")
            if name in _NOT_PARAMS:
                raise ValueError(f"'{name}' doesn't belong here: {_NOT_PARAMS[name]}")
        return params

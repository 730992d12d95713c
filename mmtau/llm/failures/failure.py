"""One failed attempt at a request: what kind of failure it was, and what the provider said."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

_TOKEN_LIMIT = re.compile(r"max_?(completion|output|new)?_?tokens|num_predict", re.IGNORECASE)
"""The providers' names for `max_tokens`."""
_CONTEXT_SIZE = re.compile(r"(?:context length|max_model_len)\D{1,25}(\d+)")
"""Finds 8192 in "This model's maximum context length is 8192 tokens"."""


class FailureKind(Enum):
    """The causes of failure that mmtau handles differently."""

    # A setting or the account is at fault, so the run stops.
    BAD_KEY = auto()
    NO_CREDIT = auto()
    OVER_QUOTA = auto()
    BAD_CERTIFICATE = auto()
    UNKNOWN_MODEL = auto()
    NO_TOOL_SUPPORT = auto()

    # The model did reply, but the server or litellm reports its reply as an error.
    UNREADABLE_TOOL_CALL = auto()
    EMPTY_REPLY = auto()

    # This one request was refused.
    CONTEXT_TOO_LONG = auto()
    FILTERED = auto()
    REJECTED = auto()

    # Another attempt may succeed.
    RATE_LIMIT = auto()
    UNREACHABLE = auto()
    TEMPORARY = auto()


_WORTH_RETRYING = (FailureKind.RATE_LIMIT, FailureKind.UNREACHABLE, FailureKind.TEMPORARY)


@dataclass(frozen=True)
class Failure:
    """A failed attempt at a request."""

    kind: FailureKind
    cause: str
    """A one-line description for the user, with credentials removed."""
    provider_text: str = ""
    """The provider's full error text. It may contain a credential, so never show it."""
    retry_after: float | None = None
    """The seconds that the provider asked us to wait."""

    @property
    def is_worth_retrying(self) -> bool:
        return self.kind in _WORTH_RETRYING

    def first_mentioned(self, parameters: Iterable[str]) -> str | None:
        """Returns the parameter that the error text mentions first, or None if it mentions none."""
        position_of = {}
        for name in parameters:
            if mention := re.search(rf"\b{re.escape(name)}\b", self.provider_text):
                position_of[name] = mention.start()
        return min(position_of, key=lambda name: position_of[name], default=None)

    @property
    def rejects_token_limit(self) -> bool:
        """Whether this is a rejection that mentions `max_tokens`, by any of its names."""
        return self.kind is FailureKind.REJECTED and bool(_TOKEN_LIMIT.search(self.provider_text))

    @property
    def mentions_caching(self) -> bool:
        return bool(re.search(r"cache_control|cachePoint|prompt caching", self.provider_text))

    @property
    def says_token_limit_is_too_large(self) -> bool:
        return bool(re.search(r"tokens'? is too large", self.provider_text))

    @property
    def context_size(self) -> int | None:
        """The size of the model's context window in tokens, if the error text states it."""
        stated = _CONTEXT_SIZE.search(self.provider_text)
        return int(stated[1]) if stated else None

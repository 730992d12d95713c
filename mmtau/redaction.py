"""Keeps credentials out of everything that is stored, logged or shown."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from pydantic import JsonValue

MASK = "[redacted]"

_SHORTEST_SECRET = 8
"""Shorter values, such as a local server's key `none`, would mask ordinary words."""
_SHORTEST_KEY = 20
"""A password such as `postgres` could also be a word of a conversation."""

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:(?:api|access|secret|private|auth)?(?:key|token)|secret|passw(?:or)?d|passphrase"
    r"|credentials?|authorization|cookie|jwt|api_?keys)(?:_id|_\d+)?$|^(?:x_)?auth$|._pwd$"
)
_NOT_SECRET_NAME = re.compile(r"(?:cache_key|per_token|(?:^|_)(?:bos|eos|pad|stop|max)_token)$")
_ASSIGNED = r"(?:api[-_ ]?key|(?:access|auth|api|session)[-_]?token|secret(?:[-_]access)?[-_]key)"
_SHAPES = re.compile(
    "|".join(
        [
            r"(?<=://)[^\s/?#\"'<>]+(?=@)",
            r"(?<![\w-])(?:sk|gsk|xai|pplx|nvapi|csk|r8|hf|gh[pousr]|github_pat)[-_]"
            r"(?=[\w-]*[\dA-Z*])[\w*-]{16,}",
            r"\bAIza[\w-]{30,}",
            r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
            r"\bya29\.[\w.-]{20,}",
            r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
            r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*PRIVATE KEY-----)?",
        ]
    )
)
# The first group names the secret that follows it, and stays.
_NAMED = re.compile(
    "|".join(
        [
            r"([?&](?:[\w-]*(?:key|token|secret|password|signature|credential)|sig|auth|jwt|pass|pwd)=)"
            r"[^\s&#\"'<>]+",
            r"([?&]code=)[^\s&#\"'<>]{8,}",
            r"([?&][\w-]+=)(?=[\w%+/=-]*\d)[\w%+/=-]{24,}",
            r"(\bauthorization\\?[\"']?\s*[:=]\s*\\?[\"']?(?:bearer|basic|token) +)[\w.~+/=-]+",
            r"(\bbearer +)(?=[\w.~+/=-]*[\d_])[\w.~+/=-]{8,}",
            rf"({_ASSIGNED}(?: provided)?\\?[\"']?\s*[:=]\s*\\?[\"']?)[\w.~+/=*-]{{7,}}[\w=]",
        ]
    ),
    re.IGNORECASE,
)

_registered: set[str] = set()


def register_secret(value: str) -> None:
    """From now on `value` is masked wherever it appears, whatever it looks like."""
    _registered.add(value.strip())


def register_secrets_in(settings: JsonValue, *, secret: bool = False) -> None:
    """Registers each value that `redact_settings` would mask for its name."""
    if isinstance(settings, dict):
        for name, value in settings.items():
            register_secrets_in(value, secret=secret or is_secret_name(name))
    elif isinstance(settings, list):
        for value in settings:
            register_secrets_in(value, secret=secret)
    elif secret and isinstance(settings, str):
        register_secret(re.sub(r"(?i)^(bearer|basic|token) +", "", settings))


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """True of `api_key`, `X-Auth-Token` and `clientSecret`; not of `max_tokens`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower()
    return bool(_SECRET_NAME.search(words)) and not _NOT_SECRET_NAME.search(words)


def redact(text: str) -> str:
    return _redact(text, _known_secrets())


def redact_dialogue(text: str) -> str:
    """Like `redact`, but a secret such as `password` or `12345678` may as well be what was said."""
    secrets = _known_secrets()
    keys = (s for s in secrets if len(s) >= _SHORTEST_KEY or not (s.isalpha() or s.isdigit()))
    return _redact(text, keys)


def mask_keys(text: str) -> str:
    """For what was said and done, which must stay as it was unless it is certainly a key."""
    for secret in _known_secrets():
        if len(secret) >= _SHORTEST_KEY:
            text = text.replace(secret, MASK)
    return text


def redact_settings(settings: JsonValue) -> JsonValue:
    """A copy with nothing under a key-like name, and no credential inside any text."""
    secrets = _known_secrets()

    def clean(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {
                name: MASK if item and is_secret_name(name) else clean(item)
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [clean(item) for item in value]
        return _redact(value, secrets) if isinstance(value, str) else value

    return clean(settings)


def _redact(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    text = _SHAPES.sub(MASK, text)
    return _NAMED.sub(lambda found: found[found.lastindex or 0] + MASK, text)


def _known_secrets() -> list[str]:
    """The longest first, since one may contain another."""
    values = _registered | {os.environ[name].strip() for name in os.environ if is_secret_name(name)}
    return sorted((v for v in values if len(v) >= _SHORTEST_SECRET), key=len, reverse=True)

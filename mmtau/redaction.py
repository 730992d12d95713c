"""Keeps credentials out of everything that is stored, logged or shown.

A *known secret* is a value that was passed to `register_secret`, or the value of an environment
variable with a name such as `SHOP_API_KEY`. Other secrets are recognised by their format (`sk-…`)
or by a label before them (`api_key=…`).
"""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from pydantic import JsonValue

MASK = "[redacted]"

_SHORTEST_SECRET = 8
"""Known secrets shorter than this aren't masked, because a key like `none` is also a word."""
_SHORTEST_KEY = 20
"""A secret this long is masked even in speech. A shorter one, like `postgres`, may be a word."""

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:(?:api|access|secret|private|auth)?(?:key|token)|secret|passw(?:or)?d|passphrase"
    r"|credentials?|authorization|cookie|jwt|api_?keys)(?:_id|_\d+)?$|^(?:x_)?auth$|._pwd$"
)
"""A snake_case name that ends in a word for a secret, such as `shop_api_key` or `db_password_2`."""
_NOT_SECRET_NAME = re.compile(r"(?:cache_key|per_token|(?:^|_)(?:bos|eos|pad|stop|max)_token)$")
"""Model parameters that only look like secrets, such as `prompt_cache_key` and `eos_token`."""

_SECRET_SHAPES = re.compile(
    "|".join(
        [
            # The user and password in a URL.
            r"(?<=://)[^\s/?#\"'<>]+(?=@)",
            # A key with a provider's prefix, such as OpenAI's sk-.
            r"(?<![\w-])(?:sk|gsk|xai|pplx|nvapi|csk|r8|hf|gh[pousr]|github_pat)[-_]"
            r"(?=[\w-]*[\dA-Z*])[\w*-]{16,}",
            r"\bAIza[\w-]{30,}",  # A Google API key.
            r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # An AWS access key.
            r"\bya29\.[\w.-]{20,}",  # A Google OAuth token.
            r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",  # A JSON web token.
            r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*PRIVATE KEY-----)?",
        ]
    )
)
"""Secrets that can be recognised by their format alone."""

_KEY_LABEL = r"(?:api[-_ ]?key|(?:access|auth|api|session)[-_]?token|secret(?:[-_]access)?[-_]key)"
_LABELLED_SECRETS = re.compile(
    "|".join(
        [
            # In a URL's query: `?api_key=…`, `?code=…`, or any long value with a digit in it.
            r"([?&](?:[\w-]*(?:key|token|secret|password|signature|credential)|sig|auth|jwt|pass|pwd)=)"
            r"[^\s&#\"'<>]+",
            r"([?&]code=)[^\s&#\"'<>]{8,}",
            r"([?&][\w-]+=)(?=[\w%+/=-]*\d)[\w%+/=-]{24,}",
            # An Authorization header, or a bearer token without the header's name.
            r"(\bauthorization\\?[\"']?\s*[:=]\s*\\?[\"']?(?:bearer|basic|token) +)[\w.~+/=-]+",
            r"(\bbearer +)(?=[\w.~+/=-]*[\d_])[\w.~+/=-]{8,}",
            # An assignment, such as api_key="…" or "Incorrect API key provided: …".
            rf"({_KEY_LABEL}(?: provided)?\\?[\"']?\s*[:=]\s*\\?[\"']?)[\w.~+/=*-]{{7,}}[\w=]",
        ]
    ),
    re.IGNORECASE,
)
"""Secrets that are recognised by a label before them. Each pattern's one group is the label."""

_PLACEHOLDER = re.compile(r"(?:[A-Za-z_-]{1,20}[ =])?\$\{[\w.]+\}")
"""A setting such as `Bearer ${SHOP_KEY}`, which says where a secret is and holds none."""

_registered: set[str] = set()


def register_secret(value: str) -> None:
    """Registers `value` as a known secret, so that it is masked wherever it appears."""
    _registered.add(value.strip())


def register_secrets_in(settings: JsonValue, *, secret: bool = False) -> None:
    """Registers every value whose key is a secret's name, such as `api_key`, at any depth."""
    if isinstance(settings, dict):
        for name, value in settings.items():
            register_secrets_in(value, secret=secret or is_secret_name(name))
    elif isinstance(settings, list):
        for value in settings:
            register_secrets_in(value, secret=secret)
    elif secret and isinstance(settings, str) and not _is_placeholder(settings):
        register_secret(re.sub(r"(?i)^(bearer|basic|token) +", "", settings))


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether a name suggests a secret value, as `api_key` and `X-Auth-Token` do."""
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])|[-. ]", "_", name).lower()
    return bool(_SECRET_NAME.search(snake_case)) and not _NOT_SECRET_NAME.search(snake_case)


def redact(text: str) -> str:
    """Masks known secrets, and anything that looks like a secret. Use it for errors and logs."""
    return _redact(text, _known_secrets())


def redact_dialogue(text: str) -> str:
    """Like `redact`, but keeps a secret that could be ordinary speech, such as `12345678`."""
    secrets = [secret for secret in _known_secrets() if not _could_be_spoken(secret)]
    return _redact(text, secrets)


def mask_keys(text: str) -> str:
    """Masks only long, known secrets. Use it for transcripts, which must otherwise stay exact."""
    for secret in _known_secrets():
        if len(secret) >= _SHORTEST_KEY:
            text = text.replace(secret, MASK)
    return text


def redact_settings(settings: JsonValue) -> JsonValue:
    """A copy of the settings, with values under a secret's name masked and all text redacted."""
    secrets = _known_secrets()

    def clean(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {
                name: MASK if _holds_secret(name, item) else clean(item)
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [clean(item) for item in value]
        return _redact(value, secrets) if isinstance(value, str) else value

    return clean(settings)


def could_be_said(secret: str) -> bool:
    """Whether a secret could also be ordinary words of a conversation, and so must stay in one."""
    return len(secret) < _SHORTEST_SECRET or _could_be_spoken(secret)


def _holds_secret(name: str, value: JsonValue) -> bool:
    return bool(value) and is_secret_name(name) and not _is_placeholder(value)


def _is_placeholder(value: JsonValue) -> bool:
    return isinstance(value, str) and bool(_PLACEHOLDER.fullmatch(value))


def _redact(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    text = _SECRET_SHAPES.sub(MASK, text)
    return _LABELLED_SECRETS.sub(_label_and_mask, text)


def _label_and_mask(match: re.Match[str]) -> str:
    label = match[match.lastindex or 0]
    return label + MASK


def _could_be_spoken(secret: str) -> bool:
    return len(secret) < _SHORTEST_KEY and (secret.isalpha() or secret.isdigit())


def _known_secrets() -> list[str]:
    """Registered and environment secrets, longest first, since one may contain another."""
    in_environment = {os.environ[name].strip() for name in os.environ if is_secret_name(name)}
    secrets = [value for value in _registered | in_environment if len(value) >= _SHORTEST_SECRET]
    return sorted(secrets, key=len, reverse=True)

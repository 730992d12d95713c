"""What a failed model call means, read from the many ways in which providers say it."""

import re
import ssl
import time
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from mmtau.errors import OutageError
from mmtau.records import Usage
from mmtau.redaction import redact


class ModelError(Exception):
    """No answer came of a request. `usage` is what the attempts consumed all the same."""

    usage = Usage()


class UnavailableError(ModelError, OutageError):
    """Every attempt failed, or the provider turned the request away."""


class RefusedError(UnavailableError):
    """The request itself was at fault, so that sending it again won't help."""


class ContextTooLongError(RefusedError):
    """The messages don't fit the model."""


class TokenLimitError(RefusedError):
    """The limit on a reply's tokens, such as `max_tokens`, was refused or is too large."""


class UnusableReplyError(ModelError):
    """The model answered each time it was asked, but never in the form that was wanted."""


class Kind(Enum):
    KEY = auto()
    CREDIT = auto()
    QUOTA = auto()
    CERTIFICATE = auto()
    UNKNOWN_MODEL = auto()
    NO_TOOLS = auto()
    CONTEXT = auto()
    GARBLED_CALL = auto()
    EMPTY = auto()
    FILTERED = auto()
    REJECTED = auto()
    RATE_LIMIT = auto()
    UNREACHABLE = auto()
    PASSING = auto()


WORTH_RETRYING = (Kind.PASSING, Kind.RATE_LIMIT, Kind.UNREACHABLE)

_CLIENT_ERRORS = (400, 403, 404, 413, 422)
_CONTEXT_FULL = (
    r"ContextWindowExceeded|context.(length|window|size|limit)|maximum context"
    r"|(prompt|input) is too long|too many (input )?tokens|maximum model length"
    r"|input token count .{0,20}exceeds|max_tokens must be at least 1, got -"
)
_BLAMES_THE_PROMPT = r"\b(prompt|input|request(ed)?|(max_)?tokens|context_length_exceeded)\b"
# Statuses can't be trusted alone: local servers answer 500 to almost anything.
_WORDINGS: list[tuple[Kind, tuple[int, ...], str]] = [
    (
        Kind.CREDIT,
        (400, 403, 429),
        r"insufficient_quota|credit balance is too low|insufficient (credits|balance)"
        r"|credits? (are|is|has been|have been) (depleted|exhausted)|depleted your .{0,30}credits"
        r"|credit_balance_exhausted|no credits remaining|used all available credits",
    ),
    (
        Kind.QUOTA,
        (400, 403, 429),
        r"spend(ing)?[ _](cap|limit)|billing[ _]hard[ _]limit|specified (\w+ )?API usage limits"
        r"|budget has been exceeded|key limit exceeded|quotaId\W+\w+PerDay|, limit: 0\b",
    ),
    # A daily limit, or one that lifts only in hours.
    (Kind.QUOTA, (400, 429), r"(requests|tokens|models).per.day|\b[RT]PD\b|try again in \d+h"),
    # One request is larger than the account's allowance for a whole minute.
    (Kind.QUOTA, (429,), r"request too large"),
    (Kind.QUOTA, (413,), r"request too large for .*per min"),
    (
        Kind.KEY,
        (400, 500),
        r"api[ _-]?key (is )?not valid|(invalid|incorrect|missing|no) (\w+ )?api[ _-]?key"
        r"|api_key client option|(missing|locate) credentials|credentials were not found",
    ),
    # Bedrock and some gateways throttle under other statuses than 429.
    (
        Kind.RATE_LIMIT,
        (400, 413, 500),
        r"please wait before|throttl|rate.limit (reached|exceeded)|too many requests"
        r"|tokens per min",
    ),
    # llama.cpp says this when parallel requests have filled the cache that they share.
    (Kind.PASSING, (400, 500), r"context size has been exceeded"),
    (Kind.CONTEXT, _CLIENT_ERRORS, _CONTEXT_FULL),
    # A server error may be about the server's own memory, so it must also blame the prompt.
    (Kind.CONTEXT, (500,), rf"^(?=.*{_BLAMES_THE_PROMPT}).*({_CONTEXT_FULL})"),
    (
        Kind.GARBLED_CALL,
        (400, 500),
        r"tool_use_failed|failed to call a function|(error parsing|failed to parse) tool call"
        r"|validation errors? for Function\b|MALFORMED_FUNCTION_CALL",
    ),
    # litellm raises an error when OpenAI's Responses API answers with no message and no call.
    (Kind.EMPTY, (500,), r"Unknown items in responses API response: \[(\]|\w*Reasoning)"),
    (
        Kind.NO_TOOLS,
        (*_CLIENT_ERRORS, 500),
        r"not support (tools|tool use|function calling|parameters: \[[^\]]*'tools')"
        r"|enable-auto-tool-choice|tools param requires|no endpoints found that support tool",
    ),
    (
        Kind.FILTERED,
        _CLIENT_ERRORS,
        r"ContentPolicyViolation|content.(filter|policy|management)|moderation|flagged",
    ),
    (
        Kind.UNKNOWN_MODEL,
        (400, 422),
        r"model_not_found|(unknown|invalid|no such) model|not a valid model"
        r"|\bmodel (\S+ )?(does not exist|(was )?not found)|model identifier is invalid",
    ),
    (Kind.REJECTED, (500, 501), r"response_format|json_schema|grammar"),
]
_STATUSES = {
    401: Kind.KEY,
    402: Kind.CREDIT,
    403: Kind.KEY,
    404: Kind.UNKNOWN_MODEL,
    405: Kind.UNKNOWN_MODEL,
    408: Kind.PASSING,
    409: Kind.PASSING,
    425: Kind.PASSING,
    429: Kind.RATE_LIMIT,
    499: Kind.PASSING,
}
_TOKEN_LIMIT = re.compile(r"max_?(completion|output|new)?_?tokens|num_predict", re.IGNORECASE)
_CONTEXT_SIZE = re.compile(r"(?:context length|max_model_len)\D{1,25}(\d+)")
_WAIT_IN_BODY = re.compile(
    r"(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:\d+(?:\.\d+)? ?[a-z]+ ?)+)",
    re.IGNORECASE,
)
_AMOUNT_AND_UNIT = re.compile(r"(\d+(?:\.\d+)?) ?(ms|milli|h|m|s)")
_SECONDS_IN = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
_WRAPPING = re.compile(r"^((litellm\.)?\w+Error: |\w+Exception ?[-:] )+")


@dataclass(frozen=True)
class Failure:
    kind: Kind
    cause: str
    """One line, with no credential in it."""
    wording: str = ""
    """All that the provider said, for searching only."""
    retry_after: float | None = None

    def named(self, parameters: Iterable[str]) -> str | None:
        """The parameter that the provider mentions first."""
        found = (re.search(rf"\b{re.escape(name)}\b", self.wording) for name in parameters)
        first = min(filter(None, found), key=lambda mention: mention.start(), default=None)
        return first[0] if first else None

    @property
    def mentions_token_limit(self) -> bool:
        """By any of the names that providers have for `max_tokens`."""
        return bool(_TOKEN_LIMIT.search(self.wording))

    @property
    def mentions_caching(self) -> bool:
        return bool(re.search(r"cache_control|cachePoint|prompt caching", self.wording))

    @property
    def says_token_limit_is_too_large(self) -> bool:
        return bool(re.search(r"tokens'? is too large", self.wording))

    @property
    def context_size(self) -> int | None:
        """The model's context in tokens, if the provider states it."""
        stated = _CONTEXT_SIZE.search(self.wording)
        return int(stated[1]) if stated else None


def diagnose(error: Exception) -> Failure:
    chain = _chain(error)
    status = getattr(error, "status_code", None) or 500
    message = _WRAPPING.sub("", " ".join(str(error).split()))
    details = [getattr(link, name, None) or "" for name in ("param", "code") for link in chain]
    # For the Responses API, these are in the body alone.
    if isinstance(body := getattr(error, "body", None), dict):
        details += [body.get(name) or "" for name in ("param", "code", "type")]
    wording = " ".join(map(str, [*details, type(error).__name__, message]))
    if failure := _connection_failure(chain):
        return failure
    if "Traceback (most recent" in message:
        message = f"an unreadable response: {' '.join(str(chain[-1]).split())}"
    cause = redact(message[:5000])[:300]
    for kind, statuses, pattern in _WORDINGS:
        if status in statuses and re.search(pattern, wording, re.IGNORECASE):
            return Failure(kind, cause, wording, _retry_after(error, wording))
    kind = _STATUSES.get(status, Kind.REJECTED if 400 <= status < 500 else Kind.PASSING)
    return Failure(kind, f"{status}, {cause}", wording, _retry_after(error, wording))


def seconds_to_wait(retry_after: str | None) -> float | None:
    """Reads a `Retry-After` header, which is a number of seconds or a date."""
    if retry_after and re.fullmatch(r"\d+(\.\d+)?", retry_after.strip()):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    except ValueError:
        return None


def _connection_failure(chain: list[BaseException]) -> Failure | None:
    for link in chain:
        if isinstance(link, ssl.SSLCertVerificationError) and hasattr(link, "verify_message"):
            return Failure(Kind.CERTIFICATE, link.verify_message)
    if not any(type(link).__name__.startswith("ClientConnector") for link in chain):
        return None
    if isinstance(chain[-1], ssl.SSLError):
        return Failure(Kind.UNREACHABLE, f"the TLS handshake failed: {chain[-1].reason}")
    return Failure(Kind.UNREACHABLE, "no connection could be made")


def _retry_after(error: Exception, wording: str) -> float | None:
    """The wait that the provider asks for: in a header, or as Gemini does, in the body."""
    headers = getattr(error, "litellm_response_headers", None) or {}
    by_name = {name.lower(): value for name, value in headers.items()}
    if milliseconds := seconds_to_wait(by_name.get("retry-after-ms")):
        return milliseconds / 1000
    if seconds := seconds_to_wait(by_name.get("retry-after")):
        return seconds
    return max(map(_duration_in_seconds, _WAIT_IN_BODY.findall(wording)), default=None)


def _duration_in_seconds(duration: str) -> float:
    """Reads a duration such as `37s`, `1m30.5s` or `2 minutes`."""
    parts = _AMOUNT_AND_UNIT.findall(duration.lower())
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in parts)


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain

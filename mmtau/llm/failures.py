"""What a failed model call means, read from the many ways in which providers say it."""

import re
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


class UnusableReplyError(ModelError):
    """The model answered each time it was asked, but never in the form that was wanted."""


class Kind(Enum):
    KEY = auto()
    CREDIT = auto()
    UNKNOWN_MODEL = auto()
    NO_TOOLS = auto()
    CONTEXT = auto()
    GARBLED_CALL = auto()
    FILTERED = auto()
    REJECTED = auto()
    RATE_LIMIT = auto()
    UNREACHABLE = auto()
    PASSING = auto()


_CLIENT_ERRORS = (400, 403, 404, 413, 422)
# Statuses can't be trusted alone: local servers answer 500 to almost anything.
_WORDINGS: list[tuple[Kind, tuple[int, ...], str]] = [
    (
        Kind.CREDIT,
        (400, 403, 429),
        r"insufficient_quota|credit balance is too low|insufficient (credits|balance)",
    ),
    (
        Kind.KEY,
        (400, 500),
        r"api[ _-]?key (is )?not valid|(invalid|incorrect|missing|no) (\w+ )?api[ _-]?key"
        r"|api_key client option|(missing|locate) credentials|credentials were not found",
    ),
    (
        Kind.CONTEXT,
        (*_CLIENT_ERRORS, 500),
        r"ContextWindowExceeded|context.(length|window|size|limit)|maximum context"
        r"|(prompt|input) is too long|too many (input )?tokens|maximum model length",
    ),
    (
        Kind.GARBLED_CALL,
        (400, 500),
        r"tool_use_failed|failed to call a function|(error parsing|failed to parse) tool call"
        r"|validation errors? for Function\b",
    ),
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


def diagnose(error: Exception) -> Failure:
    chain = _chain(error)
    status = getattr(error, "status_code", None) or 500
    message = _WRAPPING.sub("", " ".join(str(error).split()))
    details = (getattr(link, name, None) or "" for name in ("param", "code") for link in chain)
    wording = " ".join(map(str, [*details, type(error).__name__, message]))
    if any(type(link).__name__.startswith("ClientConnector") for link in chain):
        return Failure(Kind.UNREACHABLE, "no connection could be made")
    if "Traceback (most recent" in message:
        message = f"an unreadable response: {' '.join(str(chain[-1]).split())}"
    cause = redact(message[:5000])[:300]
    for kind, statuses, pattern in _WORDINGS:
        if status in statuses and re.search(pattern, wording, re.IGNORECASE):
            return Failure(kind, cause, wording)
    kind = _STATUSES.get(status, Kind.REJECTED if 400 <= status < 500 else Kind.PASSING)
    return Failure(kind, f"{status}, {cause}", wording, _retry_after(error))


def seconds_to_wait(retry_after: str | None) -> float | None:
    """Reads a `Retry-After` header, which is a number of seconds or a date."""
    if retry_after and re.fullmatch(r"\d+(\.\d+)?", retry_after.strip()):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    except ValueError:
        return None


def _retry_after(error: Exception) -> float | None:
    headers = getattr(error, "litellm_response_headers", None) or {}
    by_name = {name.lower(): value for name, value in headers.items()}
    if milliseconds := seconds_to_wait(by_name.get("retry-after-ms")):
        return milliseconds / 1000
    return seconds_to_wait(by_name.get("retry-after"))


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain

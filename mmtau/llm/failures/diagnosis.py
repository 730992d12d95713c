"""Classifies an exception from litellm, by its HTTP status and the text of its error message."""

import re
import ssl
from collections.abc import Mapping

from mmtau.llm.failures.failure import Failure, FailureKind
from mmtau.llm.failures.retry_after import requested_wait
from mmtau.redaction import redact

_CLIENT_ERRORS = (400, 403, 404, 413, 422)
_CONTEXT_FULL = (
    r"ContextWindowExceeded|context.(length|window|size|limit)|maximum context"
    r"|(prompt|input) is too long|too many (input )?tokens|maximum model length"
    r"|input token count .{0,20}exceeds|max_tokens must be at least 1, got -"
)
"""The ways in which providers say that a prompt doesn't fit, such as "prompt is too long"."""
_BLAMES_THE_PROMPT = r"\b(prompt|input|request(ed)?|(max_)?tokens|context_length_exceeded)\b"
"""A word which shows that an error is about the request, such as "prompt" or "tokens"."""

# Each rule is (kind of failure, HTTP statuses it may come with, regex for the error message).
# The first rule that matches decides. The status alone isn't enough, because local servers answer
# 500 to almost anything.
_RULES: list[tuple[FailureKind, tuple[int, ...], str]] = [
    (
        FailureKind.NO_CREDIT,
        (400, 403, 429),
        r"insufficient_quota|credit balance is too low|insufficient (credits|balance)"
        r"|credits? (are|is|has been|have been) (depleted|exhausted)|depleted your .{0,30}credits"
        r"|credit_balance_exhausted|no credits remaining|used all available credits",
    ),
    (
        FailureKind.OVER_QUOTA,
        (400, 403, 429),
        r"spend(ing)?[ _](cap|limit)|billing[ _]hard[ _]limit|specified (\w+ )?API usage limits"
        r"|budget has been exceeded|key limit exceeded|quotaId\W+\w+PerDay|, limit: 0\b",
    ),
    # A limit that lasts for hours. RPD and TPD are requests and tokens per day.
    (
        FailureKind.OVER_QUOTA,
        (400, 429),
        r"(requests|tokens|models).per.day|\b[RT]PD\b|try again in \d+h",
    ),
    # One request is larger than the account's allowance for a whole minute.
    (FailureKind.OVER_QUOTA, (429,), r"request too large"),
    (FailureKind.OVER_QUOTA, (413,), r"request too large for .*per min"),
    (
        FailureKind.BAD_KEY,
        (400, 500),
        r"api[ _-]?key (is )?not valid|(invalid|incorrect|missing|no) (\w+ )?api[ _-]?key"
        r"|api_key client option|(missing|locate) credentials|credentials were not found",
    ),
    # Bedrock and some gateways throttle under other statuses than 429.
    (
        FailureKind.RATE_LIMIT,
        (400, 413, 500),
        r"please wait before|throttl|rate.limit (reached|exceeded)|too many requests"
        r"|tokens per min",
    ),
    # llama.cpp says this when parallel requests have filled the cache that they share.
    (FailureKind.TEMPORARY, (400, 500), r"context size has been exceeded"),
    (FailureKind.CONTEXT_TOO_LONG, _CLIENT_ERRORS, _CONTEXT_FULL),
    # A server error may be about the server's own memory, so it must mention the prompt too.
    (FailureKind.CONTEXT_TOO_LONG, (500,), rf"^(?=.*{_BLAMES_THE_PROMPT}).*({_CONTEXT_FULL})"),
    (
        FailureKind.UNREADABLE_TOOL_CALL,
        (400, 500),
        r"tool_use_failed|failed to call a function|(error parsing|failed to parse) tool call"
        r"|validation errors? for Function\b|MALFORMED_FUNCTION_CALL",
    ),
    # litellm raises an error when OpenAI's Responses API answers with no message and no call.
    (
        FailureKind.EMPTY_REPLY,
        (500,),
        r"Unknown items in responses API response: \[(\]|\w*Reasoning)",
    ),
    (
        FailureKind.NO_TOOL_SUPPORT,
        (*_CLIENT_ERRORS, 500),
        r"not support (tools|tool use|function calling|parameters: \[[^\]]*'tools')"
        r"|enable-auto-tool-choice|tools param requires|no endpoints found that support tool",
    ),
    (
        FailureKind.FILTERED,
        _CLIENT_ERRORS,
        r"ContentPolicyViolation|content.(filter|policy|management)|moderation|flagged",
    ),
    (
        FailureKind.UNKNOWN_MODEL,
        (400, 422),
        r"model_not_found|(unknown|invalid|no such) model|not a valid model"
        r"|\bmodel (\S+ )?(does not exist|(was )?not found)|model identifier is invalid",
    ),
    # Local servers refuse a JSON schema with a server error.
    (FailureKind.REJECTED, (500, 501), r"response_format|json_schema|grammar"),
]

# The fallback for an error that matches no rule.
_KIND_BY_STATUS = {
    401: FailureKind.BAD_KEY,
    402: FailureKind.NO_CREDIT,
    403: FailureKind.BAD_KEY,
    404: FailureKind.UNKNOWN_MODEL,
    405: FailureKind.UNKNOWN_MODEL,
    408: FailureKind.TEMPORARY,
    409: FailureKind.TEMPORARY,
    425: FailureKind.TEMPORARY,
    429: FailureKind.RATE_LIMIT,
    499: FailureKind.TEMPORARY,
}
_LITELLM_PREFIXES = re.compile(r"^((litellm\.)?\w+Error: |\w+Exception ?[-:] )+")
"""What litellm puts before a provider's message: "litellm.APIError: OpenAIException - "."""


def diagnose(error: Exception) -> Failure:
    """Classifies an exception that litellm raised, and returns it as a `Failure`."""
    chain = _exception_chain(error)
    if failure := _connection_failure(chain):
        return failure

    message = _LITELLM_PREFIXES.sub("", _on_one_line(error))
    provider_text = " ".join([*_error_fields(chain), type(error).__name__, message])
    if "Traceback (most recent" in message:
        message = f"an unreadable response: {_on_one_line(chain[-1])}"
    # Redact before shortening to 300 characters, because a key cut in half wouldn't be recognised.
    cause = redact(message[:5000])[:300]

    status = getattr(error, "status_code", None) or 500
    headers = getattr(error, "litellm_response_headers", None) or {}
    return classify(status, provider_text, cause, headers)


def classify(status: int, provider_text: str, cause: str, headers: Mapping[str, str]) -> Failure:
    """Classifies a provider's error. `cause` describes it for the user, without credentials."""
    wait = requested_wait(headers, provider_text)
    for kind, statuses, pattern in _RULES:
        if status in statuses and re.search(pattern, provider_text, re.IGNORECASE):
            return Failure(kind, cause, provider_text, wait)
    return Failure(_kind_of_status(status), f"{status}, {cause}", provider_text, wait)


def _kind_of_status(status: int) -> FailureKind:
    if status in _KIND_BY_STATUS:
        return _KIND_BY_STATUS[status]
    return FailureKind.REJECTED if 400 <= status < 500 else FailureKind.TEMPORARY


def _error_fields(chain: list[BaseException]) -> list[str]:
    """The `param` and `code` of an OpenAI-style error, which its message may not repeat."""
    values = []
    for name in ("param", "code"):
        values += [getattr(error, name, None) for error in chain]
    # For the Responses API, these are in the body alone.
    body = getattr(chain[0], "body", None)
    if isinstance(body, dict):
        values += [body.get(name) for name in ("param", "code", "type")]
    return [str(value) for value in values if value]


def _connection_failure(chain: list[BaseException]) -> Failure | None:
    """Returns a `Failure` if the request never reached the server, and None otherwise."""
    for error in chain:
        if isinstance(error, ssl.SSLCertVerificationError) and hasattr(error, "verify_message"):
            return Failure(FailureKind.BAD_CERTIFICATE, error.verify_message)
    # These are aiohttp's errors. They are matched by name, to avoid importing aiohttp.
    if not any(type(error).__name__.startswith("ClientConnector") for error in chain):
        return None
    root_cause = chain[-1]
    if isinstance(root_cause, ssl.SSLError):
        return Failure(FailureKind.UNREACHABLE, f"the TLS handshake failed: {root_cause.reason}")
    return Failure(FailureKind.UNREACHABLE, "no connection could be made")


def _exception_chain(error: BaseException) -> list[BaseException]:
    """The exception, then its cause, and so on down to the root cause."""
    chain = [error]
    while True:
        cause = chain[-1].__cause__ or chain[-1].__context__
        if cause is None or cause in chain:
            return chain
        chain.append(cause)


def _on_one_line(error: BaseException) -> str:
    return " ".join(str(error).split())

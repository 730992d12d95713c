"""Turns a failed request into an error that names the role, the cause and the remedy."""

from mmtau.errors import InputError
from mmtau.llm import library, providers
from mmtau.llm.failures import (
    WORTH_RETRYING,
    ContextTooLongError,
    Failure,
    Kind,
    RefusedError,
    UnavailableError,
)
from mmtau.llm.settings import ModelSettings
from mmtau.redaction import redact


def about(settings: ModelSettings, role: str, what: str) -> str:
    return redact(f"{role}: {settings.model} {what}")


def error_for(failure: Failure, settings: ModelSettings, role: str, *, checking: bool) -> Exception:
    """An `InputError` if a setting is wrong, and otherwise an outage of this one request."""
    if mistake := _mistake(failure.kind, settings, checking):
        problem, remedy = mistake
        return InputError(about(settings, role, f"{problem} ({failure.cause}); {remedy}"))
    error: type[Exception]
    if failure.kind is Kind.CONTEXT:
        error, problem = ContextTooLongError, "can't take so long a prompt"
    elif failure.kind in WORTH_RETRYING:
        error, problem = UnavailableError, "is unavailable"
    elif failure.kind is Kind.FILTERED:
        error, problem = RefusedError, "refused the request, by the provider's content filter"
    else:
        error, problem = RefusedError, "refused the request"
    return error(about(settings, role, f"{problem} ({failure.cause})"))


def _mistake(kind: Kind, settings: ModelSettings, checking: bool) -> tuple[str, str] | None:
    """The problem and its remedy, if no later request could do better."""
    where = "model and api_base" if settings.api_base else "model"
    match kind:
        case Kind.KEY:
            variable = _key_variable(settings)
            remedy = f"set {variable} to a valid key, or name another variable in api_key_env"
            return "has no valid key", remedy
        case Kind.CREDIT:
            return "is out of credit", "top up, or name another key in api_key_env"
        case Kind.QUOTA:
            remedy = "raise it with the provider, or name another key in api_key_env"
            return "is over a limit of the account, which a short wait won't lift", remedy
        case Kind.CERTIFICATE:
            remedy = "check api_base, or set SSL_CERT_FILE to a file with its issuer's certificate"
            return "has a certificate that can't be trusted", remedy
        case Kind.UNKNOWN_MODEL:
            retired = providers.retirement(settings)
            return "was not found", f"it {retired}; check {where}" if retired else f"check {where}"
        case Kind.NO_TOOLS:
            return "can't use tools", "choose another model"
        case Kind.UNREACHABLE if checking:
            return "can't be reached", f"check {where}"
        case Kind.CONTEXT if checking:
            remedy = "give it a larger context, or choose another model"
            return "has no room for its instructions and tools", remedy
        case Kind.REJECTED if checking:
            asked = "listens, params" if settings.listens else "params"
            return "refused a trial request", f"check {asked}, {where}"
    return None


def _key_variable(settings: ModelSettings) -> str:
    if settings.api_key_env:
        return settings.api_key_env
    variables = library.key_variables(settings) or library.set_key_variables(settings)
    return variables[0] if variables else "the provider's variable"

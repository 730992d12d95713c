"""Turns a failed request into an error that names the role, the cause and the remedy.

The *role* is what the model is used for, such as "agent" or "judge".
"""

from mmtau.errors import InputError
from mmtau.llm import litellm_adapter, providers
from mmtau.llm.errors import ContextTooLongError, RefusedError, UnavailableError
from mmtau.llm.failures.failure import Failure, FailureKind
from mmtau.llm.settings import ModelSettings
from mmtau.redaction import redact


def model_message(settings: ModelSettings, role: str, what: str) -> str:
    """A message such as "agent: openai/gpt-5.4 is unavailable", with no credential in it."""
    return redact(f"{role}: {settings.model} {what}")


def error_for(failure: Failure, settings: ModelSettings, role: str, *, checking: bool) -> Exception:
    """Returns the exception to raise for a failed request.

    - `InputError` if a setting or the account is at fault. This stops the run.
    - `ContextTooLongError` if the prompt doesn't fit in the model's context window.
    - `UnavailableError` if the failure is temporary, such as a rate limit.
    - `RefusedError` if the provider refused the request for any other reason.

    `checking` is True for the request that checks a model before a run. An unreachable server, a
    prompt that is too long and a rejected request then count as wrong settings too.
    """
    if wrong_setting := _wrong_setting(failure.kind, settings, checking):
        problem, remedy = wrong_setting
        return InputError(model_message(settings, role, f"{problem} ({failure.cause}); {remedy}"))
    error: type[Exception]
    if failure.kind is FailureKind.CONTEXT_TOO_LONG:
        error, problem = ContextTooLongError, "refused the prompt as too long"
    elif failure.is_worth_retrying:
        error, problem = UnavailableError, "is unavailable"
    elif failure.kind is FailureKind.FILTERED:
        error, problem = RefusedError, "refused the request, by the provider's content filter"
    else:
        error, problem = RefusedError, "refused the request"
    return error(model_message(settings, role, f"{problem} ({failure.cause})"))


def _wrong_setting(
    kind: FailureKind, settings: ModelSettings, checking: bool
) -> tuple[str, str] | None:
    """Returns (problem, remedy) if every later request would fail in the same way, or else None."""
    settings_to_check = "model and api_base" if settings.api_base else "model"
    match kind:
        case FailureKind.BAD_KEY:
            variable = _key_variable(settings)
            remedy = f"set {variable} to a valid key, or name another variable in api_key_env"
            return "has no valid key", remedy
        case FailureKind.NO_CREDIT:
            return "is out of credit", "top up, or name another key in api_key_env"
        case FailureKind.OVER_QUOTA:
            remedy = "raise it with the provider, or name another key in api_key_env"
            return "is over a limit of the account, which a short wait won't lift", remedy
        case FailureKind.BAD_CERTIFICATE:
            remedy = "check api_base, or set SSL_CERT_FILE to a file with its issuer's certificate"
            return "has a certificate that can't be trusted", remedy
        case FailureKind.UNKNOWN_MODEL:
            retirement = providers.retirement(settings)
            hint = f"it {retirement}; " if retirement else ""
            return "was not found", f"{hint}check {settings_to_check}"
        case FailureKind.NO_TOOL_SUPPORT:
            return "can't use tools", "choose another model"
        case FailureKind.UNREACHABLE if checking:
            return "can't be reached", f"check {settings_to_check}"
        case FailureKind.CONTEXT_TOO_LONG if checking:
            remedy = "give it a larger context, or choose another model"
            return "has no room for its instructions and tools", remedy
        case FailureKind.REJECTED if checking:
            sent = "listens, params" if settings.listens else "params"
            return "refused a trial request", f"check {sent}, {settings_to_check}"
    return None


def _key_variable(settings: ModelSettings) -> str:
    """The name of the environment variable that the model's key is read from."""
    if settings.api_key_env:
        return settings.api_key_env
    variables = litellm_adapter.missing_key_variables(settings)
    variables = variables or litellm_adapter.present_key_variables(settings)
    return variables[0] if variables else "the provider's variable"

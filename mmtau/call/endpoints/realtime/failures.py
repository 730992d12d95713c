"""What went wrong with a realtime service, sorted into the same kinds as for any other model."""

from collections.abc import Mapping
from dataclasses import replace

from mmtau.call.context import ParticipantError
from mmtau.call.endpoints.realtime.address import key_variable
from mmtau.call.endpoints.realtime.events import ErrorDetails
from mmtau.errors import InputError
from mmtau.llm import ModelSettings
from mmtau.llm.failures.diagnosis import classify
from mmtau.llm.failures.explanations import error_for, model_message
from mmtau.llm.failures.failure import Failure, FailureKind
from mmtau.records import Ending
from mmtau.redaction import redact

_LONGEST_ERROR = 5000
# An event has no HTTP status. These are the ones that its code or type has in a plain request.
_STATUSES = {
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "insufficient_quota": 429,
    "authentication_error": 401,
    "session_expired": 500,
    "invalid_request_error": 400,
}


class ServiceError(Exception):
    """The service failed. Whether to try again, end the call or stop the run depends on how."""

    is_about_settings = False
    """Whether it answered the session's settings, which every other conversation would send too."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.cause)
        self.failure = failure


def reported_error(error: ErrorDetails | None) -> ServiceError:
    """For an `error` event, or the error of a failed response."""
    error = error or ErrorDetails()
    status = _STATUSES.get(str(error.code)) or _STATUSES.get(str(error.type), 500)
    details = " ".join(str(part) for part in (error.type, error.code, error.param) if part)
    label, message = error.code or error.type or "an error", error.message or "no reason was given"
    return _classified(status, f"{details} {message}", f"{label}: {message}", {})


def refused_connection(status: int, headers: Mapping[str, str]) -> ServiceError:
    """For an HTTP answer that came in place of a socket."""
    if status < 400:
        return service_error(f"status {status}, and no socket", FailureKind.UNREACHABLE)
    return _classified(status, "", f"status {status}", headers)


def closed_connection(code: int | None, reason: str) -> ServiceError:
    """For a socket that the server closed, or that was dropped if there is no `code`."""
    if code is None:
        return service_error("the connection was dropped")
    cause = f"the server closed the connection, with code {code} {reason}"
    return _classified(500, reason, cause, {})


def service_error(cause: str, kind: FailureKind = FailureKind.TEMPORARY) -> ServiceError:
    return ServiceError(Failure(kind, _brief(cause)))


def final_error(error: ServiceError, settings: ModelSettings, *, checking: bool) -> Exception:
    """The exception to raise once a failure won't be retried.

    Only a conversation that outgrew the model's context fails the agent. A wrong setting stops the
    run, and anything else is an outage. `checking` is True in the check before a run.
    """
    failure = error.failure
    if error.is_about_settings and not failure.is_worth_retrying:
        checking = True
    if failure.kind is FailureKind.CONTEXT_TOO_LONG and not checking:
        detail = redact(f"{settings.model} refused the prompt as too long ({failure.cause})")
        return ParticipantError(detail, Ending.CONTEXT_WINDOW_EXCEEDED)
    variable = key_variable(settings)
    if failure.kind is FailureKind.BAD_KEY and variable is None:
        problem = (
            f"needs a key ({failure.cause}); name its variable in api_key_env, since "
            "OPENAI_API_KEY is otherwise sent only to OpenAI"
        )
        return InputError(model_message(settings, "agent", problem))
    settings = settings.model_copy(update={"api_key_env": variable})
    return error_for(failure, settings, "agent", checking=checking)


def _classified(status: int, text: str, cause: str, headers: Mapping[str, str]) -> ServiceError:
    failure = classify(status, text[:_LONGEST_ERROR], "", headers)
    return ServiceError(replace(failure, cause=_brief(cause)))


def _brief(text: str) -> str:
    # Redact before shortening, because a key cut in half wouldn't be recognised.
    return redact(" ".join(text[:_LONGEST_ERROR].split()))[:300]

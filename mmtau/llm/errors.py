"""The errors that a request to a model can raise. A wrong setting raises `InputError` instead."""

from mmtau.errors import OutageError
from mmtau.records import Usage


class ModelError(Exception):
    """A request got no usable answer."""

    usage = Usage()
    """The tokens and cost of the failed attempts."""


class UnavailableError(ModelError, OutageError):
    """Every attempt failed, or the provider refused the request."""


class RefusedError(UnavailableError):
    """The provider refused the request, and sending it again won't help."""


class ContextTooLongError(RefusedError):
    """The messages don't fit in the model's context."""


class TokenLimitError(RefusedError):
    """The limit on a reply's tokens, such as `max_tokens`, was refused or is too large."""


class UnusableReplyError(ModelError):
    """The model answered each time it was asked, but never in the form that was wanted."""


class CutOffError(UnusableReplyError):
    """The last of those answers was cut off at the limit on a reply's tokens."""

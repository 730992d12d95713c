"""The two expected kinds of failure: bad input, and an outage of a service."""


class InputError(Exception):
    """Something that the user gave is wrong. The message is one line that names the cause."""


class OutageError(Exception):
    """A service failed through no fault of the agent. Trying again later may succeed."""


def missing_extra(what: str, extra: str) -> InputError:
    """The error for a feature whose optional dependencies (a pip extra) aren't installed."""
    return InputError(f"{what} needs the extra: in mmtau's folder, pip install '.[{extra}]'")

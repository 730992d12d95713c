"""The two expected kinds of failure: bad input, and an outage of a service."""


class InputError(Exception):
    """Something that the user gave is wrong. The message is one line that names the cause."""


class InputErrors(InputError):  # noqa: N818
    """Several things are wrong with one input. Each of `lines` is printed on a line of its own."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines


class OutageError(Exception):
    """A service failed through no fault of the agent. Trying again later may succeed."""


def missing_extra(what: str, extra: str) -> InputError:
    """The error for a feature whose optional dependencies (a pip extra) aren't installed."""
    return InputError(f"{what} needs the extra: in mmtau's folder, pip install '.[{extra}]'")

"""The two failures that every layer can report, told apart by what the user should do next."""


class InputError(Exception):
    """Something that the user gave is wrong. The message is one line that names the cause."""


class OutageError(Exception):
    """A service failed through no fault of the agent. Trying again later may succeed."""


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f"{what} needs the extra: in mmtau's folder, pip install '.[{extra}]'")

"""The exit statuses of the `mmtau` command."""

from enum import IntEnum


class ExitStatus(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    """The run is unfinished, for example after an outage. Running the command again resumes it."""

"""The exit statuses of the `mmtau` command."""

from enum import IntEnum


class ExitStatus(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    """Something is missing through no fault of the agent, and the same command resumes."""
